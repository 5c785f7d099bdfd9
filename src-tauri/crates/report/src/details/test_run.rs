//! The parts of Details that say what ran, and what it showed.

use localdost_domain::{
    FileCoverage, Outcome, Review, SuiteRun, TestCounts, TestResult, words::count,
};

use super::{Part, code, few, prose};
use crate::{
    headline::{self, TESTS_DID_NOT_RUN},
    skips::{self, Reasons},
};

pub fn tested(review: &Review) -> Option<Part> {
    let [counts, outside] = TestCounts::apart(&review.tests);
    let TestCounts { passed, failed, flaky, .. } = counts;
    let noun = if review.files_not_selected() > 0 { "selected test" } else { "test" };
    let ran = match (counts.ran(), &review.tests_not_run) {
        (0, _) if review.tests_state.is_under_way() => "No test has a result yet.".to_owned(),
        (0, Some(reason)) => format!("{TESTS_DID_NOT_RUN}. {}", prose(reason)),
        (0, None) => format!("{TESTS_DID_NOT_RUN}."),
        (ran, _) => {
            let flaky = if flaky > 0 { format!(", {flaky} flaky") } else { String::new() };
            format!("Ran {}: {passed} passed, {failed} failed{flaky}.", count(ran, noun))
        }
    };
    let total = [Some(ran), skips::of_own(review)].into_iter().flatten().collect::<Vec<_>>();
    let outside_line = headline::of_tests_repo(review, outside).map(|line| prose(&line));
    let total = (outside.ran() == 0 || counts.ran() > 0).then(|| total.join(" "));
    let total = total.or_else(|| skips::of_own(review));
    let any_ran = counts.ran() + outside.ran() > 0;
    let sandbox = review.sandbox.as_deref().filter(|_| any_ran).map(|name| match name {
        "no sandbox" => "The tests ran with no sandbox, as you allowed.".to_owned(),
        name => format!("The tests ran in a sandbox ({}).", prose(name)),
    });
    let not_run = review.tests_not_run.as_deref().filter(|_| counts.ran() > 0);
    let not_run = not_run.map(|reason| format!("localdost ran none itself. {}", prose(reason)));
    let lines =
        total.into_iter().chain(outside_line).chain(not_run).chain(super::ci::lines(review));
    let suites = review.suites.iter().map(|it| suite(it, review.tests_not_run.as_ref()));
    Part::list("What I tested", lines.chain(suites).chain(sandbox), |line| line)
}

fn suite(suite: &SuiteRun, already_said: Option<&String>) -> String {
    const MOST_FILES: usize = 10;
    let (name, files) = (code(&suite.name), suite.selected.len());
    let head = match (&suite.not_run, &suite.whole_because) {
        (Some(reason), _) if Some(reason) == already_said => format!("{name} did not run."),
        (Some(reason), _) => format!("{name} did not run. {}", prose(reason)),
        (None, Some(reason)) => format!("{name}, whole. {}", prose(reason)),
        (None, None) => {
            let left_out = suite.files_not_selected;
            format!("{name}, {}, and {left_out} left out.", count(files, "selected file"))
        }
    };
    let remarks = suite.left_out.iter().chain(&suite.notes).take(MOST_FILES).map(|it| prose(it));
    let selected = suite.selected.iter().take(MOST_FILES);
    let selected = selected.map(|it| format!("{}: {}", code(&it.file), prose(&it.reason)));
    let rest = (files > MOST_FILES).then(|| format!("And {} more.", files - MOST_FILES));
    remarks.chain(selected).chain(rest).fold(head, |entry, line| entry + "\n  - " + &line)
}

pub fn failures(review: &Review) -> Option<Part> {
    let flaky = review.tests.iter().filter(|test| test.outcome == Outcome::Flaky);
    Part::list("Failed and flaky tests", headline::failures(&review.tests).chain(flaky), failure)
}

fn failure(test: &TestResult) -> String {
    let outcome = if test.outcome == Outcome::Flaky { "Flaky" } else { "Failed" };
    let repo = test.tests_repo.as_ref().map(|it| format!(" of {}", code(it))).unwrap_or_default();
    let head = format!("{outcome}: {}{repo}.", name(&test.title, &test.file));
    let Some(failure) = &test.failure else { return head };
    let error = failure.message.lines().next().filter(|_| failure.bug_id.is_none());
    let error = error.map(|line| format!(" {}", code(line))).unwrap_or_default();
    format!(
        "{head} {} {}{error}",
        crate::sections::how_often(failure.attempts),
        prose(&failure.verdict)
    )
}

pub fn missing(review: &Review) -> Option<Part> {
    Part::list("Tests that no longer run", review.missing_tests(), |test| {
        format!("{}. {}", name(&test.title, &test.file), skips::why_missing(test.cause))
    })
}

pub fn skipped(review: &Review) -> Option<Part> {
    let reasons = Reasons::of(review);
    Part::list("Skipped tests", skips::skipped(review), |test| {
        let own = test.skip.as_ref().filter(|skip| !skip.reason.is_empty());
        let reason = own.map_or(reasons.of_test(test)[0].to_owned(), |skip| code(&skip.reason));
        format!("{}: {reason}.", name(&test.title, &test.file))
    })
}

fn name(title: &str, file: &str) -> String {
    let place = if file.is_empty() { String::new() } else { format!(" in {}", code(file)) };
    format!("\"{}\"{place}", prose(title))
}

pub fn suggestions(review: &Review) -> Option<Part> {
    Part::list("Suggestions", &review.suggestions, |suggestion| prose(suggestion))
}

pub fn coverage(review: &Review) -> Option<Part> {
    let mut files: Vec<&FileCoverage> = review.coverage.iter().collect();
    files.retain(|it| !it.known || it.covered.len() + it.uncovered.len() > 0);
    files.sort_by_key(|file| (file.uncovered.is_empty(), file.known));
    Part::list("Coverage of changed lines", files, |file| {
        let (path, ran) = (code(&file.path), file.covered.len());
        let share = format!("{ran} of {} ran", count(ran + file.uncovered.len(), "line"));
        match file.uncovered.as_slice() {
            _ if !file.known => format!("{path}: unknown, as no coverage report names it."),
            [] => format!("{path}: {share}."),
            missed => format!("{path}: {share}. Not run: {}.", few(missed, u32::to_string)),
        }
    })
}
