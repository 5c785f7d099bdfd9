//! The one list of commands. The window dispatches it by name, the terminal calls the same
//! methods, and the UI's TypeScript types are generated from it.

use localdost_domain::{Error, FileDiff, RepoInfo, Result};
use localdost_store::LiveRun;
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
    "getRun" => get_run(RunRef) -> Option<RunPage>;
    "getLiveRun" => get_live_run(LiveQuery) -> Option<LiveRun>;
    "getLog" => get_log(LogQuery) -> LogPart;
    "getScreenshot" => get_screenshot(ArtifactRef) -> String;
    "getDiff" => get_diff(DiffQuery) -> Vec<FileDiff>;
    "cancelRun" => cancel_run(RunRef) -> bool;
    "answerUnsandboxed" => answer_unsandboxed(SandboxAnswer) -> ();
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

#[cfg(test)]
mod tests {
    use localdost_domain::ErrorKind;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_command_is_found_by_name_and_its_input_is_checked() {
        let folder = tempfile::tempdir().unwrap();
        let app = App::open_at(folder.path()).unwrap();
        let listed = app.dispatch("listRuns", json!({ "offset": 0, "limit": 5 }));
        assert_eq!(listed, Ok(json!({ "runs": [], "total": 0 })));

        let unknown = app.dispatch("listRun", json!({})).unwrap_err();
        assert_eq!(unknown.kind, ErrorKind::NotFound);
        assert!(unknown.hint.contains("listRuns"), "{unknown}");

        let wrong = app.dispatch("listRuns", json!({ "offset": 0 })).unwrap_err();
        assert_eq!(wrong.kind, ErrorKind::BadInput);
        assert!(wrong.message.contains("`limit`"), "{wrong}");
    }
}
