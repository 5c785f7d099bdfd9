//! The two lines that open every report: the result and the counts.

use localdost_domain::{
    BaseOutcome, Conclusion, Content, Evidence, Headline, Outcome, Review, TestCounts, TestResult,
    words::{count, list},
};

use crate::{
    escape::one_line,
    ste,
    wording::{agree, among, with_full_stop, words},
};

pub const TESTS_DID_NOT_RUN: &str = "Tests did not run";

pub fn of(review: &Review, tasks: usize) -> Headline {
    let line = |sentences: Vec<Option<String>>| {
        sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    let failed = review.conclusion == Conclusion::Failure;
    let tasks = (tasks > 0 && !failed).then(|| {
        format!("{} {} a person to try.", count(tasks, "thing"), agree(tasks, "needs", "need"))
    });
    let result = vec![
        Some(verdict(review).to_owned()),
        failed_tests(&review.tests),
        bugs(review, Evidence::Reproducer, "running the code"),
        bugs(review, Evidence::Reading, "reading the code"),
        blocking_risks(review),
        files_read(review),
        tasks,
    ];
    let tests = TestCounts::of(&review.tests);
    let counts = vec![test_counts(review, tests), skipped(tests), untested(review)];
    Headline { result: line(result), counts: line(counts) }
}

fn verdict(review: &Review) -> &'static str {
    let failed = review.conclusion == Conclusion::Failure;
    match (failed, review.incomplete.is_empty()) {
        (true, true) => "The check failed.",
        (true, false) => "The check failed, and the review is incomplete.",
        (false, false) => "The review is incomplete. Nothing found so far blocks this PR.",
        _ if !review.summary.nothing_to_review => "Nothing blocks this PR.",
        _ if review.files.is_empty() => {
            "Nothing to review: the change is empty. Nothing blocks this PR."
        }
        _ => "Nothing to review: only lock files or build output changed. Nothing blocks this PR.",
    }
}

pub fn failures(tests: &[TestResult]) -> impl Iterator<Item = &TestResult> {
    tests.iter().filter(|test| test.outcome == Outcome::Failed)
}

fn failed_tests(tests: &[TestResult]) -> Option<String> {
    let failed = failures(tests).count();
    let old = failures(tests).filter(|test| test.on_base == Some(BaseOutcome::Failed)).count();
    let fail = agree(old, "fails", "fail");
    let blame = match old {
        0 => String::new(),
        _ if old == failed => {
            format!(" {} {fail} without this change too.", agree(old, "It", "They"))
        }
        _ => format!(" {old} of them {fail} without this change too."),
    };
    (failed > 0).then(|| format!("{} failed.{blame}", count(failed, "test")))
}

fn bugs(review: &Review, evidence: Evidence, how: &str) -> Option<String> {
    let found = review.bugs.iter().filter(|bug| bug.evidence == evidence).count();
    (found > 0).then(|| format!("{} found by {how}.", count(found, "bug")))
}

fn blocking_risks(review: &Review) -> Option<String> {
    let blocking = review.risks.iter().filter(|risk| risk.blocking).count();
    (blocking > 0).then(|| format!("The review confirmed {}.", count(blocking, "blocking risk")))
}

fn files_read(review: &Review) -> Option<String> {
    let is_unread = |content| matches!(content, Content::TooLarge | Content::Missing);
    let unread = review.files.iter().filter(|file| is_unread(file.stat.content)).count();
    let total = review.files.len();
    let read = format!("localdost read {} of {}", total - unread, count(total, "file"));
    (!review.incomplete.is_empty()).then(|| match unread {
        0 => format!("{read}."),
        _ => format!("{read} and could not read {unread}."),
    })
}

fn test_counts(review: &Review, counts: TestCounts) -> Option<String> {
    let ran = count(counts.ran(), "automated test");
    Some(match counts {
        _ if counts.ran() == 0 && counts.skipped > 0 => return None,
        _ if counts.ran() == 0 => not_run(review.tests_not_run.as_deref()),
        TestCounts { passed: 1, failed: 0, flaky: 0, .. } => {
            let named = what_passed(&review.tests).map(|what| format!("{ran} passed ({what})."));
            named.filter(|named| ste::is_plain(named)).unwrap_or_else(|| format!("{ran} passed."))
        }
        TestCounts { failed: 0, flaky: 0, .. } => format!("{ran} ran and passed."),
        TestCounts { passed, failed, flaky: 0, .. } => {
            format!("{ran} ran: {passed} passed, {failed} failed.")
        }
        TestCounts { passed, failed, flaky, .. } => {
            format!("{ran} ran: {passed} passed, {failed} failed, {flaky} flaky.")
        }
    })
}

/// The reason shows when it is in plain words. Details always has it.
fn not_run(reason: Option<&str>) -> String {
    let reason = reason.map(|reason| with_full_stop(&one_line(reason)));
    match reason.filter(|reason| ste::is_plain(reason)) {
        Some(reason) if reason.starts_with(TESTS_DID_NOT_RUN) => reason,
        Some(reason) => format!("{TESTS_DID_NOT_RUN}. {reason}"),
        None => format!("{TESTS_DID_NOT_RUN}."),
    }
}

fn what_passed(tests: &[TestResult]) -> Option<String> {
    const TOOL_WORDS: &[&str] = &["smoke", "spec", "e2e", "test", "fixture", "mock", "snapshot"];
    let title = one_line(&tests.iter().find(|test| test.outcome == Outcome::Passed)?.title);
    (!title.is_empty() && !words(&title).any(|word| among(word, TOOL_WORDS))).then_some(title)
}

pub fn skipped(counts: TestCounts) -> Option<String> {
    let subject = match (counts.ran(), counts.skipped) {
        (_, 0) => return None,
        (0, 1) => "The only automated test".to_owned(),
        (0, skipped) => format!("All {skipped} automated tests"),
        (_, skipped) => skipped.to_string(),
    };
    let rest = agree(counts.skipped, "was skipped (it does", "were skipped (they do");
    Some(format!("{subject} {rest} not apply to this project)."))
}

fn untested(review: &Review) -> Option<String> {
    let untested = || review.areas.iter().filter(|area| area.untested);
    let total = untested().count();
    let names: Vec<String> =
        untested().filter_map(|area| ste::plain_name(&area.name)).take(3).collect();
    let sentence = |named: usize| {
        let mut names = names[..named].to_vec();
        if total > named {
            names
                .push(count(total - named, if named == 0 { "changed area" } else { "other area" }));
        }
        format!("No automated test covers {} yet.", list(&names))
    };
    (0..=names.len()).rev().map(sentence).find(|sentence| total > 0 && ste::is_plain(sentence))
}
