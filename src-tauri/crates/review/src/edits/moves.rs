//! Finds code that only moved, within a file or to another.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use localdost_domain::Side;

use super::{EditedFile, Nature};

/// Shorter runs, such as a guard and its return, repeat by chance.
const RUN_LINES: usize = 4;

pub(super) fn mark_moved_code(files: &mut [EditedFile<'_>]) {
    let [old_runs, new_runs] = [Side::Old, Side::New].map(|side| {
        let mut hashes = HashSet::new();
        for file in files.iter() {
            for_each_run(file, side, |hash, _| _ = hashes.insert(hash));
        }
        hashes
    });
    if old_runs.is_disjoint(&new_runs) {
        return;
    }
    for file in files {
        let mut is_moved = vec![false; file.edits.len()];
        for (side, others) in [(Side::Old, &new_runs), (Side::New, &old_runs)] {
            for_each_run(file, side, |hash, edits| {
                if others.contains(&hash) {
                    edits.iter().for_each(|index| is_moved[*index] = true);
                }
            });
        }
        for (edit, _) in file.edits.iter_mut().zip(is_moved).filter(|(_, is_moved)| *is_moved) {
            edit.nature = Nature::Cosmetic;
        }
    }
}

/// `visit` gets the hash of each run's code, and the places of its edits.
fn for_each_run(file: &EditedFile<'_>, side: Side, mut visit: impl FnMut(u64, &[usize])) {
    let mut indexes = Vec::new();
    let mut line_hashes = Vec::new();
    for (index, edit) in file.edits.iter().enumerate().filter(|(_, edit)| edit.side == side) {
        let code = file.line(edit).uncommented.trim();
        if !code.is_empty() {
            indexes.push(index);
            line_hashes.push(hash_of(code));
        }
    }
    for (run, hashes) in indexes.windows(RUN_LINES).zip(line_hashes.windows(RUN_LINES)) {
        let edits = || run.iter().map(|index| &file.edits[*index]);
        // Lines that stay where they are, and only change their indentation, did not move.
        let edited = edits().filter(|edit| edit.nature == Nature::Code).count();
        let stays = edits().all(|edit| edit.partner.is_some());
        if edited >= 2 && !stays {
            visit(hash_of(hashes), run);
        }
    }
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
