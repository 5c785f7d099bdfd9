//! The evidence of a review that ran on another machine. It arrives masked, and nothing else about
//! it is known: each id is made again, and each place must lie in the change as we read it.

use std::collections::{BTreeSet, HashMap, HashSet};

use localdost_domain::{
    BehaviorChange, Bug, Citation, DiffLine, Evidence as Basis, FileCoverage, Outcome, ProbeState,
    Probes, RanElsewhere, Side, TestFailure, TestResult, TestsState, file_name, steady_id,
    words::count,
};
use localdost_runner::TestId;

use crate::{Evidence, Request, naming, observed::Keys};

pub fn adopt(request: &Request<'_>, ran: &RanElsewhere) -> Evidence {
    let change = Change::of(request);
    let (mut tests, test_ids) = tests(request, ran);
    let mut suites = ran.suites.clone();
    let selected = suites.iter_mut().flat_map(|suite| &mut suite.selected);
    selected.for_each(|test| test.file = inside_repo(&test.file));
    let (bug_ids, bugs): (Vec<_>, Vec<_>) = bugs(&change, ran, &mut tests).into_iter().unzip();
    let bug_ids = bug_ids.into_iter().zip(bugs.iter().map(|bug| bug.id.clone())).collect();
    let reproduced = ran.bugs.iter().filter(|bug| bug.evidence == Basis::Reproducer).count();
    let not_taken = (reproduced > 0).then(|| {
        let bugs = count(reproduced, "bug");
        format!("A model's tests showed {bugs} there. Such tests are not adopted, so read that run's report.")
    });
    Evidence {
        // Nothing here goes on with tests that were under way.
        tests_state: if ran.tests_state.is_under_way() {
            TestsState::Stopped
        } else {
            ran.tests_state
        },
        bugs,
        probes: probes(&change, ran.probes.clone()),
        tests,
        suites,
        not_run: ran.tests_not_run.clone(),
        behavior_changes: behavior_changes(&change, ran, &test_ids, &bug_ids),
        suggestions: ran.suggestions.clone(),
        coverage: coverage(&change, ran),
        incomplete: ran.incomplete.iter().cloned().chain(not_taken).collect(),
        ..Evidence::default()
    }
}

/// Each changed file, by its path.
struct Change<'a>(HashMap<&'a str, File<'a>>);

struct File<'a> {
    area: &'a String,
    changed_lines: HashSet<(Side, u32)>,
}

impl<'a> Change<'a> {
    fn of(request: &Request<'a>) -> Self {
        let files = request.scope.change.files.iter().zip(request.files).map(|(file, known)| {
            let lines = file.hunks.iter().flat_map(|hunk| &hunk.lines);
            let changed_lines = lines.filter_map(DiffLine::changed).collect();
            (file.stat.path.as_str(), File { area: &known.area, changed_lines })
        });
        Self(files.collect())
    }

    fn among(&self, citations: &[Citation]) -> Vec<Citation> {
        citations.iter().filter(|it| self.has_line(&it.path, it.side, it.line)).cloned().collect()
    }

    fn has_line(&self, path: &str, side: Side, line: u32) -> bool {
        self.0.get(path).is_some_and(|file| file.changed_lines.contains(&(side, line)))
    }
}

fn inside_repo(path: &str) -> String {
    let leaves = path.starts_with('/') || path.split('/').any(|part| part == "..");
    (if leaves { file_name(path) } else { path }).to_owned()
}

/// With the new id for each id in the file.
fn tests<'r>(
    request: &Request<'_>,
    ran: &'r RanElsewhere,
) -> (Vec<TestResult>, HashMap<&'r str, String>) {
    let (mut keys, mut ids) = (HashMap::<_, Keys>::new(), HashMap::new());
    let history = (request.testing.flaky_before)();
    let test = |given: &'r TestResult| {
        let (file, tests_repo) = (inside_repo(&given.file), given.tests_repo.as_deref());
        let name =
            TestId { file: file.clone(), suites: given.suites.clone(), title: given.title.clone() };
        let key = keys.entry(tests_repo).or_default().next(&name);
        let id = naming::test_id(&key, naming::Source { name: &given.source, tests_repo });
        ids.insert(given.id.as_str(), id.clone());
        let failure = matches!(given.outcome, Outcome::Failed | Outcome::Flaky)
            .then(|| TestFailure { bug_id: None, ..given.failure.clone().unwrap_or_default() });
        TestResult { history: history.get(&id).copied(), id, file, failure, ..given.clone() }
    };
    (ran.tests.iter().map(test).collect(), ids)
}

/// Only those that a failed test shows. What a model read in the code is for our own review to say.
/// Each comes with its id in the file.
fn bugs<'r>(
    change: &Change<'_>,
    ran: &'r RanElsewhere,
    tests: &mut [TestResult],
) -> Vec<(&'r str, Bug)> {
    let mut failed: HashMap<&str, Vec<usize>> = HashMap::new();
    for (at, test) in ran.tests.iter().enumerate().filter(|(_, it)| it.outcome == Outcome::Failed) {
        if let Some(bug_id) = test.failure.as_ref().and_then(|it| it.bug_id.as_deref()) {
            failed.entry(bug_id).or_default().push(at);
        }
    }
    let bug = |given: &'r Bug| {
        let shown_by = failed.remove(given.id.as_str())?;
        let id = steady_id("bug", &[&tests[shown_by[0]].id]);
        for at in shown_by {
            tests[at].failure.iter_mut().for_each(|failure| failure.bug_id = Some(id.clone()));
        }
        let citations = change.among(&given.citations);
        let cited = citations.iter().map(|it| change.0[it.path.as_str()].area);
        let named = given.areas.iter().filter(|name| change.0.values().any(|it| it.area == *name));
        let areas = cited.chain(named).cloned().collect::<BTreeSet<_>>().into_iter().collect();
        // Each field is named, so that a new one is not believed unseen.
        let Bug { title, severity, expected, actual, steps, evidence, output, attempts, .. } =
            given.clone();
        Some((
            given.id.as_str(),
            Bug {
                id,
                cause: given.cause.clone().filter(|_| !citations.is_empty()),
                title,
                severity,
                areas,
                expected,
                actual,
                steps,
                evidence,
                output,
                attempts,
                citations,
                functions: Vec::new(),
                report: None,
                filed: None,
                reproducer: None,
            },
        ))
    };
    ran.bugs.iter().filter(|bug| bug.evidence == Basis::Test).filter_map(bug).collect()
}

/// A reproducer is a program and its command line, so it stays behind.
fn behavior_changes(
    change: &Change<'_>,
    ran: &RanElsewhere,
    test_ids: &HashMap<&str, String>,
    bug_ids: &HashMap<&str, String>,
) -> Vec<BehaviorChange> {
    let mut seen = BTreeSet::new();
    let own = |given: &BehaviorChange| {
        let test_id = given.test_id.as_deref().and_then(|id| test_ids.get(id)).cloned();
        let id = match &test_id {
            Some(test_id) => steady_id("change", &[test_id]),
            None => steady_id("change", &[&given.path, &given.input]),
        };
        let is_new = seen.insert(id.clone());
        let BehaviorChange { title, path, line, input, before, after, shown, .. } = given.clone();
        let bug_id = given.bug_id.as_deref().and_then(|id| bug_ids.get(id)).cloned();
        // The bug that stood for it has stayed behind.
        let shown = shown || given.bug_id.is_some() && bug_id.is_none();
        is_new.then(|| BehaviorChange {
            citations: change.among(&given.citations),
            cause: given.cause.as_deref().map(|cause| steady_id("cause", &[&path, cause])),
            id,
            title,
            path,
            line,
            input,
            before,
            after,
            shown,
            test_id,
            bug_id,
            ..BehaviorChange::default()
        })
    };
    let given = ran.behavior_changes.iter().filter(|it| !it.by_reading);
    given.filter(|it| change.0.contains_key(it.path.as_str())).filter_map(own).collect()
}

/// Nothing here goes on with probes that were under way.
fn probes(change: &Change<'_>, mut probes: Probes) -> Probes {
    probes.probed.retain(|it| change.0.contains_key(it.path.as_str()));
    probes.not_probed.retain(|it| change.0.contains_key(it.path.as_str()));
    if probes.state == ProbeState::Running {
        probes.state = ProbeState::Stopped;
    }
    probes
}

fn coverage(change: &Change<'_>, ran: &RanElsewhere) -> Vec<FileCoverage> {
    let mut seen = BTreeSet::new();
    let own = |given: &FileCoverage| {
        let added = |lines: &[u32]| {
            let is_added = |line: &u32| change.has_line(&given.path, Side::New, *line);
            lines.iter().copied().filter(is_added).collect::<BTreeSet<u32>>()
        };
        let covered = added(&given.covered);
        let uncovered = added(&given.uncovered).difference(&covered).copied().collect();
        FileCoverage { covered: covered.into_iter().collect(), uncovered, ..given.clone() }
    };
    let changed = ran.coverage.iter().filter(|it| change.0.contains_key(it.path.as_str()));
    changed.filter(|it| seen.insert(&it.path)).map(own).collect()
}
