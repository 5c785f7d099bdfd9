//! A change from a saved patch: `git diff`, `git show`, `git format-patch` or `diff -u`.
//!
//! The reader is our own because it has to name the line of a fault, read the commit messages
//! between the diffs, and tell a patch that was cut off from one that ends.

mod cleanup;
mod message;
mod names;
mod parse;
mod series;

use localdost_domain::{
    Change, Content, FileChange, FileStat, FileStatus, Origin, Result, Scope, Subject, file_name,
};
use localdost_secrets::mask;

use crate::{
    compare::{check_count, mode_change, readable_content},
    hunks::{self, RawHunk, RawLine},
    objects::{MAX_FILE_BYTES, Mode},
    subject,
    text::path_text,
};

/// What a patch does to one file.
#[derive(Debug, Clone)]
struct FilePatch {
    /// Where it starts in the patch.
    line: usize,
    path: Vec<u8>,
    /// Set for a rename or a copy.
    old_path: Option<Vec<u8>>,
    status: FileStatus,
    old_mode: Option<Mode>,
    new_mode: Option<Mode>,
    /// Why the patch shows no lines of it.
    unread: Option<Content>,
    hunks: Vec<RawHunk>,
}

/// Reads a patch, which needs no clone. Empty input is an empty change.
pub fn from_patch(name: &str, bytes: &[u8]) -> Result<Scope> {
    let name = mask(file_name(name)).into_inner();
    let commits = parse::commits(&name, &cleanup::plain(bytes))?;
    let (messages, files) = series::fold(&name, commits)?;
    check_count(files.len())?;
    let mut files: Vec<FileChange> = files.into_iter().map(file_change).collect();
    files.sort_by(|a, b| a.stat.path.cmp(&b.stat.path));
    let subject = Subject {
        described_by_user: false,
        dot_id: None,
        after_merge: false,
        pull: None,
        tickets: Vec::new(),
        series: None,
        origin: Origin::Patch,
        repo_path: None,
        base_name: None,
        head_name: None,
        title: subject::title(&messages, None).unwrap_or_else(|| format!("Changes in {name}")),
        description: subject::description(&messages),
        repo_name: name,
    };
    Ok(Scope {
        change: Change { subject, base: None, head: None, committed_at: None, files },
        base: None,
        head: None,
        base_tip: None,
    })
}

fn file_change(file: FilePatch) -> FileChange {
    let side = |number: fn(&RawLine) -> Option<u32>| {
        let lines =
            file.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|it| number(it).is_some());
        lines.map(|line| line.bytes.len()).sum::<usize>()
    };
    let (old, new) = (side(|line| line.old), side(|line| line.new));
    let too_large = old.max(new) as u64 > MAX_FILE_BYTES;
    let unread = file.unread.or(too_large.then_some(Content::TooLarge));
    let (added, removed) = hunks::count(&file.hunks);
    let stat = FileStat {
        path: path_text(&file.path),
        old_path: file.old_path.as_deref().map(path_text),
        status: file.status,
        added,
        removed,
        content: unread.unwrap_or(readable_content(file.new_mode.or(file.old_mode))),
        mode_change: mode_change(file.old_mode, file.new_mode),
    };
    let hunks = match unread {
        Some(_) => Vec::new(),
        None => hunks::to_text(file.hunks),
    };
    FileChange { stat, hunks }
}

impl FilePatch {
    fn modified(line: usize, path: Vec<u8>) -> Self {
        Self {
            line,
            path,
            old_path: None,
            status: FileStatus::Modified,
            old_mode: None,
            new_mode: None,
            unread: None,
            hunks: Vec::new(),
        }
    }
}
