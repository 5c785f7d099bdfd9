//! Finds a repo's file in a report that was written elsewhere.
//!
//! A report's path becomes a repo's by a [`Shift`]: one prefix off, another on. Of the shifts that
//! a path allows, the right one also explains the report's other paths.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap, HashSet},
    rc::Rc,
};

use localdost_domain::{parent, upwards};

use super::OR;
use crate::{
    Coverage,
    formats::{RepoFiles, repo_files::join},
};

const OTHERS_CODE: [&str; 2] = ["node_modules", "vendor"];
const BUILD_OUTPUT: [&str; 5] = ["dist", "build", "out", "lib", "target"];
/// With more files that fit equally well, a path tells nothing.
const MOST_RIVALS: usize = 200;

type Parts<'a> = Vec<&'a str>;

/// Like [`in_repo`], for a report that lies at the path `report` in the repo. In a monorepo, a
/// package's report names its files from the package's folder.
pub fn in_repo_near(coverage: &Coverage, files: &RepoFiles<'_>, report: &str) -> Coverage {
    let package = package_of(coverage, files, report);
    let prefix_length = join(package, "").len();
    let own_files: Vec<&str> =
        files.below(package).iter().map(|path| &path[prefix_length..]).collect();
    let found = in_repo(coverage, &own_files).into_iter();
    found.map(|(path, hits)| (join(package, &path), hits)).collect()
}

/// The nearest folder around the report that holds most of the files that it may mean.
fn package_of<'r>(coverage: &Coverage, files: &RepoFiles<'_>, report: &'r str) -> &'r str {
    let paths = coverage.keys().flat_map(|entry| entry.split(OR));
    let endings: Vec<String> = paths.map(|path| parts(path).join("/")).collect();
    let count_in = |folder: &str| {
        endings.iter().filter(|ending| !files.ending_in(ending, folder).is_empty()).count()
    };
    let in_whole_repo = count_in("");
    upwards(parent(report)).find(|folder| 2 * count_in(folder) > in_whole_repo).unwrap_or("")
}

/// The report's files by their paths in the repo. An entry is left out when it cannot be told which
/// of `repo_files` it means.
pub fn in_repo(coverage: &Coverage, repo_files: &[&str]) -> Coverage {
    let entries: Vec<Vec<Parts<'_>>> =
        coverage.keys().map(|entry| entry.split(OR).map(parts).collect()).collect();
    let files: HashSet<&str> = repo_files.iter().copied().collect();
    let names: HashSet<&str> =
        entries.iter().flatten().filter_map(|path| path.last().copied()).collect();
    let all_files = files.iter().map(|file| file.split('/').collect::<Parts<'_>>());
    let namesakes: Vec<Parts<'_>> =
        all_files.filter(|file| file.last().is_some_and(|name| names.contains(name))).collect();
    let matcher = Matcher::new(&entries, &namesakes, &files);

    let mut claims: HashMap<String, Vec<_>> = HashMap::new();
    for (entry, hits) in entries.iter().zip(coverage.values()) {
        if let Some(reading) = matcher.read(entry) {
            claims.entry(reading.file.join("/")).or_default().push((reading.rank(), hits));
        }
    }
    let mut found = Coverage::new();
    for (path, mut claims) in claims {
        claims.sort_by_key(|(rank, _)| *rank);
        if let Some((best, hits)) = claims.pop()
            && claims.last().is_none_or(|(next, _)| *next < best)
        {
            found.insert(path, hits.clone());
        }
    }
    found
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

/// A path, or the start or the end of one.
type Stretch<'a> = &'a [&'a str];

struct Matcher<'a> {
    /// The entries of the report that may have a path, by that path.
    entries: HashMap<Stretch<'a>, Vec<usize>>,
    /// The files whose names the report has.
    files: HashSet<Stretch<'a>>,
    top_folders: HashSet<&'a str>,
    by_ending: HashMap<Stretch<'a>, Vec<Stretch<'a>>>,
    files_by_folder: HashMap<Stretch<'a>, Vec<Stretch<'a>>>,
    entries_by_folder: HashMap<Stretch<'a>, Vec<Stretch<'a>>>,
    explained: RefCell<HashMap<Shift<'a>, Rc<BTreeSet<usize>>>>,
    /// Whether the second shift explains all that the first does.
    contained: RefCell<HashMap<(Shift<'a>, Shift<'a>), bool>>,
}

fn by_folder<'a>(
    paths: impl Iterator<Item = Stretch<'a>>,
) -> HashMap<Stretch<'a>, Vec<Stretch<'a>>> {
    let mut folders: HashMap<_, Vec<_>> = HashMap::new();
    for path in paths {
        for end in 0..path.len() {
            folders.entry(&path[..end]).or_default().push(path);
        }
    }
    folders
}

impl<'a> Matcher<'a> {
    fn new(
        listed: &'a [Vec<Parts<'a>>],
        namesakes: &'a [Parts<'a>],
        repo_files: &HashSet<&'a str>,
    ) -> Self {
        let mut entries: HashMap<_, Vec<_>> = HashMap::new();
        for (place, paths) in listed.iter().enumerate() {
            for path in paths {
                entries.entry(path.as_slice()).or_default().push(place);
            }
        }
        let mut by_ending: HashMap<_, Vec<_>> = HashMap::new();
        for file in namesakes {
            for start in 0..file.len() {
                by_ending.entry(&file[start..]).or_default().push(file.as_slice());
            }
        }
        Self {
            files: namesakes.iter().map(Vec::as_slice).collect(),
            top_folders: repo_files
                .iter()
                .filter_map(|file| Some(file.split_once('/')?.0))
                .collect(),
            files_by_folder: by_folder(namesakes.iter().map(Vec::as_slice)),
            entries_by_folder: by_folder(entries.keys().copied()),
            entries,
            by_ending,
            explained: RefCell::default(),
            contained: RefCell::default(),
        }
    }

    /// The files that share the most of its ending, and those that it ends in.
    fn candidates(&self, reported: &'a [&'a str]) -> Vec<&'a [&'a str]> {
        let mut found = Vec::new();
        for ending in (0..reported.len()).map(|at| &reported[at..]) {
            match self.by_ending.get(ending) {
                Some(files) if found.is_empty() && files.len() <= MOST_RIVALS => {
                    found.extend(files)
                }
                Some(_) if self.files.contains(ending) => found.push(ending),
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
        let is_beaten = |rival: &Reading<'a>| {
            // Below several source roots, each root may explain entries of its own.
            let is_comparable = entry.len() == 1 || rival.shared < best.shared;
            is_comparable && rival.rank() < best.rank() && self.explains_no_more(rival, &best)
        };
        readings.iter().all(|it| it.file == best.file || is_beaten(it)).then_some(best)
    }

    fn explains_no_more(&self, rival: &Reading<'a>, best: &Reading<'a>) -> bool {
        let mut contained = self.contained.borrow_mut();
        let known = contained.entry((rival.shift, best.shift));
        *known.or_insert_with(|| rival.explained.is_subset(&best.explained))
    }

    fn explained_by(&self, shift: Shift<'a>) -> Rc<BTreeSet<usize>> {
        let mut explained = self.explained.borrow_mut();
        Rc::clone(explained.entry(shift).or_insert_with(|| Rc::new(self.find_explained(shift))))
    }

    /// It goes through the side with fewer paths, as a report may allow thousands of shifts.
    fn find_explained(&self, Shift { off, on }: Shift<'a>) -> BTreeSet<usize> {
        let reported = self.entries_by_folder.get(off).map_or(&[][..], Vec::as_slice);
        let files = self.files_by_folder.get(on).map_or(&[][..], Vec::as_slice);
        let mut explained = BTreeSet::new();
        if reported.len() <= files.len() {
            for path in reported {
                if self.files.contains([on, &path[off.len()..]].concat().as_slice()) {
                    explained.extend(&self.entries[path]);
                }
            }
        } else {
            for file in files {
                let path = [off, &file[on.len()..]].concat();
                explained.extend(self.entries.get(path.as_slice()).into_iter().flatten());
            }
        }
        explained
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
                let holds_all = self.entries_by_folder[off].len() == self.entries.len();
                !has_name_alone || (holds_all && !BUILD_OUTPUT.contains(last))
            }
            (Some(last), false) => {
                let names_another_folder = off.iter().any(|it| self.top_folders.contains(it));
                !has_name_alone && !names_another_folder && !BUILD_OUTPUT.contains(last)
            }
        }
    }
}
