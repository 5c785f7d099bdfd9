//! Finds a repo's file in a report that was written elsewhere.
//!
//! A report's path becomes a repo's by a [`Shift`]: one prefix off, another on. Of the shifts that
//! a path allows, the right one also explains the report's other paths.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::OR;
use crate::Coverage;

const OTHERS_CODE: [&str; 2] = ["node_modules", "vendor"];
const BUILD_OUTPUT: [&str; 5] = ["dist", "build", "out", "lib", "target"];
/// With more files that fit equally well, a path tells nothing.
const MOST_RIVALS: usize = 200;

type Parts<'a> = Vec<&'a str>;

/// The hits of the file at `path`. `None` when the report has none, or when it cannot be told
/// whether an entry means this file or another of `repo_files`.
pub fn for_path<'a>(
    coverage: &'a Coverage,
    path: &str,
    repo_files: &[&str],
) -> Option<&'a BTreeMap<u32, u64>> {
    let own: Parts<'_> = path.split('/').collect();
    let name = *own.last()?;
    if !coverage.keys().any(|key| key.ends_with(name)) {
        return None;
    }
    let files: HashSet<&str> = repo_files.iter().copied().chain([path]).collect();
    let namesakes = files.iter().filter(|it| localdost_domain::file_name(it) == name);
    let namesakes: Vec<Parts<'_>> = namesakes.map(|it| it.split('/').collect()).collect();
    let matcher = Matcher {
        entries: coverage.keys().map(|key| key.split(OR).map(parts).collect()).collect(),
        endings: namesakes.iter().flat_map(|it| (0..it.len()).map(|at| &it[at..])).collect(),
        top_folders: files.iter().filter_map(|it| Some(it.split_once('/')?.0)).collect(),
        namesakes: &namesakes,
        files,
    };
    let mut found: Vec<_> = (matcher.entries.iter().zip(coverage.values()))
        .filter(|(entry, _)| entry.iter().any(|it| matcher.may_mean(it, &own)))
        .filter_map(|(entry, hits)| Some((matcher.read(entry).filter(|it| it.file == own)?, hits)))
        .collect();
    found.sort_by_key(|(reading, _)| reading.rank());
    let (best, hits) = found.pop()?;
    found.last().is_none_or(|(next, _)| next.rank() < best.rank()).then_some(hits)
}

pub(super) fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || matches!(path.get(1..3), Some(":/" | ":\\"))
}

/// An absolute path's first part is empty.
fn parts(path: &str) -> Parts<'_> {
    let path = path.strip_prefix("file://").unwrap_or(path);
    let mut parts = if is_absolute(path) { vec![""] } else { Vec::new() };
    for part in path.split(['/', '\\']).filter(|it| !matches!(*it, "" | ".")) {
        if part != ".." || parts.pop_if(|it| !matches!(*it, "" | "..")).is_none() {
            parts.push(part);
        }
    }
    parts
}

fn shared_ending(one: &[&str], other: &[&str]) -> usize {
    one.iter().rev().zip(other.iter().rev()).take_while(|(one, other)| one == other).count()
}

#[derive(Clone, Copy)]
struct Shift<'a> {
    off: &'a [&'a str],
    on: &'a [&'a str],
}

/// One way to take an entry for a file.
struct Reading<'a> {
    file: &'a [&'a str],
    shift: Shift<'a>,
    shared: usize,
    /// The entries that the same shift turns into files of the repo.
    explained: BTreeSet<usize>,
}

impl Reading<'_> {
    fn rank(&self) -> (usize, usize, bool) {
        let is_exact = self.shift.off.is_empty() && self.shift.on.is_empty();
        (self.explained.len(), self.shared, is_exact)
    }
}

struct Matcher<'a> {
    /// The paths that each entry of the report may have.
    entries: Vec<Vec<Parts<'a>>>,
    files: HashSet<&'a str>,
    top_folders: HashSet<&'a str>,
    /// The repo's files with the name that is looked for, and all that their paths end in.
    namesakes: &'a [Parts<'a>],
    endings: HashSet<&'a [&'a str]>,
}

impl<'a> Matcher<'a> {
    /// Whether `reported` ends in all of `file`, or no other file shares more of its ending.
    fn may_mean(&self, reported: &[&str], file: &[&str]) -> bool {
        let shared = shared_ending(reported, file);
        let longer = reported.len().checked_sub(shared + 1).map(|at| &reported[at..]);
        shared == file.len() || (shared > 0 && longer.is_none_or(|it| !self.endings.contains(it)))
    }

    fn read(&self, entry: &'a [Parts<'a>]) -> Option<Reading<'a>> {
        let pairs = entry.iter().flat_map(|it| self.namesakes.iter().map(move |file| (it, file)));
        let mut pairs: Vec<_> = pairs.filter(|(it, file)| self.may_mean(it, file)).collect();
        if pairs.len() > MOST_RIVALS {
            pairs.retain(|(reported, file)| reported == file);
        }
        let readings = pairs.into_iter().map(|(reported, file)| {
            let shared = shared_ending(reported, file);
            let (off, on) = (&reported[..reported.len() - shared], &file[..file.len() - shared]);
            let shift = Shift { off, on };
            Reading { file, shift, shared, explained: self.explained_by(shift) }
        });
        let mut readings: Vec<_> = readings.filter(|it| self.is_credible(it)).collect();
        readings.sort_by_key(Reading::rank);
        let best = readings.pop()?;
        let is_beaten = |rival: &Reading<'_>| {
            // Below several source roots, each root may explain entries of its own.
            let is_comparable = entry.len() == 1 || rival.shared < best.shared;
            is_comparable
                && rival.rank() < best.rank()
                && rival.explained.is_subset(&best.explained)
        };
        readings.iter().all(|it| it.file == best.file || is_beaten(it)).then_some(best)
    }

    fn explained_by(&self, shift: Shift<'_>) -> BTreeSet<usize> {
        let fits = |reported: &Parts<'_>| {
            let rest = reported.strip_prefix(shift.off);
            rest.is_some_and(|rest| self.files.contains(&*[shift.on, rest].concat().join("/")))
        };
        (0..self.entries.len()).filter(|at| self.entries[*at].iter().any(fits)).collect()
    }

    /// Whether the entry could as well be a file that the repo lacks.
    fn is_credible(&self, reading: &Reading<'_>) -> bool {
        let Shift { off, on } = reading.shift;
        let support = reading.explained.len();
        let is_root = |length| self.explained_by(Shift { off: &off[..length], on: &[] }).len();
        let lies_below_a_root = (0..off.len()).any(|length| is_root(length) >= support);
        if lies_below_a_root || off.iter().any(|it| OTHERS_CODE.contains(it)) {
            return false;
        }
        let has_name_alone = reading.shared == 1 && support == 1;
        match (off.last(), on.is_empty()) {
            (None, true) => true,
            (None, false) => is_root(0) < support,
            (Some(last), true) => {
                let holds_all = self.entries.iter().flatten().all(|it| it.starts_with(off));
                !has_name_alone || (holds_all && !BUILD_OUTPUT.contains(last))
            }
            (Some(last), false) => {
                let names_another_folder = off.iter().any(|it| self.top_folders.contains(it));
                !has_name_alone && !names_another_folder && !BUILD_OUTPUT.contains(last)
            }
        }
    }
}
