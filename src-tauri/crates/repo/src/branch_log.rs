//! What git's reflogs remember of a branch: its earlier names and its earlier tips.

use git2::{BranchType, Repository};

use crate::Repo;

const RENAMED: &str = "renamed refs/heads/";

/// Empty where git keeps no log, as in a bare clone.
#[derive(Debug, Default)]
pub struct BranchLog {
    pub former_names: Vec<String>,
    pub tips: Vec<String>,
}

impl Repo {
    /// Of the local branch with this name, and of each remote's.
    pub fn branch_log(&self, name: &str) -> BranchLog {
        self.objects.with_git(|git| Ok(read(git, name))).ok().flatten().unwrap_or_default()
    }
}

fn read(git: &Repository, name: &str) -> Option<BranchLog> {
    let mut log = BranchLog::default();
    for (branch, kind) in git.branches(None).ok()?.flatten() {
        let short = String::from_utf8_lossy(branch.get().shorthand_bytes());
        let without_remote = short.split_once('/').filter(|_| kind == BranchType::Remote);
        if short != name && without_remote.is_none_or(|(_, own)| own != name) {
            continue;
        }
        let entries = git.reflog(&String::from_utf8_lossy(branch.get().name_bytes())).ok()?;
        for entry in entries.iter() {
            log.tips.extend([entry.id_old(), entry.id_new()].map(|id| id.to_string()));
            let message = String::from_utf8_lossy(entry.message_bytes().unwrap_or_default());
            let renamed = message.split_once(RENAMED).and_then(|(_, rest)| rest.split(' ').next());
            log.former_names.extend(renamed.map(str::to_owned));
        }
    }
    Some(log)
}
