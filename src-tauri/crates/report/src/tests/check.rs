use localdost_domain::*;

use super::{report, samples::*};

#[test]
fn titles_give_the_result_in_under_60_characters() {
    let title = |review: Review| report(&review).check.title;
    let passed = |review| Review {
        conclusion: Conclusion::Success,
        tests: tests(Outcome::Passed, 2),
        tests_not_run: None,
        ..review
    };
    assert_eq!(title(failing()), "1 test failed: discount applied at checkout");
    assert_eq!(title(passed(usual())), "Passed. 2 things to try by hand");
    assert_eq!(title(passed(quiet())), "Passed");
    assert_eq!(title(quiet()), "Tests did not run");
    assert_eq!(title(empty()), "Nothing to review");
    assert_eq!(title(Review { incomplete: vec!["Cut.".into()], ..quiet() }), "Review incomplete");
    assert_eq!(title(worded(&["é".repeat(200)])), "1 test failed");
}

#[test]
fn the_body_cuts_each_list_and_leaves_details_to_the_text() {
    let check =
        report(&Review { questions: vec![failing().questions; 7].concat(), ..failing() }).check;
    insta::assert_snapshot!(check.summary);
    assert!(check.text.starts_with("### Details for developers\n\n#### Bugs"));
    assert!(report(&usual()).check.summary.starts_with(
        "Users may see changes in Checkout and Search, and this check does not block merging."
    ));
}

#[test]
fn annotations_mark_lines_on_the_head_side() {
    let lines = |review: &Review| -> Vec<u32> {
        report(review).check.annotations.iter().map(|annotation| annotation.line).collect()
    };
    let mut review = usual();
    assert_eq!(lines(&review), [12, 30]);
    review.risks[0].citations[0].side = Side::Old;
    review.risks[0].citations[0].line = 10;
    assert_eq!(lines(&review), [12, 30]);
    review.files[1].stat.status = FileStatus::Deleted;
    assert_eq!(lines(&review), [30]);
}
