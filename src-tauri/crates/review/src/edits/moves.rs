//! Finds code that only moved, within a file or to another.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use localdost_domain::Side;

use super::{EditedFile, Nature, compare::other};

/// Shorter runs, such as a guard and its return, repeat by chance.
const RUN_LINES: usize = 4;

pub(super) fn mark_moved_code(files: &mut [EditedFile<'_>]) {
    let runs: Vec<_> = files.iter().map(runs).collect();
    let seen: HashSet<(Side, u64)> =
        runs.iter().flatten().map(|run| (run.side, run.hash)).collect();
    for (file, runs) in files.iter_mut().zip(runs) {
        for run in runs.iter().filter(|run| seen.contains(&(other(run.side), run.hash))) {
            for index in run.edits {
                file.edits[index].nature = Nature::Cosmetic;
            }
        }
    }
}

struct Run {
    side: Side,
    hash: u64,
    edits: [usize; RUN_LINES],
}

fn runs(file: &EditedFile<'_>) -> Vec<Run> {
    let text = |index: usize| file.line(&file.edits[index]).uncommented.trim();
    let mut found = Vec::new();
    for side in [Side::Old, Side::New] {
        let indexes: Vec<usize> = (0..file.edits.len())
            .filter(|index| file.edits[*index].side == side && !text(*index).is_empty())
            .collect();
        for edits in indexes.array_windows::<RUN_LINES>() {
            // Lines that stay where they are, and only change their indentation, did not move.
            let edited = edits.iter().filter(|it| file.edits[**it].nature == Nature::Code).count();
            let stays = edits.iter().all(|it| file.edits[*it].partner.is_some());
            if edited >= 2 && !stays {
                let mut hasher = DefaultHasher::new();
                edits.map(text).hash(&mut hasher);
                found.push(Run { side, hash: hasher.finish(), edits: *edits });
            }
        }
    }
    found
}
