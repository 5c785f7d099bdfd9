//! Finds a repo's file in a report that was written elsewhere.
//!
//! A report's path becomes a repo's by a [`Shift`]: one prefix off, another on. Of the shifts that
//! a path allows, the right one also explains the report's other paths.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use localdost_domain::file_name;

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
    let mut files = repo_files.to_vec();
    files.push(path);
    find(coverage, &files, &[path]).pop().map(|(_, hits)| hits)
}

/// Every file that [`for_path`] would find, by its path in the repo.
pub fn in_repo(coverage: &Coverage, repo_files: &[&str]) -> Coverage {
    let found = find(coverage, repo_files, repo_files).into_iter();
    found.map(|(path, hits)| (path.to_owned(), hits.clone())).collect()
}

fn find<'a, 'p>(
    coverage: &'a Coverage,
    repo_files: &[&str],
    wanted: &[&'p str],
) -> Vec<(&'p str, &'a BTreeMap<u32, u64>)> {
    let names: HashSet<&str> = wanted.iter().map(|it| file_name(it)).collect();
    let files: HashSet<&str> = repo_files.iter().copied().collect();
    let namesakes = files.iter().filter(|it| names.contains(file_name(it)));
    let namesakes: Vec<Parts<'_>> = namesakes.map(|it| it.split('/').collect()).collect();
    let mut by_ending: HashMap<_, Vec<_>> = HashMap::new();
    for file in &namesakes {
        (0..file.len()).for_each(|at| by_ending.entry(&file[at..]).or_default().push(&file[..]));
    }
    let entries: Vec<Vec<_>> =
        coverage.keys().map(|it| it.split(OR).map(parts).collect()).collect();
    let top_folders = files.iter().filter_map(|it| Some(it.split_once('/')?.0)).collect();
    let explained = RefCell::default();
    let matcher = Matcher { entries: &entries, files, top_folders, by_ending, explained };
    let mut claims: HashMap<String, Vec<_>> = HashMap::new();
    for (entry, hits) in entries.iter().zip(coverage.values()) {
        if let Some(reading) = matcher.read(entry) {
            claims.entry(reading.file.join("/")).or_default().push((reading.rank(), hits));
        }
    }
    let strongest = |path: &&'p str| {
        let mut claims = claims.remove(*path)?;
        claims.sort_by_key(|(rank, _)| *rank);
        let (best, hits) = claims.pop()?;
        claims.last().is_none_or(|(next, _)| *next < best).then_some((*path, hits))
    };
    wanted.iter().filter_map(strongest).collect()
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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
    explained: Rc<BTreeSet<usize>>,
}

impl Reading<'_> {
    fn rank(&self) -> (usize, usize, bool) {
        let is_exact = self.shift.off.is_empty() && self.shift.on.is_empty();
        (self.explained.len(), self.shared, is_exact)
    }
}

struct Matcher<'a> {
    /// The paths that each entry of the report may have.
    entries: &'a [Vec<Parts<'a>>],
    files: HashSet<&'a str>,
    top_folders: HashSet<&'a str>,
    /// The files with a name that is looked for, by each ending of their paths.
    by_ending: HashMap<&'a [&'a str], Vec<&'a [&'a str]>>,
    explained: RefCell<HashMap<Shift<'a>, Rc<BTreeSet<usize>>>>,
}

impl<'a> Matcher<'a> {
    /// The files that share the most of its ending, and those that it ends in.
    fn candidates(&self, reported: &'a [&'a str]) -> Vec<&'a [&'a str]> {
        let mut found = Vec::new();
        for ending in (0..reported.len()).map(|at| &reported[at..]) {
            match self.by_ending.get(ending) {
                Some(files) if found.is_empty() && files.len() <= MOST_RIVALS => {
                    found.extend(files)
                }
                Some(_) if self.files.contains(&*ending.join("/")) => found.push(ending),
                _ => {}
            }
        }
        found
    }

    fn read(&self, entry: &'a [Parts<'a>]) -> Option<Reading<'a>> {
        let pairs =
            entry.iter().flat_map(|it| self.candidates(it).into_iter().map(move |file| (it, file)));
        let readings = pairs.map(|(reported, file)| {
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

    fn explained_by(&self, shift: Shift<'a>) -> Rc<BTreeSet<usize>> {
        let fits = |reported: &Parts<'_>| {
            let rest = reported.strip_prefix(shift.off);
            rest.is_some_and(|rest| self.files.contains(&*[shift.on, rest].concat().join("/")))
        };
        let all = (0..self.entries.len()).filter(|at| self.entries[*at].iter().any(fits));
        self.explained.borrow_mut().entry(shift).or_insert_with(|| Rc::new(all.collect())).clone()
    }

    /// Whether the entry could as well be a file that the repo lacks.
    fn is_credible(&self, reading: &Reading<'a>) -> bool {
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
