use localdost_domain::{Outcome::*, *};

use super::{assert_readable, report, samples::*, visible};
use crate::{CheckAgain, Delivery, render};

fn first_line(review: &Review) -> String {
    let report = report(review);
    assert_readable(&report.comment);
    report.headline.result
}

fn counts(tests: &[Vec<TestResult>]) -> String {
    let report = report(&Review { tests: tests.concat(), tests_not_run: None, ..quiet() });
    assert_readable(&report.comment);
    report.headline.counts
}

#[test]
fn the_usual_comment() {
    let steps = [Step { name: "Scope".into(), ms: 3.21, detail: "3 files".into() }];
    let comment = render(&usual(), &steps, &Delivery::default()).comment;
    assert_readable(&comment);
    insta::assert_snapshot!(comment);
}

#[test]
fn a_comment_with_every_section() {
    let full_check_url = Some("https://qa.example/runs/k3f9".into());
    let delivery = Delivery { full_check_url, check_again: CheckAgain::Reply };
    let comment = render(&failing(), &[], &delivery).comment;
    assert_readable(&comment);
    insta::assert_snapshot!(comment);
}

#[test]
fn counts_never_pass_off_a_skip_as_a_run() {
    const SKIPPED: &str = "were skipped (they do not apply to this project).";
    assert_eq!(counts(&[]), "Tests did not run.");
    assert_eq!(counts(&[tests(Skipped, 53)]), format!("All 53 automated tests {SKIPPED}"));
    assert_eq!(
        counts(&[tests(Passed, 85), tests(Skipped, 53)]),
        format!("85 automated tests ran and passed. 53 {SKIPPED}")
    );
    assert_eq!(
        counts(&[tests(Passed, 2), tests(Flaky, 1)]),
        "3 automated tests ran: 2 passed, 0 failed, 1 flaky."
    );
}

#[test]
fn a_lone_test_is_named_only_in_plain_words() {
    let lone = |title: &str| {
        counts(&[vec![TestResult { title: title.into(), ..tests(Passed, 1).remove(0) }]])
    };
    assert_eq!(lone("the home page loads"), "1 automated test passed (the home page loads).");
    for title in ["smoke: home page", "test_home_page", "the page is loaded"] {
        assert_eq!(lone(title), "1 automated test passed.");
    }
}

#[test]
fn an_incomplete_review_says_so_first_and_names_files_only_in_details() {
    let mut review = Review { incomplete: vec!["src/big.ts is too large.".into()], ..quiet() };
    review.files[1].stat.content = Content::TooLarge;
    assert_eq!(
        first_line(&review),
        "The review is incomplete. Nothing found so far blocks this PR. \
         localdost read 2 of 3 files and could not read 1."
    );
    let comment = report(&review).comment;
    assert!(comment.contains("src/big.ts") && !visible(&comment).contains("src/big.ts"));
    review.conclusion = Conclusion::Failure;
    assert!(first_line(&review).starts_with("The check failed, and the review is incomplete."));
}

#[test]
fn nothing_to_review_is_a_result_of_its_own() {
    assert!(first_line(&empty()).starts_with("Nothing to review: the change is empty."));
    let lock_only = Review { files: vec![file("Cargo.lock", "Build and setup")], ..empty() };
    assert!(first_line(&lock_only).starts_with("Nothing to review: only lock files"));
}

#[test]
fn a_failure_names_its_cause() {
    let failed = Review { conclusion: Conclusion::Failure, ..quiet() };
    let old = TestResult { on_base: Some(BaseOutcome::Failed), ..tests(Failed, 1).remove(0) };
    assert_eq!(
        first_line(&Review { tests: vec![old], ..failed.clone() }),
        "The check failed. 1 test failed. It fails without this change too."
    );
    let mut read = Review { bugs: vec![bug("b", Evidence::Reading)], ..failed.clone() };
    read.options.block_on = Some(read.bugs[0].severity);
    assert_eq!(first_line(&read), "The check failed. 1 bug found by reading the code.");
    let blocking = Risk { blocking: true, status: RiskStatus::Confirmed, ..risk("r") };
    assert_eq!(
        first_line(&Review { risks: vec![blocking], ..failed }),
        "The check failed. The review confirmed 1 blocking risk."
    );
}

#[test]
fn one_area_needs_no_summary_and_empty_sections_stay_out() {
    let mut review = quiet();
    review.areas.truncate(1);
    let comment = report(&review).comment;
    assert!(!visible(&comment).contains("###") && !comment.contains("ticks"), "{comment}");
    assert!(comment.contains("#### Change summary"));
}

#[test]
fn the_footer_links_only_to_the_web() {
    let comment = |url: &str| {
        let delivery = Delivery { full_check_url: Some(url.into()), check_again: CheckAgain::Push };
        render(&quiet(), &[], &delivery).comment
    };
    assert!(comment("https://qa.example/a) b").contains("(https://qa.example/a%29%20b) · Push a"));
    assert!(!comment("javascript:alert(1)").contains("Open the full check"));
}
