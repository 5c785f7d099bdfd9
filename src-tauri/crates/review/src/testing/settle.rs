//! What ran replaces what was guessed.

use std::cmp::Reverse;

use localdost_domain::{
    AreaSource, CheckResult, Citation, FileCoverage, GapReason, Kind, Outcome, Review, Risk,
    RiskLevel, Severity, Side, TestGap, TestResult, words::count,
};
use localdost_proof::Evidence;
use localdost_report::ste;

/// In a longer run of changed lines, two findings may well be about different things.
const MOST_LINES_OF_ONE_EDIT: usize = 8;
const MOST_GAPS_IN_A_FILE: usize = 5;
/// Lines that cannot run may lie between two uncovered ones.
const WIDEST_GAP_IN_A_RUN: u32 = 3;

pub(crate) fn settle(review: &mut Review, evidence: Evidence) {
    review.tests_state = evidence.tests_state;
    review.tests = evidence.tests;
    review.tests_not_run = evidence.not_run;
    review.suites = evidence.suites;
    review.sandbox = evidence.sandbox;
    review.bugs = evidence.bugs;
    review.behavior_changes = evidence.behavior_changes;
    review.probes = evidence.probes;
    review.suggestions = evidence.suggestions;
    review.coverage = evidence.coverage;
    review.artifacts = evidence.artifacts;
    review.incomplete.extend(evidence.incomplete);

    fold_risks_into_bugs(review);
    for check in review.checks.iter_mut().filter(|check| check.result.is_none()) {
        let test = check.existing_test.as_ref();
        check.result = test.and_then(|it| result_of(&review.tests, &it.file, it.title.as_deref()));
    }
    let is_whole = !review.some_tests_did_not_run() && review.missing_tests().next().is_none();
    for test in &mut review.tests_at_risk {
        // The rest of a file's tests may be among those that did not run.
        let result = result_of(&review.tests, &test.file, test.title.as_deref());
        test.result = result.filter(|it| !it.passed || is_whole || test.title.is_some());
        test.needs_update &= test.result.as_ref().is_none_or(|result| !result.passed);
    }
    apply_coverage(review);
    review.test_gaps.splice(..0, evidence.gaps);
    review.notes.extend(evidence.notes);
    review.summary.text = ste::summary(None, &review.areas);
}

/// A risk that a line could break, and a run that shows what it now does, belong side by side.
pub(crate) fn show_with_risks(review: &mut Review) {
    for change in review.behavior_changes.iter_mut().filter(|it| it.shown && !it.by_reading) {
        let own = Citation { path: change.path.clone(), line: change.line, side: Side::New };
        let is_small = change.citations.len() <= MOST_LINES_OF_ONE_EDIT;
        let shown = || review.risks.iter().filter(|risk| risk.shown);
        let is_near = |risk: &&Risk| {
            is_small && risk.citations.iter().any(|it| change.citations.contains(it))
        };
        let risk =
            shown().find(|risk| risk.citations.contains(&own)).or_else(|| shown().find(is_near));
        change.risk_id = risk.map(|risk| risk.id.clone());
    }
}

/// One root cause is reported once: a guess about a line that a test proves broken is that bug.
/// A leaked secret or a hole on that line is another matter, and would outlast the mend.
fn fold_risks_into_bugs(review: &mut Review) {
    let mut folded = Vec::new();
    for risk in review.risks.iter_mut().filter(|risk| risk.shown) {
        let is_proven = |line| review.bugs.iter().any(|bug| bug.citations.contains(line));
        // A model cites the line to mend first, and a rule each line that it matched.
        let own = if risk.by_model { &risk.citations[..1] } else { &risk.citations };
        let is_reproduced = review.bugs.iter().any(|bug| bug.id == risk.id);
        if is_reproduced || (risk.kind != Kind::Security && own.iter().all(is_proven)) {
            risk.shown = false;
            risk.hidden_reason = Some("A failed test shows a bug on this line".to_owned());
            folded.push(risk.id.clone());
        }
    }
    review.risks.sort_by_key(|risk| !risk.shown);
    let all_folded = |ids: &[String]| !ids.is_empty() && ids.iter().all(|id| folded.contains(id));
    review.questions.retain(|question| !all_folded(&question.risk_ids));
    for check in review.checks.iter_mut().filter(|check| all_folded(&check.risk_ids)) {
        let note = "An automated test already fails because of this line.".to_owned();
        check.result = Some(CheckResult { passed: false, note });
    }
    for area in &mut review.areas {
        for bug in review.bugs.iter().filter(|bug| bug.areas.contains(&area.name)) {
            let level =
                if bug.severity >= Severity::High { RiskLevel::High } else { RiskLevel::Medium };
            area.risk = area.risk.max(level);
            // A test that its code breaks does reach it.
            area.untested &= bug.citations.is_empty();
        }
    }
    review.areas.sort_by_key(|area| (area.source == AreaSource::PathGroup, Reverse(area.risk)));
}

/// `None` when no such test ran to a clear result: a skipped or a flaky one settles nothing.
fn result_of(tests: &[TestResult], file: &str, title: Option<&str>) -> Option<CheckResult> {
    let is_named = |test: &&TestResult| {
        // A framework may add a test's parameters to its name.
        let rest = |title: &str| {
            test.title.strip_prefix(title).is_some_and(|it| it.is_empty() || it.starts_with('['))
        };
        test.tests_repo.is_none() && test.file == file && title.is_none_or(rest)
    };
    let with = |outcome| tests.iter().filter(is_named).filter(|it| it.outcome == outcome).count();
    match [Outcome::Failed, Outcome::Flaky, Outcome::Passed].map(with) {
        [failed @ (1..), ..] => Some(CheckResult {
            passed: false,
            note: format!("{} failed.", count(failed, "automated test")),
        }),
        [0, 0, passed @ (1..)] => Some(CheckResult {
            passed: true,
            note: format!("{} passed.", count(passed, "automated test")),
        }),
        _ => None,
    }
}

fn apply_coverage(review: &mut Review) {
    for file in review.coverage.iter().filter(|file| file.known) {
        let Some(changed) = review.files.iter().find(|it| it.stat.path == file.path) else {
            continue;
        };
        let has_no_test = |gap: &TestGap| gap.path == file.path && gap.reason == GapReason::NoTest;
        if !file.covered.is_empty() {
            review.test_gaps.retain(|gap| !has_no_test(gap));
            let area = review.areas.iter_mut().filter(|area| area.name == changed.area);
            area.for_each(|area| area.untested = false);
        }
        if !review.test_gaps.iter().any(has_no_test) {
            review.test_gaps.extend(uncovered_runs(file, &changed.area));
        }
    }
}

fn uncovered_runs<'a>(file: &'a FileCoverage, area: &'a str) -> impl Iterator<Item = TestGap> + 'a {
    let is_one_run = |a: &u32, b: &u32| {
        b - a <= WIDEST_GAP_IN_A_RUN && !file.covered.iter().any(|it| a < it && it < b)
    };
    file.uncovered.chunk_by(is_one_run).take(MOST_GAPS_IN_A_FILE).map(|lines| TestGap {
        path: file.path.clone(),
        line: lines[0],
        reason: GapReason::Uncovered,
        area: area.to_owned(),
        detail: match lines {
            [first, .., last] => format!("No test that ran reached lines {first} to {last}."),
            _ => "No test that ran reached this line.".to_owned(),
        },
    })
}
