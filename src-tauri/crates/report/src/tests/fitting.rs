use localdost_domain::*;
use proptest::{collection::vec, prelude::*, sample::select};

use super::{assert_readable, awkward_text, failed_checks, report, samples::*, visible};
use crate::{COMMENT_MARKER, safe_html};

#[test]
fn items_past_the_word_limit_are_counted_and_listed_in_details() {
    let checks = (0..20).map(|at| check(&format!("check-{at}"), &[])).collect();
    let comment = report(&Review { checks, ..quiet() }).comment;
    assert_readable(&comment);
    let shown = comment.matches("- [ ] ").count();
    assert_eq!(shown, 7);
    assert!(comment.contains("20 things need a person to try."));
    assert!(visible(&comment).contains("13 more are in Details."));
    assert!(comment.contains("`check-19`"));
}

#[test]
fn a_long_item_keeps_its_start_its_first_step_and_its_expected_result() {
    let steps = (1..=9).map(|at| format!("Do the thing with the number {at}.")).collect();
    let comment = report(&Review { checks: vec![Check { steps, ..check("c", &[]) }], ..quiet() });
    assert_readable(&comment.comment);
    let shown = visible(&comment.comment);
    for kept in ["Start at the", "number 1.", "More steps: see Details.", "right to the cent."] {
        assert!(shown.contains(kept), "{shown}");
    }
    assert!(!shown.contains("number 9.") && comment.comment.contains("number 9."));
}

#[test]
fn a_sentence_that_is_too_long_to_show_moves_to_details_whole() {
    let long = |opening: &str| format!("{opening} {}until the end.", "and then more ".repeat(45));
    let mut review = worded(&["Pay for the cart.".to_owned()]);
    review.checks[0].steps = vec![long("Open the cart")];
    review.checks[0].expected = Some(long("The total is right"));
    review.bugs[0].actual = long("The total is wrong");
    review.questions[0].text = long("Is it meant");
    let comment = report(&review).comment;
    assert_readable(&comment);

    let shown = visible(&comment);
    assert!(!shown.contains("and then more"), "{shown}");
    for pointer in ["steps: see Details.", "Expected: see Details.", "happened: see Details."] {
        assert!(shown.contains(pointer), "{shown}");
    }
    for opening in ["Open the cart", "The total is right", "The total is wrong", "Is it meant"] {
        assert!(comment.contains(&long(opening)), "{opening}");
    }
}

#[test]
fn a_risk_with_no_steps_comes_before_general_ideas() {
    let review = Review { risks: vec![risk("r")], checks: vec![check("c", &[])], ..quiet() };
    let comment = report(&review).comment;
    assert!(
        comment.find("localdost:risk r ").unwrap() < comment.find("localdost:check c ").unwrap()
    );
}

#[test]
fn at_the_size_limit_the_last_parts_go_and_the_worst_findings_stay() {
    let long = "Pay 🎉 ``` now. ".repeat(5000);
    let mut review = worded(&[long]);
    review.risks =
        (0..500).map(|at| Risk { id: format!("r{at}"), ..review.risks[0].clone() }).collect();
    review.bugs = vec![review.bugs[0].clone(); 50];
    review.checks = vec![review.checks[0].clone(); 50];
    review.behavior_changes = vec![review.behavior_changes[0].clone(); 50];
    let Report { comment, check, .. } = report(&review);
    for text in [&comment, &check.summary, &check.text] {
        assert!(text.len() < 65_000, "{}", text.len());
    }
    assert!(comment.starts_with(COMMENT_MARKER) && comment.contains("- [ ] "));
    assert!(comment.contains("(`r0`)") && comment.contains("more in the stored run."));
    assert!(!comment.contains("#### This run"));
    let html = safe_html(&comment);
    assert!(html.ends_with("This run. The stored run has them.</p>\n</details>\n"), "{html}");
    assert_eq!(check.annotations.len(), 200);
    assert!(check.summary.ends_with("Only the 200 worst of 501 findings mark a line."));
}

/// Wordy text with all that the checks object to.
fn careless_prose() -> impl Strategy<Value = String> {
    const WORDS: &str = "the cart total open check is was saved shown. coverage Coverage, verifier \
        7c6d5e4 src/cart.ts cartTotal refactor approve hold order merge page. (now) \"Pay\" a user";
    let words: Vec<&str> = WORDS.split(' ').chain(["It is safe to merge."]).collect();
    vec(select(words), 1..40).prop_map(|words| format!("Words {}", words.join(" ")))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn any_wording_passes_all_eight_checks(
        texts in vec(careless_prose(), 1..12),
        copies in 1..6_usize,
    ) {
        let mut review = worded(&texts);
        review.bugs = vec![review.bugs.clone(); copies].concat();
        review.areas = vec![review.areas.clone(); copies].concat();
        let comment = report(&review).comment;
        prop_assert_eq!(failed_checks(&comment), [""; 0], "{}", visible(&comment));
        // A value of a behavior change may be clipped around its difference. A sentence may not.
        let is_value = |line: &&str| line.contains("- Before: ") || line.contains("- Now: ");
        let mut sentences = visible(&comment).lines().filter(|line| !is_value(line));
        prop_assert_eq!(sentences.find(|line| line.contains('…')), None);
    }

    #[test]
    fn no_text_adds_markup_to_a_comment(texts in vec(awkward_text(), 1..12)) {
        let comment = report(&worded(&texts)).comment;
        let html = safe_html(&comment);
        let boxes = html.matches("<input").count();
        prop_assert_eq!(comment.matches("<!-- localdost:").count(), boxes + 2, "{}", comment);
        for (tag, times) in [("<a", 0), ("<b>", 0), ("<del", 0), ("<em", 0), ("<td", 9), ("<h3", 7)] {
            prop_assert_eq!(html.matches(tag).count(), times, "{}\n{}", tag, comment);
        }
        prop_assert!(html.contains("<h4>This run</h4>") && html.ends_with("</ul>\n</details>\n"));
    }
}
