//! Folds a patch that touches a file several times into the one net change of that file.

use std::collections::BTreeMap;

use localdost_domain::{Error, FileStatus, Result};

use super::{FilePatch, message::Header, parse::Commit};
use crate::{
    errors::bad_input,
    hunks::{self, RawHunk, RawLine},
    text::path_text,
};

/// The commit messages, oldest first, and the files.
pub(super) fn fold(name: &str, mut commits: Vec<Commit>) -> Result<(Vec<String>, Vec<FilePatch>)> {
    // `git log -p` puts the newest first, unless it was told otherwise.
    if commits.iter().any(|commit| commit.header == Some(Header::Log)) {
        commits.reverse();
        if net_files(name, commits.iter().flat_map(|commit| commit.files.clone())).is_err() {
            commits.reverse();
        }
    }
    let messages = commits.iter().map(Commit::message).filter(|it| !it.trim().is_empty()).collect();
    Ok((messages, net_files(name, commits.into_iter().flat_map(|commit| commit.files))?))
}

fn net_files(name: &str, patches: impl Iterator<Item = FilePatch>) -> Result<Vec<FilePatch>> {
    let mut files: BTreeMap<Vec<u8>, FilePatch> = BTreeMap::new();
    for mut patch in patches {
        let renamed_from = patch.old_path.as_ref().filter(|_| patch.status == FileStatus::Renamed);
        let line = patch.line;
        if let Some(earlier) = files.remove(renamed_from.unwrap_or(&patch.path)) {
            let fits =
                (earlier.status == FileStatus::Deleted) == (patch.status == FileStatus::Added);
            let slots = line_up(&earlier.hunks, &patch.hunks).filter(|_| fits);
            let hunks = net_hunks(slots.ok_or_else(|| misfit(name, &patch.path, line))?)?;
            let Some(both) = combine(earlier, patch, hunks) else { continue };
            patch = both;
        }
        if let Some(displaced) = files.insert(patch.path.clone(), patch) {
            return Err(misfit(name, &displaced.path, line));
        }
    }
    Ok(files.into_values().collect())
}

fn misfit(name: &str, path: &[u8], line: usize) -> Error {
    let path = path_text(path);
    bad_input(
        format!(
            "The patch {name} changes {path} again at line {line}, from another version of it."
        ),
        "Save the whole change as one diff, with `git diff BASE...HEAD`.",
    )
}

/// `None` when the later patch undoes the earlier one.
fn combine(earlier: FilePatch, later: FilePatch, hunks: Vec<RawHunk>) -> Option<FilePatch> {
    use FileStatus::{Added, Copied, Deleted, Modified, Renamed};
    let origin = earlier.old_path.unwrap_or(earlier.path);
    let status = match (earlier.status, later.status) {
        (Added | Copied, Deleted) => return None,
        (Added | Copied, _) => earlier.status,
        (_, Deleted) => Deleted,
        _ if origin == later.path => Modified,
        _ => Renamed,
    };
    let file = FilePatch {
        line: earlier.line,
        old_path: matches!(status, Renamed | Copied).then(|| origin.clone()),
        path: if status == Deleted { origin } else { later.path },
        status,
        old_mode: earlier.old_mode.or(later.old_mode).filter(|_| status != Added),
        new_mode: later.new_mode.or(earlier.new_mode).filter(|_| status != Deleted),
        unread: earlier.unread.or(later.unread),
        hunks,
    };
    let is_same = status == Modified && file.old_mode == file.new_mode && file.hunks.is_empty();
    (!is_same || file.unread.is_some()).then_some(file)
}

/// What two patches know about one line of the version between them.
#[derive(Default)]
struct Slot<'a> {
    /// Lines before it that the earlier patch removed, and that the later one adds.
    removed_before: Vec<&'a [u8]>,
    added_before: Vec<&'a [u8]>,
    bytes: Option<&'a [u8]>,
    was_added: bool,
    is_removed: bool,
}

/// By line number in the middle version. `None` when the two patches disagree about a line.
fn line_up<'a>(earlier: &'a [RawHunk], later: &'a [RawHunk]) -> Option<BTreeMap<u32, Slot<'a>>> {
    let mut slots: BTreeMap<u32, Slot> = BTreeMap::new();
    for hunk in earlier {
        for (at, line) in places(hunk, hunk.new_start, |line| line.new) {
            let slot = slots.entry(at).or_default();
            match line.new {
                Some(_) => {
                    (slot.bytes, slot.was_added) = (Some(&line.bytes[..]), line.old.is_none())
                }
                None => slot.removed_before.push(&line.bytes),
            }
        }
    }
    for hunk in later {
        for (at, line) in places(hunk, hunk.old_start, |line| line.old) {
            let slot = slots.entry(at).or_default();
            if line.old.is_none() {
                slot.added_before.push(&line.bytes);
            } else if slot.bytes.get_or_insert(&line.bytes).trim_ascii() == line.bytes.trim_ascii()
            {
                slot.is_removed = line.new.is_none();
            } else {
                return None;
            }
        }
    }
    Some(slots)
}

/// Each line with its number on one side, or with the number of the next line that has one.
fn places(
    hunk: &RawHunk,
    start: u32,
    number: fn(&RawLine) -> Option<u32>,
) -> impl Iterator<Item = (u32, &RawLine)> {
    // A side with no lines is numbered by the line before it.
    let mut next = hunk.lines.iter().find_map(number).unwrap_or(start.saturating_add(1));
    hunk.lines.iter().map(move |line| {
        let at = next;
        next = next.saturating_add(number(line).is_some().into());
        (at, line)
    })
}

/// Rebuilds both ends of each stretch of known lines, and compares them afresh.
fn net_hunks(slots: BTreeMap<u32, Slot>) -> Result<Vec<RawHunk>> {
    let mut net = Vec::new();
    let (mut old_before, mut new_before, mut middle_before) = (0u32, 0u32, 0u32);
    let slots = Vec::from_iter(slots);
    for stretch in slots.chunk_by(|a, b| a.1.bytes.is_some() && b.0 - a.0 == 1) {
        let unseen = stretch[0].0.saturating_sub(middle_before).saturating_sub(1);
        old_before = old_before.saturating_add(unseen);
        new_before = new_before.saturating_add(unseen);
        let (mut old, mut new): (Vec<&[u8]>, Vec<&[u8]>) = (Vec::new(), Vec::new());
        for (at, slot) in stretch {
            old.extend(
                slot.removed_before.iter().copied().chain(slot.bytes.filter(|_| !slot.was_added)),
            );
            new.extend(
                slot.added_before.iter().copied().chain(slot.bytes.filter(|_| !slot.is_removed)),
            );
            middle_before = at.saturating_sub(slot.bytes.is_none().into());
        }
        for mut hunk in hunks::diff(&old.concat(), &new.concat())? {
            hunk.old_start = hunk.old_start.saturating_add(old_before);
            hunk.new_start = hunk.new_start.saturating_add(new_before);
            for line in &mut hunk.lines {
                line.old = line.old.map(|number| number.saturating_add(old_before));
                line.new = line.new.map(|number| number.saturating_add(new_before));
            }
            net.push(hunk);
        }
        old_before = old_before.saturating_add(old.len() as u32);
        new_before = new_before.saturating_add(new.len() as u32);
    }
    Ok(net)
}
