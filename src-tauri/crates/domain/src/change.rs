//! A change as it was read. Its lines are the real ones, secrets included.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Pull, Snapshot};

/// A change, with the files on each side of it where they are known.
pub struct Scope {
    pub change: Change,
    /// `None` for a saved patch.
    pub base: Option<Box<dyn Snapshot>>,
    pub head: Option<Box<dyn Snapshot>>,
    /// The base branch as it is now, where it has moved on from `base`.
    pub base_tip: Option<Box<dyn Snapshot>>,
}

impl Scope {
    /// Where the rules of its review are read, so that no change can choose them.
    pub fn ruling_files(&self) -> Option<&dyn Snapshot> {
        self.base_tip.as_deref().or(self.base.as_deref())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub subject: Subject,
    /// The commit that the change starts from: the merge base. `None` for a saved patch.
    pub base: Option<String>,
    /// `None` for uncommitted work and for a saved patch.
    pub head: Option<String>,
    /// When `head` was committed, in Unix seconds.
    pub committed_at: Option<i64>,
    /// Sorted by path.
    pub files: Vec<FileChange>,
}

/// What was reviewed, in the words that a person knows it by.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    pub origin: Origin,
    /// The clone's folder name, or the patch's file name.
    pub repo_name: String,
    /// The clone's absolute path. `None` for a saved patch.
    pub repo_path: Option<String>,
    /// A branch name or the revision as the user gave it.
    pub base_name: Option<String>,
    pub head_name: Option<String>,
    pub title: String,
    /// What the change is meant to do: the user's words, or its commit messages.
    pub description: String,
    pub described_by_user: bool,
    /// The dot that ran it.
    #[serde(default)]
    pub dot_id: Option<String>,
    /// A check of the default branch, against where it stood before.
    #[serde(default)]
    pub after_merge: bool,
    /// Set for a GitHub repo. After a merge, it is the PR that was merged.
    #[serde(default)]
    pub pull: Option<Pull>,
    /// Those that its title, its branch or its description names.
    #[serde(default)]
    pub tickets: Vec<Ticket>,
    /// Names its line of pushes within the clone, where the branch's name does not: the branch
    /// was renamed, or an earlier change had its name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub series: Option<String>,
}

/// An issue in a tracker. Others wrote its text, which is masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Ticket {
    /// Such as `SHOP-12` or `acme/shop#12`.
    pub key: String,
    pub title: String,
    pub body: String,
    pub url: String,
}

impl Subject {
    /// Names the PR across its pushes: its repo, and its number or else its branch. `None` for a
    /// saved patch.
    pub fn pr(&self) -> Option<String> {
        if let Some(pull) = self.pull.as_ref().filter(|_| !self.after_merge) {
            return Some(pull.key());
        }
        Some(local_pr(self.repo_path.as_ref()?, self.series.as_deref().unwrap_or(self.branch())))
    }

    pub fn branch(&self) -> &str {
        self.head_name.as_deref().unwrap_or("uncommitted work")
    }
}

/// The [`Subject::pr`] of a line of pushes in a local clone.
pub fn local_pr(repo_path: &str, series: &str) -> String {
    format!("{repo_path}:{series}")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Commits,
    Worktree,
    Patch,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    pub stat: FileStat,
    /// Three lines of context. Empty for a binary or an unread file, and for a pure rename.
    pub hunks: Vec<Hunk>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileStat {
    /// For a deleted file, the path that it had.
    pub path: String,
    /// Set for a rename or a copy only.
    pub old_path: Option<String>,
    pub status: FileStatus,
    /// As `git diff --numstat -M` counts, with 0 for a binary file.
    pub added: u32,
    pub removed: u32,
    pub content: Content,
    /// Git's octal modes, when the change alters them.
    pub mode_change: Option<ModeChange>,
}

impl FileStat {
    /// Where the file is on the base side.
    pub fn base_path(&self) -> &str {
        self.old_path.as_deref().unwrap_or(&self.path)
    }

    /// A submodule is code that the product may run, wherever it lies.
    pub fn class(&self) -> crate::FileClass {
        match self.content {
            Content::Submodule => crate::FileClass::Source,
            _ => crate::FileClass::of(&self.path),
        }
    }

    /// It may hold something to review, and nothing has read it.
    pub fn is_unread(&self) -> bool {
        let is_code = || crate::FileClass::of(&self.path).is_product_code();
        matches!(self.content, Content::TooLarge | Content::Missing)
            || self.content == Content::Binary && self.status != FileStatus::Deleted && is_code()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FileStatus {
    Added,
    Modified,
    Deleted,
    Renamed,
    Copied,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Content {
    Text,
    Binary,
    Symlink,
    Submodule,
    /// Over the size limit, so its lines were not read.
    TooLarge,
    /// Its content is not in the clone, or could not be read.
    Missing,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ModeChange {
    pub from: String,
    pub to: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    pub old_start: u32,
    pub new_start: u32,
    /// The text after the second `@@`: often the enclosing function.
    pub heading: String,
    pub lines: Vec<DiffLine>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DiffLine {
    /// The line's number on the base side. `None` for an added line.
    pub old: Option<u32>,
    /// The line's number on the head side. `None` for a removed line.
    pub new: Option<u32>,
    /// With no line end, neither `\n` nor `\r\n`.
    pub text: String,
}

impl DiffLine {
    pub fn number(&self, side: Side) -> Option<u32> {
        match side {
            Side::Old => self.old,
            Side::New => self.new,
        }
    }

    /// The side and number of an added or a removed line. `None` for context.
    pub fn changed(&self) -> Option<(Side, u32)> {
        match (self.old, self.new) {
            (None, Some(line)) => Some((Side::New, line)),
            (Some(line), None) => Some((Side::Old, line)),
            _ => None,
        }
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    New,
    Old,
}

/// One file's hunks, as they are stored with a run and sent to the window.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileDiff {
    pub path: String,
    pub hunks: Vec<Hunk>,
}

impl FileDiff {
    /// Nobody reads further, and a run would hold a second copy of a huge file while it is stored.
    const MOST_LINES: usize = 50_000;

    /// A diff that is cut ends in a hunk with no lines, whose heading says how many are left out.
    pub fn of(file: &FileChange) -> Self {
        let mut hunks = Vec::new();
        let mut room = Self::MOST_LINES;
        let mut left_out = 0;
        for hunk in &file.hunks {
            let (kept, rest) = hunk.lines.split_at(hunk.lines.len().min(room));
            if room > 0 {
                hunks.push(Hunk { heading: hunk.heading.clone(), lines: kept.to_vec(), ..*hunk });
            }
            room -= kept.len();
            left_out += rest.len();
        }
        if let Some(last) = hunks.last().filter(|_| left_out > 0) {
            let heading =
                format!("Too long to show: {}.", crate::words::count(left_out, "more line"));
            hunks.push(Hunk { heading, lines: Vec::new(), ..*last });
        }
        Self { path: file.stat.path.clone(), hunks }
    }
}

/// What a person needs to know about a clone to choose two branches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RepoInfo {
    pub name: String,
    pub path: String,
    /// Local branches, then remote ones, each group with the latest commit first.
    pub branches: Vec<String>,
    pub default_branch: Option<String>,
    pub current_branch: Option<String>,
    /// A bare clone has no uncommitted work to review.
    pub bare: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_diff_that_is_cut_says_how_much_is_left_out() {
        let line = DiffLine { old: None, new: Some(1), text: String::new() };
        let hunk =
            Hunk { old_start: 0, new_start: 1, heading: String::new(), lines: vec![line; 30_000] };
        let stat = FileStat {
            path: "flags.csv".to_owned(),
            old_path: None,
            status: FileStatus::Added,
            added: 90_000,
            removed: 0,
            content: Content::Text,
            mode_change: None,
        };
        let hunks = FileDiff::of(&FileChange { stat, hunks: vec![hunk; 3] }).hunks;
        assert_eq!(Vec::from_iter(hunks.iter().map(|hunk| hunk.lines.len())), [30_000, 20_000, 0]);
        assert_eq!(hunks[2].heading, "Too long to show: 40000 more lines.");
    }
}
