//! The merge, the options and the conclusion.

use localdost_domain::{Conclusion, Outcome, RiskStatus, Severity, TestResult};

use super::*;

const DOUBLED: (&str, &str) =
    ("src/cart/due.js", " export function due() {\n-  return price * 1;\n+  return price * 2;\n }");

#[test]
fn repeats_of_a_kind_fold_within_an_area_only() {
    let review = review(&[
        DOUBLED,
        ("src/cart/tax.js", "+const tax = price / 5;"),
        ("src/gifts/a.js", "+const fee = price / 9;"),
    ]);
    let risks: Vec<_> =
        review.shown_risks().map(|it| (it.area.as_str(), it.citations.len())).collect();
    assert_eq!(risks, [("Cart", 3), ("Gifts", 1)]);
    assert_eq!(review.checks.len(), 1, "the same steps are one item");
    assert_eq!(review.checks[0].title, "Check the amounts in Cart and Gifts");
}

#[test]
fn risks_on_one_line_are_one_risk() {
    let review = review(&[("src/a.js", "-if (price < 50) charge();\n+if (price <= 50) charge();")]);
    assert_eq!(shown(&review), ["lens:qa-money"]);
    assert!(
        review.risks.iter().any(|risk| risk.source == "signal:flipped_condition" && !risk.shown)
    );
}

#[test]
fn a_disabled_test_folds_into_the_risk_that_it_covers() {
    let skipped = |path| (path, "-it('is due', () => {});\n+it.skip('is due', () => {});");
    let related = review(&[DOUBLED, skipped("test/due.test.js")]);
    assert_eq!(shown(&related), ["lens:qa-money"]);
    assert!(related.risks[0].citations.iter().any(|cited| cited.path == "test/due.test.js"));
    assert_eq!(shown(&review(&[DOUBLED, skipped("test/mail.test.js")])).len(), 2);
}

#[test]
fn a_risk_keeps_its_id_when_its_line_moves_or_is_formatted() {
    let moved = (
        DOUBLED.0,
        "+setUp();\n+\n export function due() {\n-  return price * 1;\n+  return price*2\n }",
    );
    let (first, second) = (review(&[DOUBLED]), review(&[moved]));
    assert_eq!(
        (&first.risks[0].id, &first.checks[0].id),
        (&second.risks[0].id, &second.checks[0].id)
    );
    let other = review(&[(DOUBLED.0, &DOUBLED.1.replace("* 2", "* 3"))]);
    assert_ne!(first.risks[0].id, other.risks[0].id);
}

#[test]
fn options_hide_risks_and_say_why() {
    let with = |options| Setup { options, ..Default::default() }.review(&[DOUBLED]);
    let unsure = with(ReviewOptions { min_confidence: 0.9, ..Default::default() });
    assert_eq!(
        unsure.risks[0].hidden_reason.as_deref(),
        Some("Confidence is below the floor of 0.9")
    );
    let mild = with(ReviewOptions { show_from: Severity::High, ..Default::default() });
    assert_eq!(mild.risks[0].hidden_reason.as_deref(), Some("Severity is below high"));
    assert_eq!(mild.areas[0].risk, localdost_domain::RiskLevel::Medium);
    let off = with(ReviewOptions { enabled: false, ..Default::default() });
    assert!(off.risks.is_empty() && off.checks[0].is_task());
}

#[test]
fn only_evidence_fails_a_check_and_only_tests_pass_it() {
    let options = ReviewOptions { block_on: Some(Severity::Low), ..Default::default() };
    let guessed = Setup { options, ..Default::default() }.review(&[DOUBLED]);
    let concluded = |edit: &dyn Fn(&mut Review)| {
        let mut review = guessed.clone();
        edit(&mut review);
        crate::conclusion::conclude(&mut review);
        review.conclusion
    };
    let test = |outcome| TestResult { outcome, ..TestResult::default() };
    assert_eq!(guessed.conclusion, Conclusion::Neutral);
    assert_eq!(concluded(&|it| it.risks[0].status = RiskStatus::Confirmed), Conclusion::Failure);
    assert_eq!(concluded(&|it| it.tests = vec![test(Outcome::Failed)]), Conclusion::Failure);
    assert_eq!(concluded(&|it| it.tests = vec![test(Outcome::Skipped)]), Conclusion::Neutral);
    assert_eq!(concluded(&|it| it.tests = vec![test(Outcome::Passed)]), Conclusion::Success);
    let incomplete = |it: &mut Review| {
        (it.tests, it.incomplete) = (vec![test(Outcome::Passed)], vec!["x".into()])
    };
    assert_eq!(concluded(&incomplete), Conclusion::Neutral);
}

#[test]
fn a_saved_patch_gets_the_same_risk_as_its_clone() {
    let patch = format!("--- a/{0}\n+++ b/{0}\n@@ -1,3 +1,3 @@\n{1}\n", DOUBLED.0, DOUBLED.1);
    let patched =
        Setup::default().review_scope(&localdost_repo::from_patch("x", patch.as_bytes()).unwrap());
    assert_eq!(patched.risks, review(&[DOUBLED]).risks);
    assert!(patched.test_gaps.is_empty(), "a patch does not show the repo's tests");
}
