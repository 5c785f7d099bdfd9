//! The changed code that an engine can run, and why the rest is left out.

use std::collections::{BTreeMap, BTreeSet};

use localdost_domain::{
    Citation, Content, DiffLine, FileChange, FileClass, FileStatus, NotProbed, Probes, Side,
    Snapshot, extension,
};
use localdost_runner::{Engine, Job, MovedFile, ProbedFile, ProbedHunk};

use super::account;
use crate::{ChangedFile, Request, first_run::Ran};

/// More would leave each too little time.
const MOST_GROUPS: usize = 4;
const MOST_TESTS: usize = 500;
const ANY_DEPTH: u32 = 64;

pub(crate) struct Targets {
    /// One for each start of an engine, the smallest first, so that its spare time goes to the rest.
    pub groups: Vec<Group>,
}

pub(crate) struct Group {
    pub(super) engine: Engine,
    pub(super) files: Vec<Target>,
}

pub(super) struct Target {
    /// Its index in the change.
    index: usize,
    pub path: String,
    /// `None` for a new file.
    pub old_path: Option<String>,
    deleted: bool,
    pub hunks: Vec<Hunk>,
}

/// One run of changed lines.
pub(super) struct Hunk {
    pub id: usize,
    pub lines: Vec<(Side, u32)>,
    /// The head's line to cite.
    pub line: u32,
    /// Its text with no white space.
    pub code: String,
}

impl Targets {
    pub fn of(request: &Request<'_>, head: &dyn Snapshot, left_out: &mut Vec<NotProbed>) -> Self {
        let (mut targets, mut ids) = (Vec::new(), 0..);
        let files = request.scope.change.files.iter().zip(request.files).enumerate();
        for (index, (file, facts)) in files {
            let stat = &file.stat;
            if !FileClass::of(&stat.path).is_product_code() {
                continue;
            }
            let hunks = hunks_of(file, facts, &mut ids);
            let is_types = extension(&stat.path) == "pyi" || stat.path.contains(".d.");
            let reason = match () {
                () if stat.content != Content::Text => "Its lines could not be read.",
                () if is_types => "It only declares types.",
                () if hunks.is_empty() => "Only its name, its layout or its comments changed.",
                () => {
                    let is_new = matches!(stat.status, FileStatus::Added | FileStatus::Copied);
                    let old_path = (!is_new).then(|| stat.base_path().to_owned());
                    let deleted = stat.status == FileStatus::Deleted;
                    targets.push(Target {
                        index,
                        path: stat.path.clone(),
                        old_path,
                        deleted,
                        hunks,
                    });
                    continue;
                }
            };
            left_out.push(account::whole_file(&stat.path, reason));
        }
        let paths: Vec<&str> = targets.iter().map(|it| it.path.as_str()).collect();
        let engines = Engine::for_each(&paths, head);
        let mut by_engine: BTreeMap<Option<Engine>, Vec<Target>> = BTreeMap::new();
        for (engine, target) in engines.into_iter().zip(targets) {
            by_engine.entry(engine).or_default().push(target);
        }
        let mut by_size = Vec::from_iter(by_engine);
        by_size.sort_by_key(|(_, files)| files.iter().map(|it| it.hunks.len()).sum::<usize>());
        let mut groups = Vec::new();
        for (engine, files) in by_size.into_iter().rev() {
            let reason = match engine {
                None => "Probes run only Python, JavaScript and TypeScript.",
                _ if files.iter().all(|it| it.old_path.is_none()) => account::IS_NEW,
                _ if groups.len() == MOST_GROUPS => "The change spans too many projects.",
                Some(engine) => {
                    groups.insert(0, Group { engine, files });
                    continue;
                }
            };
            left_out.extend(files.iter().map(|it| account::whole_file(&it.path, reason)));
        }
        Self { groups }
    }

    pub fn give_up(&self, probes: &mut Probes, reason: &str) {
        self.groups.iter().for_each(|group| account::give_up(probes, group, reason));
    }
}

impl Group {
    pub(super) fn paths(&self, side: Side) -> Vec<String> {
        let on_side = |it: &Target| match side {
            Side::Old => it.old_path.clone(),
            Side::New => (!it.deleted).then(|| it.path.clone()),
        };
        self.files.iter().filter_map(on_side).collect()
    }

    pub(super) fn hunk(&self, id: usize) -> Option<(&Target, &Hunk)> {
        self.files.iter().find_map(|file| Some((file, file.hunks.iter().find(|it| it.id == id)?)))
    }

    pub(super) fn job(&self, request: &Request<'_>, ran: &[Ran<'_>]) -> Job {
        let is_test =
            |path: &&str| self.engine.reads(path) && FileClass::of(path) == FileClass::Test;
        let changed = request.scope.change.files.iter().map(|it| &it.stat);
        let changed = changed.filter(|it| it.status != FileStatus::Deleted).map(|it| &*it.path);
        let mut near: Vec<(&str, u32)> = Vec::new();
        let paths: Vec<&str> = self.files.iter().map(|file| file.path.as_str()).collect();
        let dependents =
            request.map.iter().flat_map(|map| map.dependents_of_any(&paths, ANY_DEPTH));
        near.extend(dependents.map(|dependent| (dependent.path, dependent.depth)));
        for file in &self.files {
            let visitors = request.files[file.index].reached_by.iter();
            near.extend(visitors.map(|test| (test.as_str(), ANY_DEPTH)));
        }
        near.sort_by_key(|(_, depth)| *depth);
        // A test may load the code by a way that no import shows.
        let others = ran.iter().filter(|it| !it.plan.visits_app());
        let others = others.flat_map(|it| &it.first.cases).map(|(key, _)| key.id.file.as_str());
        let others = others.filter(|it| self.engine.reads(it));
        let mut seen = BTreeSet::new();
        let tests = near.iter().map(|it| it.0).filter(is_test).chain(others);
        Job {
            files: self.files.iter().map(Target::for_engine).collect(),
            moves: self.moves(request),
            tests: tests
                .filter(|it| seen.insert(*it))
                .take(MOST_TESTS)
                .map(str::to_owned)
                .collect(),
            changed_tests: changed.filter(is_test).map(str::to_owned).collect(),
            suggestions: Vec::new(),
        }
    }

    fn moves(&self, request: &Request<'_>) -> Vec<MovedFile> {
        let stats = request.scope.change.files.iter().map(|file| &file.stat);
        stats
            .filter(|stat| stat.status == FileStatus::Renamed && self.engine.reads(&stat.path))
            .map(|stat| MovedFile {
                old_path: stat.base_path().to_owned(),
                path: stat.path.clone(),
            })
            .collect()
    }
}

impl Target {
    fn for_engine(&self) -> ProbedFile {
        let hunk = |hunk: &Hunk| {
            let on = |side| hunk.lines.iter().filter(|it| it.0 == side).map(|it| it.1).collect();
            let (new_lines, old_lines) = (on(Side::New), on(Side::Old));
            ProbedHunk { id: hunk.id, new_lines, old_lines, line: hunk.line }
        };
        ProbedFile {
            path: self.path.clone(),
            old_path: self.old_path.clone(),
            deleted: self.deleted,
            hunks: self.hunks.iter().map(hunk).collect(),
        }
    }

    pub fn citations<'t>(&'t self, hunk: &'t Hunk) -> impl Iterator<Item = Citation> + 't {
        hunk.lines.iter().map(|&(side, line)| Citation { path: self.path.clone(), line, side })
    }
}

fn hunks_of(
    file: &FileChange,
    facts: &ChangedFile,
    ids: &mut impl Iterator<Item = usize>,
) -> Vec<Hunk> {
    let mut hunks = Vec::new();
    for diff in &file.hunks {
        let mut next_line = diff.new_start.max(1);
        for run in diff.lines.chunk_by(|a, b| a.changed().is_some() == b.changed().is_some()) {
            let is_code = |line: &&DiffLine| {
                let is_comment = |place| facts.comment_lines.contains(&place);
                !line.text.trim().is_empty() && line.changed().is_some_and(|it| !is_comment(it))
            };
            let text = |side| -> String {
                let own = run.iter().filter(is_code).filter(|it| it.number(side).is_some());
                own.flat_map(|it| it.text.split_whitespace()).collect()
            };
            let code: Vec<_> = run.iter().filter(is_code).filter_map(DiffLine::changed).collect();
            let edited = code.iter().filter(|it| facts.edited_lines.contains(it));
            let (old, new) = (text(Side::Old), text(Side::New));
            // Code that only moved may now run in another order.
            if edited.clone().next().is_some() || old != new {
                let cited = edited.chain(&code).find(|it| it.0 == Side::New);
                let line = cited.map_or(next_line, |it| it.1);
                let lines = run.iter().filter_map(DiffLine::changed).collect();
                hunks.extend(ids.next().map(|id| Hunk { id, lines, line, code: old + &new }));
            }
            next_line = run.iter().rev().find_map(|it| it.new).map_or(next_line, |it| it + 1);
        }
    }
    hunks
}
