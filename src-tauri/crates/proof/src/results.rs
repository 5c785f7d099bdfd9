//! From each suite's record to the results, the bugs and the account that a review shows.

use std::collections::{BTreeMap, HashMap, HashSet};

use localdost_domain::{
    Blame, Outcome, SkipKind, SuiteRun, TestCounts, TestHistory, TestResult, TestsState,
    words::{count, some_of},
};
use localdost_runner::{Case, Fault, Stop, TestId};

use crate::{
    Evidence, Request,
    bench::Bench,
    bugs,
    cause::Cause,
    coverage,
    first_run::Ran,
    imported, missing, naming,
    observed::Key,
    select::Plan,
    unrun,
    verdict::{Ruling, Verdict},
};

pub(crate) fn add(bench: &Bench<'_>, runs: &[Ran<'_>], evidence: &mut Evidence) {
    let state = evidence.tests_state;
    let history = (bench.request.testing.flaky_before)();
    let mut results: Vec<(TestResult, Cause)> = Vec::new();
    for ran in runs {
        let cases = ran.first.cases.iter();
        let own: Vec<_> = cases.filter_map(|(key, case)| result(ran, key, case, state)).collect();
        evidence.suites.push(summary(ran, own.len(), state));
        results.extend(own);
    }
    for (test, _) in &mut results {
        add_history(test, &history);
    }
    let failed = results.iter_mut().filter(|(test, _)| test.failure.is_some());
    evidence.bugs =
        bugs::of_run(bench, failed.map(|(test, cause)| (test, cause.clone())).collect());
    evidence.tests = results.into_iter().map(|(test, _)| test).collect();
    evidence.sandbox = Some(bench.sandbox_name());
}

/// `None` for a test that has no result to show.
fn result(ran: &Ran<'_>, key: &Key, case: &Case, state: TestsState) -> Option<(TestResult, Cause)> {
    // A plain script may end with `process.exit(0)`. Where that cuts tests off, it has failed by now.
    if case.skip.as_ref().is_some_and(|skip| skip.kind == SkipKind::Exited) {
        return None;
    }
    let mut test = naming::result(key, case, ran.plan.source());
    test.on_base = ran.on_base.get(key).copied();
    match ran.rulings.get(key) {
        Some(Ruling::Failed(verdict)) => {
            apply(verdict, case, &mut test);
            Some((test, verdict.cause.clone()))
        }
        Some(Ruling::CouldNotRun(_) | Ruling::Interrupted) => None,
        // It may yet prove flaky, or a lack of this machine.
        None if test.outcome == Outcome::Failed && state != TestsState::Done => None,
        None => Some((test, Cause::new())),
    }
}

fn apply(verdict: &Verdict, case: &Case, test: &mut TestResult) {
    test.on_base = verdict.on_base;
    if verdict.blame == Blame::Flaky {
        test.outcome = Outcome::Flaky;
    }
    let Some(failure) = &mut test.failure else { return };
    failure.blame = verdict.blame;
    failure.attempts = verdict.attempts;
    failure.verdict.clone_from(&verdict.why);
    let fails_in_set_up = case.failure.as_ref().is_some_and(|raw| raw.fault == Fault::Setup);
    if verdict.blame == Blame::OldFailure && fails_in_set_up {
        failure.blame = Blame::TestFault;
        failure.verdict += " Its set-up fails before the test starts.";
    }
}

fn add_history(test: &mut TestResult, history: &HashMap<String, TestHistory>) {
    test.history = history.get(&test.id).copied();
    if let (Some(failure), Some(TestHistory { runs, flaky })) = (&mut test.failure, test.history) {
        let runs = count(runs as usize, "earlier run");
        failure.verdict += &format!(" It is a known flaky test: it was so in {flaky} of {runs}.");
    }
}

fn summary(ran: &Ran<'_>, results: usize, state: TestsState) -> SuiteRun {
    let mut left_out: Vec<String> = ran.not_installed.iter().chain(&ran.stopped).cloned().collect();
    left_out.extend(could_not_run(ran));
    if results > 0 && ran.stopped.is_some() {
        left_out.extend(files_with_no_result(ran));
    }
    left_out.extend(ran.left_out.iter().cloned());
    let unjudged = ran.unjudged().len();
    if state == TestsState::Stopped && unjudged > 0 {
        let tests = count(unjudged, "test");
        left_out.push(format!("{tests} failed once, and the run was stopped before a second try."));
    }
    let should_have_tests = !ran.plan.suite.only_lints() && state == TestsState::Done;
    if results == 0 && left_out.is_empty() && should_have_tests {
        left_out.push(format!("{} found no test to run.", ran.plan.name));
    }
    let notes = ran.notes.iter().cloned().chain(missing::note_on_renamed(ran));
    SuiteRun {
        not_run: (results == 0 && !left_out.is_empty()).then(|| left_out.remove(0)),
        left_out,
        notes: notes.collect(),
        missing: missing::tests(ran),
        ms: ran.first.took.as_millis() as f64,
        ..ran.plan.summary()
    }
}

/// One sentence for each reason.
fn could_not_run(ran: &Ran<'_>) -> Vec<String> {
    let mut by_reason: BTreeMap<&str, Vec<&TestId>> = BTreeMap::new();
    for (key, _) in ran.first.failures() {
        if let Some(Ruling::CouldNotRun(reason)) = ran.rulings.get(key) {
            by_reason.entry(reason).or_default().push(&key.id);
        }
    }
    let sentence = |(reason, tests): (&str, Vec<&TestId>)| {
        let first = tests[0];
        let is_a_command = first.file.is_empty() || first.file.ends_with("package.json");
        let subject = match () {
            () if first.suites.is_empty() && is_a_command => return reason.to_owned(),
            () if !first.title.is_empty() => format!("The test \"{}\"", first.title),
            () if !first.file.is_empty() => first.file.clone(),
            () => ran.plan.name.clone(),
        };
        match tests.len() - 1 {
            0 => format!("{subject} could not run: {reason}"),
            more => format!("{subject} and {more} more could not run: {reason}"),
        }
    };
    by_reason.into_iter().map(sentence).collect()
}

fn files_with_no_result(ran: &Ran<'_>) -> Option<String> {
    let with_results: HashSet<&String> =
        ran.first.cases.iter().map(|(key, _)| &key.id.file).collect();
    let files = ran.plan.files_to_run().iter().filter(|file| !with_results.contains(file));
    let files: Vec<&str> = files.map(String::as_str).collect();
    let number = count(files.len(), "test file");
    (!files.is_empty()).then(|| format!("No result came from {number}: {}.", some_of(&files)))
}

/// For when there is no test to run, or nothing to run it in.
pub(crate) fn none_ran(plans: &[Plan], stop: &Stop, evidence: &mut Evidence) {
    let Stop::NotRun(reason) = stop else {
        evidence.tests_state = TestsState::Stopped;
        return;
    };
    let not_run = Some(reason.clone());
    // A report's results must not hide that these have none.
    let summary = |plan: &Plan| SuiteRun { not_run: not_run.clone(), ..plan.summary() };
    evidence.suites.extend(plans.iter().map(summary));
    evidence.not_run = not_run;
}

/// Adds the reports made elsewhere and the tests that nothing ran, and says why no test ran.
pub(crate) fn close(request: &Request<'_>, mut evidence: Evidence) -> Evidence {
    imported::read(request, &mut evidence);
    let reports = std::mem::take(&mut evidence.reports);
    evidence.coverage = coverage::of_changed_lines(request, &reports);
    if evidence.tests_state == TestsState::Done {
        let unrun = unrun::suites(request, &evidence);
        evidence.suites.extend(unrun);
    }
    if TestCounts::of(&evidence.tests).ran() == 0 {
        evidence.not_run = evidence.not_run.take().or_else(|| why_none_ran(&evidence));
    } else if evidence.suites.iter().any(|suite| suite.not_run.is_none()) {
        evidence.not_run = None;
    }
    evidence
}

fn why_none_ran(evidence: &Evidence) -> Option<String> {
    if let Some(reason) = reasons(evidence).next() {
        return Some(reason.clone());
    }
    match evidence.tests_state {
        TestsState::Stopped => Some("The run was stopped before the first result.".to_owned()),
        TestsState::Done if evidence.tests.is_empty() => Some("The run found no test.".to_owned()),
        _ => None,
    }
}

fn reasons(evidence: &Evidence) -> impl Iterator<Item = &String> {
    evidence.suites.iter().flat_map(|suite| suite.not_run.iter().chain(&suite.left_out))
}

/// On a full disk, a test can fail in any way at all.
pub(crate) fn met_a_full_disk(request: &Request<'_>, evidence: &Evidence) -> bool {
    let went_wrong =
        reasons(evidence).next().is_some() || TestCounts::of(&evidence.tests).failed > 0;
    // What could not be written has been removed again, which may have left some room.
    let could_not_set_up =
        evidence.not_run.as_ref().is_some_and(|reason| reason.contains("No space left on device"));
    could_not_set_up || (went_wrong && localdost_runner::is_disk_full(request.testing.data_dir))
}
