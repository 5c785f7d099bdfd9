//! The one list of commands. The window dispatches it by name, the terminal calls the same
//! methods, and the UI's TypeScript types are generated from it.

use localdost_domain::{Error, FileDiff, RepoInfo, Result};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{App, api::*};

macro_rules! commands {
    ($($name:literal => $method:ident($input:ty) -> $output:ty;)*) => {
        impl App {
            pub fn dispatch(&self, name: &str, input: Value) -> Result<Value> {
                match name {
                    $($name => encode::<$output>(self.$method(decode::<$input>(name, input)?)?),)*
                    _ => Err(Error::not_found(
                        format!("There is no command named {name:?}."),
                        format!("Use one of: {}.", [$($name),*].join(", ")),
                    )),
                }
            }
        }

        #[cfg(test)]
        pub(crate) fn declare(bindings: &mut crate::bindings::Bindings) {
            $(bindings.command::<$input, $output>($name);)*
        }
    };
}

commands! {
    "listRuns" => list_runs(RunQuery) -> RunList;
    "getRun" => get_run(RunRef) -> RunPage;
    "getDiff" => get_diff(DiffQuery) -> Vec<FileDiff>;
    "deleteRun" => delete_run(RunRef) -> ();
    "inspectRepo" => inspect_repo(FolderRef) -> RepoInfo;
    "review" => review(ReviewRequest) -> RunRef;
    "checkAgain" => check_again(RunRef) -> RunRef;
    "demo" => demo(Nothing) -> Demo;
}

fn decode<T: DeserializeOwned>(command: &str, input: Value) -> Result<T> {
    serde_json::from_value(input).map_err(|error| {
        Error::bad_input(
            format!("The input of {command} is wrong: {error}."),
            "Correct that field and send it again.",
        )
    })
}

fn encode<T: Serialize>(output: T) -> Result<Value> {
    serde_json::to_value(output).map_err(|error| {
        Error::system(format!("The result could not be encoded: {error}."), "Please report this.")
    })
}
