//! A model's risk keeps its identity from push to push.

use super::*;

fn second_push(risks: &[Value], verdict: &'static str, diff: &str) -> (Review, Review) {
    let first = Script::finding(&[risk(json!({}))]).review(SHOP);
    let mut script = Script::new(&[found(risks)], verdict);
    script.setup.earlier = Some(first.clone());
    (first, script.review(&[(TOTAL, diff)]))
}

#[test]
fn a_moved_and_reworded_risk_keeps_its_id_and_its_tick() {
    let moved = format!("{}{}", "+// A note.\n".repeat(5), SHOP[0].1);
    let reworded = risk(json!({
        "citations": [place(9), place(8)],
        "title": "Shoppers pay too little",
        "kind": "other",
        "howToTry": how_to_try("Try any coupon"),
    }));
    let (first, second) = second_push(&[reworded], "confirmed", &moved);
    assert_eq!(by_model(&second).len(), 1);
    assert_eq!(
        (&first.risks[0].id, &first.checks[0].id),
        (&second.risks[0].id, &second.checks[0].id)
    );
}

#[test]
fn an_edit_that_leaves_the_risk_keeps_its_id() {
    let (first, second) =
        second_push(&[risk(json!({}))], "confirmed", &SHOP[0].1.replace("2 *", "3 *"));
    assert_eq!(first.bugs[0].id, second.bugs[0].id);
}

#[test]
fn a_forgotten_risk_goes_to_the_verifier_while_its_line_is_there() {
    let (first, second) = second_push(&[], "confirmed", SHOP[0].1);
    assert_eq!((&first.bugs, &first.checks), (&second.bugs, &second.checks));
    let faint = risk(json!({ "title": "A name is unclear", "confidence": 0.1 }));
    assert_eq!(second_push(&[faint], "confirmed", SHOP[0].1).1.bugs, first.bugs);
    assert_eq!(second_push(&[], "refuted", SHOP[0].1).1.shown_risks().count(), 0);
    assert!(
        by_model(&second_push(&[], "confirmed", &SHOP[0].1.replace("2 *", "1 *")).1).is_empty()
    );
}
