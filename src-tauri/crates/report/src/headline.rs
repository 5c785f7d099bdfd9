//! The two lines that open every report: the result and the counts.

use localdost_domain::{
    BaseOutcome, Blame, Conclusion, Evidence, Headline, ModelPass, Outcome, Review, TestCounts,
    TestResult, TestsState,
    words::{count, list},
};

use crate::{
    escape::{self, one_line},
    probes, skips, ste,
    wording::{agree, among, sentences, with_full_stop, words},
};

pub const TESTS_DID_NOT_RUN: &str = "Tests did not run";

const STILL_RUNNING: &str = "This is a first report: the other tests still run.";
const MOCK_OUTPUT: &str = "This report holds mock output: no real model read the change.";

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
        crate::tester::summary(review),
        model_shortfall(review).or_else(|| files_read(review)),
        review.model.as_ref().filter(|it| it.is_mock).map(|_| MOCK_OUTPUT.to_owned()),
        tasks,
    ];
    let [own, outside] = TestCounts::apart(&review.tests);
    let outside_line = of_tests_repo(review, outside);
    let mut counts = match outside_line {
        Some(ref outside_line) if own == TestCounts::default() => vec![Some(outside_line.clone())],
        _ => vec![test_counts(review, own), skips::of_own(review)],
    };
    counts.extend([
        known_flaky(&review.tests),
        left_out(review, TestCounts::of(&review.tests)),
        missing(review),
        not_selected(review),
        (review.tests_state == TestsState::Running).then(|| STILL_RUNNING.to_owned()),
        untested(review, outside),
    ]);
    let second_line = outside_line.filter(|_| own != TestCounts::default());
    let counts: Vec<String> = [line(counts)]
        .into_iter()
        .chain(second_line)
        .chain(crate::ci::count_lines(&review.ci))
        .collect();
    Headline { result: line(result), counts: counts.join("\n"), probes: probes::summary(review) }
}

/// The counts and the probes as Markdown, with a paragraph for each line.
pub fn paragraphs(review: &Review, headline: &Headline) -> String {
    let probes = probes::concern_a_tester(review).then_some(headline.probes.as_str());
    headline.counts.lines().chain(probes).map(|line| escape::text(line) + "\n\n").collect()
}

fn verdict(review: &Review) -> &'static str {
    let failed = review.conclusion == Conclusion::Failure;
    match (failed, review.incomplete.is_empty()) {
        (true, true) => "The check failed.",
        (true, false) => "The check failed, and the review is incomplete.",
        (false, false) => "The review is incomplete. Nothing found so far blocks this PR.",
        _ if review.tests_state.is_under_way() => "The check has no result yet.",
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
    let with_blame = |blame| {
        let all = failures(tests).filter_map(|test| test.failure.as_ref());
        all.filter(|failure| failure.blame == blame).count()
    };
    let (faulty, lints) = (with_blame(Blame::TestFault), with_blame(Blame::Lint));
    let mut text = format!("{} failed.", count(failed, "test"));
    if old > 0 {
        let subject =
            if old == failed { agree(old, "It", "They") } else { &format!("{old} of them") };
        text += &format!(" {subject} {} without this change too.", agree(old, "fails", "fail"));
    }
    if faulty > 0 {
        let object = if faulty == failed {
            agree(faulty, "it", "them")
        } else {
            &format!("{faulty} of them")
        };
        text += &format!(" localdost reads {object} as a fault of the test, not a bug in this PR.");
    }
    if lints > 0 {
        let subject =
            if lints == failed { agree(lints, "It", "They") } else { &format!("{lints} of them") };
        let checks = agree(lints, "checks", "check");
        text += &format!(" {subject} {checks} a rule for the code, not what users see.");
    }
    (failed > 0).then_some(text)
}

fn bugs(review: &Review, evidence: Evidence, how: &str) -> Option<String> {
    let found = review.counted_bugs().filter(|bug| bug.evidence == evidence).count();
    (found > 0).then(|| format!("{} found by {how}.", count(found, "bug")))
}

fn blocking_risks(review: &Review) -> Option<String> {
    let blocking =
        review.risks.iter().filter(|it| it.blocking && review.bug_of(it).is_none()).count();
    (blocking > 0).then(|| format!("The review confirmed {}.", count(blocking, "blocking risk")))
}

fn model_shortfall(review: &Review) -> Option<String> {
    let pass = review.model.as_ref()?;
    let ModelPass { files_read, files_partly_read, files_unread, .. } = pass;
    let files = count(pass.file_count() as usize, "file");
    let counts = format!(
        "The model read {files_read} of {files} in full, {files_partly_read} in part and \
         {files_unread} not at all."
    );
    match (&pass.failure, pass.parts) {
        (Some(_), 0) => {
            Some(format!("The model review did not happen, so simple rules stood in. {counts}"))
        }
        _ if !pass.unread.is_empty() => Some(counts),
        (Some(_), _) => Some("The model could not check its own findings.".to_owned()),
        (None, _) => None,
    }
}

fn files_read(review: &Review) -> Option<String> {
    let unread = review.files.iter().filter(|file| file.stat.is_unread()).count();
    let total = review.files.len();
    let read = format!("localdost read {} of {}", total - unread, count(total, "file"));
    (!review.incomplete.is_empty()).then(|| match unread {
        0 => "Details says what is missing.".to_owned(),
        _ => format!("{read} and could not read {unread}."),
    })
}

fn test_counts(review: &Review, counts: TestCounts) -> Option<String> {
    let ran = count(counts.ran(), "automated test");
    Some(match counts {
        _ if counts.ran() == 0 && counts.skipped > 0 => return None,
        _ if counts.ran() == 0 && review.tests_state.is_under_way() => {
            "No test has a result yet.".to_owned()
        }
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

/// The reason's first sentence shows when it is in plain words. Details has all of it.
fn not_run(reason: Option<&str>) -> String {
    let reason = one_line(reason.unwrap_or_default());
    match sentences(&reason).next().map(with_full_stop) {
        Some(first) if ste::is_plain(&first) => format!("{TESTS_DID_NOT_RUN}. {first}"),
        Some(_) => format!("{TESTS_DID_NOT_RUN}. Details says why."),
        None => format!("{TESTS_DID_NOT_RUN}."),
    }
}

fn left_out(review: &Review, counts: TestCounts) -> Option<String> {
    let is_partial = counts.ran() + counts.skipped > 0 && review.some_tests_did_not_run();
    is_partial.then(|| "Some tests did not run. Details says why.".to_owned())
}

fn missing(review: &Review) -> Option<String> {
    let missing = review.missing_tests().count();
    let verb = agree(missing, "runs", "run");
    (missing > 0).then(|| {
        format!("{} that ran before this change no longer {verb}.", count(missing, "test"))
    })
}

fn not_selected(review: &Review) -> Option<String> {
    let left_out = review.files_not_selected();
    let selected = review.suites.iter().map(|suite| suite.selected.len()).sum::<usize>();
    // A suite that ran whole does not list its files.
    let has_total = review.suites.iter().all(|suite| suite.whole_because.is_none());
    let files = match has_total {
        true => format!("{left_out} of {}", count(left_out + selected, "test file")),
        false => count(left_out, "test file"),
    };
    (left_out > 0).then(|| format!("This quick run left out {files}."))
}

fn known_flaky(tests: &[TestResult]) -> Option<String> {
    let known = tests.iter().filter(|it| it.failure.is_some() && it.history.is_some()).count();
    (known > 0).then(|| {
        format!(
            "{} {} flaky in earlier runs too.",
            count(known, "test"),
            agree(known, "was", "were")
        )
    })
}

fn what_passed(tests: &[TestResult]) -> Option<String> {
    const TOOL_WORDS: &[&str] = &["smoke", "spec", "e2e", "test", "fixture", "mock", "snapshot"];
    let is_it = |test: &&TestResult| test.outcome == Outcome::Passed && test.tests_repo.is_none();
    let title = one_line(&tests.iter().find(is_it)?.title);
    (!title.is_empty() && !words(&title).any(|word| among(word, TOOL_WORDS))).then_some(title)
}

/// The line of a Tests repo. `None` when it has no result.
pub fn of_tests_repo(review: &Review, counts: TestCounts) -> Option<String> {
    let name = review.tests.iter().find_map(|test| test.tests_repo.as_deref())?;
    let name = ste::plain_name(name).filter(|it| !it.contains([':', '(', ')']));
    let name = name.as_deref().unwrap_or("the Tests repo");
    let more = [(counts.failed, "failed"), (counts.flaky, "flaky")].into_iter();
    let more: String =
        more.filter(|it| it.0 > 0).map(|(n, what)| format!(", {n} {what}")).collect();
    let ran = (counts.ran() > 0).then(|| {
        format!("Ran {} from {name}: {} passed{more}.", count(counts.ran(), "test"), counts.passed)
    });
    let skipped = skips::of_tests_repo(review, name);
    Some(ran.into_iter().chain(skipped).collect::<Vec<_>>().join(" "))
}

fn untested(review: &Review, outside: TestCounts) -> Option<String> {
    // Nothing shows which code a Tests repo reaches.
    let test = if outside.ran() > 0 { "test in this repo" } else { "automated test" };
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
        format!("No {test} covers {} yet.", list(&names))
    };
    (0..=names.len()).rev().map(sentence).find(|sentence| total > 0 && ste::is_plain(sentence))
}
