//! What a clone has staged.

use std::collections::BTreeMap;

use git2::{IndexEntry, IndexEntryExtendedFlag, IndexEntryFlag, Oid, Repository};
use localdost_domain::Result;

use crate::{
    clone::{Folders, program},
    errors::bad_input,
    objects::{Entry, Mode},
};

pub(super) type Staged = BTreeMap<Vec<u8>, IndexEntry>;

pub(super) fn read(git: &Repository, folders: &Folders) -> Result<Staged> {
    let index = git.index().and_then(|mut index| index.read(false).map(|()| index));
    if let Ok(index) = index {
        return Ok(index.iter().map(|staged| (staged.path.clone(), staged)).collect());
    }
    // libgit2 reads neither a sparse index nor a split one.
    let listed = program::ask(folders.top(), &["ls-files", "-z", "--stage", "-v"]);
    let listed = listed.map_err(|cause| {
        bad_input(
            format!("The clone's index could not be read: {cause}."),
            "Commit the work and review the commit, or pipe `git diff HEAD` into `--diff -`.",
        )
        .window_hint("Commit the work, and review its branch.")
    })?;
    let entries = listed.split(|byte| *byte == 0).filter_map(listed_entry);
    Ok(entries.map(|staged| (staged.path.clone(), staged)).collect())
}

/// A record is a tag, the mode, the id and the stage, and after a tab the path.
fn listed_entry(record: &[u8]) -> Option<IndexEntry> {
    let tab = record.iter().position(|byte| *byte == b'\t')?;
    let fields: Vec<&str> = str::from_utf8(&record[..tab]).ok()?.split(' ').collect();
    let [tag, mode, id, _stage] = fields[..] else { return None };
    let mode = Mode(u32::from_str_radix(mode, 8).ok()?);
    let mut staged = Entry { mode, id: Oid::from_str(id).ok()? }.to_index_entry(&record[tab + 1..]);
    if tag == "S" || tag.starts_with(char::is_lowercase) {
        staged.flags = IndexEntryFlag::VALID.bits();
    }
    Some(staged)
}

pub(super) fn entry_of(staged: &IndexEntry) -> Entry {
    Entry { mode: Mode(staged.mode), id: staged.id }
}

/// Left out by a sparse checkout, or marked with `--assume-unchanged`.
pub(super) fn is_assumed_unchanged(staged: &IndexEntry) -> bool {
    IndexEntryFlag::from_bits_truncate(staged.flags).is_valid()
        || IndexEntryExtendedFlag::from_bits_truncate(staged.flags_extended).is_skip_worktree()
}
