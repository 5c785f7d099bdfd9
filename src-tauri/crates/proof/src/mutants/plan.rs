//! Which faults to try, and with which tests.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use localdost_codemap::{Mutation, mutations, restorations};
use localdost_domain::{DiffLine, FileChange, FileClass, Side, Snapshot, words::parts};
use localdost_runner::Status;

use crate::{
    Evidence, Request,
    first_run::Ran,
    observed::{Choice, Key},
};

const MOST_MUTANTS: usize = 60;

pub(crate) struct Mutant {
    /// Its file's index in the change.
    pub(super) file: usize,
    pub(super) path: String,
    /// The file as the head has it.
    pub(super) source: Arc<str>,
    pub(super) mutation: Mutation,
    pub(super) function: Option<String>,
    /// Coverage shows that the line ran.
    pub(super) is_covered: bool,
    /// The tests named for its function, which notice most faults at little cost.
    pub(super) nearest: Option<Trial>,
    /// For each suite, the passing tests whose files reach its file.
    pub(super) reaching: Vec<Trial>,
}

pub(super) struct Trial {
    pub plan: usize,
    pub choice: Choice,
    pub tests: Vec<Key>,
}

/// The most telling first, and one in each function before a second in any.
pub(crate) fn of(request: &Request<'_>, ran: &[Ran<'_>], evidence: &Evidence) -> Vec<Mutant> {
    let Some(sides) = request.scope.base.as_deref().zip(request.scope.head.as_deref()) else {
        return Vec::new();
    };
    let files = request.scope.change.files.iter().enumerate();
    let product = files.filter(|(_, file)| FileClass::of(&file.stat.path).is_product_code());
    let in_file = |(index, _)| of_file(index, sides, request, ran, evidence).unwrap_or_default();
    let mut all: Vec<Mutant> = product.flat_map(in_file).collect();
    all.sort_by_key(|it| Reverse(it.mutation.weight));
    let mut uses: HashMap<(usize, Option<String>), usize> = HashMap::new();
    all.sort_by_cached_key(|it| {
        *uses.entry((it.file, it.function.clone())).and_modify(|it| *it += 1).or_default()
    });
    all.truncate(MOST_MUTANTS);
    all
}

fn of_file(
    index: usize,
    (base, head): (&dyn Snapshot, &dyn Snapshot),
    request: &Request<'_>,
    ran: &[Ran<'_>],
    evidence: &Evidence,
) -> Option<Vec<Mutant>> {
    let (change, known) = (&request.scope.change.files[index], &request.files[index]);
    let path = &change.stat.path;
    let coverage = evidence.coverage.iter().find(|it| it.path == *path && it.known);
    let has_bug = evidence.bugs.iter().flat_map(|it| &it.citations).any(|it| it.path == *path);
    let dependents = request.dependents_of(&[path]);
    let reaches = |key: &Key| {
        let file = &key.id.file;
        file.is_empty()
            || file == path
            || known.reached_by.contains(file)
            || dependents.contains(file.as_str())
    };
    let is_run = coverage.is_some_and(|it| !it.covered.is_empty());
    // Where it ran and no import shows how, any test may be the one.
    let is_known = !passing(ran, &reaches).is_empty();
    let reaches = |key: &Key| reaches(key) || (is_run && !is_known);
    if has_bug || passing(ran, &reaches).is_empty() {
        return None;
    }
    let source: Arc<str> = String::from_utf8(head.unmasked(path)?).ok()?.into();
    let facts = localdost_codemap::parse(path, &source);
    let is_uncovered = |line: &u32| coverage.is_some_and(|it| it.uncovered.contains(line));
    let lines = known.code_lines.iter().copied();
    let lines = lines.filter(|line| !is_uncovered(line) && !facts.in_test_range(*line)).collect();
    let mut found = put_back(change, base, &source);
    found.extend(mutations(path, &source, &lines));
    let mut seen = BTreeSet::new();
    found.retain(|it| seen.insert(it.line));
    found.sort_by_key(|it| Reverse(it.weight));
    let mutant = |mutation: Mutation| {
        let function = facts.symbol_at(mutation.line).map(|it| it.name.clone());
        let reaching = passing(ran, &reaches);
        let is_named =
            |key: &Key| reaches(key) && function.as_deref().is_some_and(|it| names(key, it));
        let is_fewer =
            |it: &Trial| it.tests.len() * 2 < reaching.iter().map(|it| it.tests.len()).sum();
        let nearest = passing(ran, &is_named).into_iter().next().filter(is_fewer);
        Mutant {
            file: index,
            path: path.clone(),
            source: source.clone(),
            is_covered: coverage.is_some_and(|it| it.covered.contains(&mutation.line))
                && mutation.weight < u8::MAX,
            nearest: nearest
                .map(|it| Trial { choice: Choice::narrowest(&it.tests, &it.choice), ..it }),
            reaching,
            function,
            mutation,
        }
    };
    Some(found.into_iter().take(MOST_MUTANTS).map(mutant).collect())
}

/// Browser tests are too slow for this, and may not test this checkout at all.
fn passing(ran: &[Ran<'_>], is_wanted: &dyn Fn(&Key) -> bool) -> Vec<Trial> {
    let trial = |ran: &Ran<'_>| {
        let passed = ran.first.cases.iter().filter(|it| it.1.status == Status::Passed);
        let tests: Vec<Key> = passed.map(|it| &it.0).filter(|it| is_wanted(it)).cloned().collect();
        let files: BTreeSet<String> = tests.iter().map(|key| key.id.file.clone()).collect();
        let choice = match files.contains("") || ran.plan.suite.test_files().is_empty() {
            true => ran.choice(),
            false => Choice::Files(files.into_iter().collect()),
        };
        (!tests.is_empty()).then_some(Trial { plan: ran.index, choice, tests })
    };
    ran.iter()
        .filter(|it| !it.plan.visits_app() && it.stopped.is_none())
        .filter_map(trial)
        .collect()
}

fn names(test: &Key, function: &str) -> bool {
    let bare = |text: &str| parts(text).collect::<String>().to_lowercase();
    let name = bare(function);
    name.len() > 2
        && test.id.suites.iter().chain([&test.id.title]).any(|it| bare(it).contains(&name))
}

fn put_back(change: &FileChange, base: &dyn Snapshot, source: &str) -> Vec<Mutation> {
    let old = base.unmasked(change.stat.base_path()).and_then(|it| String::from_utf8(it).ok());
    let Some(old) = old else { return Vec::new() };
    let mut found = Vec::new();
    for hunk in &change.hunks {
        let mut next = hunk.new_start.max(1);
        for run in hunk.lines.chunk_by(|a, b| a.changed().is_some() == b.changed().is_some()) {
            let removed =
                run.iter().filter(|it| it.text.contains("if")).filter_map(DiffLine::changed);
            if removed.into_iter().any(|(side, _)| side == Side::Old) {
                let removed =
                    run.iter().filter(|it| it.new.is_none()).filter_map(|it| it.old).collect();
                found.extend(restorations(&change.stat.path, [&old, source], &removed, next));
            }
            next = run.iter().rev().find_map(|it| it.new).map_or(next, |it| it + 1);
        }
    }
    found
}
