//! What a scratch checkout cannot hold, because the clone does not have it.

use std::collections::BTreeMap;

use crate::words::some_of;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Lack {
    /// A file, or a submodule's folder.
    pub path: String,
    pub cause: LackCause,
    /// The command that fetches it. A bare clone has none.
    pub mend: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LackCause {
    /// The submodule is not initialised, so its folder is empty.
    Submodule,
    /// The submodule has not fetched the pinned commit, so its folder is empty.
    SubmoduleCommit,
    /// The file is not pulled from Git LFS, so it holds its pointer.
    LfsObject,
    /// A partial clone could not fetch the file, so it is absent.
    PartialClone,
}

impl Lack {
    /// Whole sentences: for each cause, the first paths and the command that mends them.
    pub fn describe<'a>(lacks: impl IntoIterator<Item = &'a Lack>) -> String {
        let mut groups: BTreeMap<_, Vec<&str>> = BTreeMap::new();
        for lack in lacks {
            groups.entry((lack.cause, lack.mend)).or_default().push(&lack.path);
        }
        let mut sentences = Vec::new();
        for ((cause, mend), paths) in groups {
            let paths = some_of(&paths);
            sentences.push(match cause {
                LackCause::Submodule => {
                    format!("The clone has not initialised the submodule at {paths}.")
                }
                LackCause::SubmoduleCommit => {
                    format!("The clone lacks the pinned commit of the submodule at {paths}.")
                }
                LackCause::LfsObject => format!("The clone has not pulled {paths} from Git LFS."),
                LackCause::PartialClone => format!("This partial clone could not fetch {paths}."),
            });
            sentences.push(match mend {
                Some(command) => format!("Run `{command}` in the clone."),
                None => "Review the change from a local clone that has it.".to_owned(),
            });
        }
        sentences.join(" ")
    }
}

/// Fetches all that a partial clone has left out.
pub const FETCH_WHOLE_CLONE: &str = "git fetch --refetch --no-filter";
