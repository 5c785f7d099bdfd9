//! Failures with one cause are one bug.

use std::collections::{BTreeSet, HashMap};

use localdost_domain::{
    BaseOutcome, Blame, Bug, Evidence, Outcome, Severity, TestFailure, TestResult, steady_id,
    words::{count, told_apart},
};

use crate::{
    bench::Bench,
    cause::{self, Cause},
};

const MOST_NAMED_TESTS: usize = 10;
/// In characters. More would not show in a comment.
const LONGEST_VALUE: usize = 80;

type Judged<'t> = (&'t mut TestResult, Cause);

pub(crate) fn of_run(bench: &Bench<'_>, judged: Vec<Judged<'_>>) -> Vec<Bug> {
    let located = |mut group: Vec<Judged<'_>>| {
        let cause = group[0].1.clone();
        let trace = group[0].0.failure.as_ref().map(|it| it.output.clone()).unwrap_or_default();
        let citations = cause::citations(bench, &cause, &trace);
        let pieces = || cause.iter().map(|at| &bench.edits.pieces[*at]);
        let mut bug = bug(&group)?;
        if let Some(first) = citations.first() {
            let mut code: Vec<&str> = pieces().map(|piece| piece.code.as_str()).collect();
            code.sort_unstable();
            bug.id = steady_id("bug", &[&first.path, &code.concat()]);
            let lines = bench.edits.lines_in_words(&cause);
            bug.steps.push(format!("Undo the edit at {lines}, and the test passes."));
            bug.cause = Some(lines);
            bug.functions = functions(bench, &cause);
        }
        let mut areas: Vec<&String> =
            pieces().map(|piece| &bench.request.files[piece.file].area).collect();
        if areas.is_empty() {
            areas.extend(bench.request.reached_by(&group[0].0.file).map(|file| &file.area));
            areas.extend(bench.request.changed_submodules().map(|(_, file)| &file.area));
        }
        for area in areas {
            bug.areas.extend((!bug.areas.contains(area)).then(|| area.clone()));
        }
        link(&mut group, &bug);
        Some(Bug { citations, ..bug })
    };
    grouped(judged).into_iter().filter_map(located).collect()
}

/// The functions that hold these pieces, such as `Cart.total`.
fn functions(bench: &Bench<'_>, cause: &[usize]) -> Vec<String> {
    let mut names = BTreeSet::new();
    for &at in cause {
        let facts = bench.request.map.and_then(|map| map.facts(bench.edits.path(at)));
        // A part of the cause could be mistaken for another cause.
        let Some(facts) = facts else { return Vec::new() };
        let lines = bench.edits.pieces[at].new_lines();
        for symbol in lines.filter_map(|line| facts.symbol_at(line)) {
            names.insert(match &symbol.container {
                Some(container) => format!("{container}.{}", symbol.name),
                None => symbol.name.clone(),
            });
        }
    }
    Vec::from_iter(names)
}

/// For results made elsewhere, where nothing can be undone.
pub(crate) fn of_report<'t>(tests: impl Iterator<Item = &'t mut TestResult>) -> Vec<Bug> {
    let linked = |mut group: Vec<Judged<'_>>| bug(&group).inspect(|bug| link(&mut group, bug));
    grouped(tests.map(|test| (test, Cause::new())).collect())
        .into_iter()
        .filter_map(linked)
        .collect()
}

/// By the pieces that cause them, or where those are not known, by their message.
fn grouped(judged: Vec<Judged<'_>>) -> Vec<Vec<Judged<'_>>> {
    let mut groups: Vec<Vec<Judged<'_>>> = Vec::new();
    let mut places = HashMap::new();
    for (test, cause) in judged {
        let Some(failure) = test.failure.as_ref().filter(|_| test.outcome == Outcome::Failed)
        else {
            continue;
        };
        if matches!(failure.blame, Blame::Regression | Blame::NewTest | Blame::Unknown) {
            let mut pieces = cause.clone();
            pieces.sort_unstable();
            let message = cause.is_empty().then(|| (test.file.clone(), failure.message.clone()));
            let at = *places.entry((pieces, message)).or_insert(groups.len());
            groups.resize_with(groups.len().max(at + 1), Vec::new);
            groups[at].push((test, cause));
        }
    }
    // The clearest leads: one that passed before, and has values.
    for group in &mut groups {
        group.sort_by_key(|(test, _)| {
            (
                test.on_base != Some(BaseOutcome::Passed),
                test.failure.as_ref().is_none_or(|it| it.expected.is_none()),
            )
        });
    }
    groups
}

fn bug(group: &[Judged<'_>]) -> Option<Bug> {
    let test = &*group.first()?.0;
    let failure = test.failure.as_ref()?;
    let name = &test.label;
    let (expected, actual) = values(failure);
    let place = if test.file.is_empty() { String::new() } else { format!(" of {}", test.file) };
    let mut steps = vec![format!("Run the test \"{}\"{place} ({}).", test.title, test.source)];
    let others = group[1..].iter().take(MOST_NAMED_TESTS).map(|it| format!("\"{}\"", it.0.title));
    let others = others.collect::<Vec<_>>().join(", ");
    steps.extend((group.len() > 1).then(|| format!("See the same failure in {others}.")));
    Some(Bug {
        id: steady_id("bug", &[&test.id]),
        title: match group.len() - 1 {
            0 => format!("The test \"{name}\" fails"),
            more => format!("The test \"{name}\" and {} fail", count(more, "other")),
        },
        severity: if failure.blame == Blame::Regression {
            Severity::High
        } else {
            Severity::Medium
        },
        areas: Vec::new(),
        expected,
        actual,
        steps,
        evidence: Evidence::Test,
        report: None,
        reproducer: None,
        filed: None,
        output: if failure.output.contains(&failure.message) {
            failure.output.clone()
        } else {
            format!("{}\n{}", failure.message, failure.output)
        },
        attempts: Some(failure.attempts),
        citations: Vec::new(),
        cause: None,
        functions: Vec::new(),
    })
}

/// The assertion's two values. Without them, what is known: the test should pass, and its error.
pub(crate) fn values(failure: &TestFailure) -> (String, String) {
    match (&failure.expected, &failure.actual) {
        (Some(expected), Some(actual)) if expected != actual => {
            told_apart(expected, actual, LONGEST_VALUE)
        }
        _ => {
            let error = failure.message.lines().find(|line| !line.trim().is_empty());
            ("The test passes.".to_owned(), error.unwrap_or("The test fails.").trim().to_owned())
        }
    }
}

fn link(group: &mut [Judged<'_>], bug: &Bug) {
    for failure in group.iter_mut().filter_map(|(test, _)| test.failure.as_mut()) {
        failure.bug_id = Some(bug.id.clone());
    }
}
