//! Tests that a model writes. The runs decide what they prove.

use std::fs;

use serde_json::{Value, json};

use crate::{mutants::with_budget, tested::*, world::*};

/// The cart's `double` breaks, which its one test does not see. The model writes these in turn.
fn review(world: &World, bodies: &[&str], message: &str) -> Value {
    let repo = world.cart(&[("adds", "assert.equal(cart.add(2, 3), 5)")], &[]);
    repo.edit_cart(message, &[("a * 2;", "a * 3; // bug: Doubling gives too much")]);
    let sources: Vec<String> =
        bodies.iter().map(|it| cart_tests(&[("localdost doubles", it)])).collect();
    world.write("reviewer.mjs.tests", json!(sources).to_string());
    with_budget(world, "cart", &["--model", &world.stub_reviewer()], 0)
}

const PROOF: &str = "assert.equal(cart.double(2), 4)";

#[test]
fn a_repaired_test_that_tells_the_sides_apart_makes_the_risk_a_bug() {
    let world = World::with_probes();
    let review = review(
        &world,
        &["await import('nowhere')", "assert.equal(cart.double(2), 5)", PROOF],
        "Tidy",
    );
    let [bug] = list(&review["bugs"]) else { panic!("{:#}", review["risks"]) };
    let found = json!([bug["evidence"], bug["expected"], bug["actual"], bug["attempts"]]);
    assert_eq!(found, json!(["reproducer", "4", "6", { "failed": 3, "total": 3 }]));
    assert_eq!(bug["reproducer"]["command"], json!(["node", "--test", "test/localdost1.test.js"]));
    assert_has(text(&bug["reproducer"]["source"]), PROOF);
    assert_has(text(&review["comment"]), "1 bug found by running the code");
    assert!(list(&review["risks"]).iter().all(|risk| risk["shown"] == false));
    assert!(list(&review["behaviorChanges"]).iter().all(|change| change["shown"] == false));
    let sent = fs::read_to_string(world.path("reviewer.mjs.log")).unwrap();
    assert_has(&sent, "It does not run on the old code. It did not get to its check.");
    assert_has(&sent, "It fails on the old code too.");
}

#[test]
fn a_test_that_passes_on_both_sides_lowers_the_risk_and_probes_get_an_opinion() {
    let review = review(&World::with_probes(), &["assert.equal(cart.double(0), 0)"], "Tidy");
    let risk = &review["risks"][0];
    assert_eq!(
        json!([risk["status"], risk["confidence"], review["bugs"]]),
        json!(["uncertain", 0.68, []])
    );
    assert_has(text(&review["behaviorChanges"][0]["opinion"]), "not intended");
    let inputs = list(&review["steps"]).iter().find(|it| it["name"] == "Inputs by the model");
    assert_eq!(inputs.unwrap()["detail"], "1 input");
}

#[test]
fn a_result_that_the_description_asks_for_is_a_behavior_change_and_no_bug() {
    let review = review(&World::with_probes(), &[PROOF], "Triple it on purpose");
    let change = &review["behaviorChanges"][0];
    assert_eq!(json!([review["bugs"], change["before"], change["after"]]), json!([[], "4", "6"]));
    assert_has(text(&change["reproducer"]["source"]), PROOF);
}
