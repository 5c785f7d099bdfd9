//! A run that hangs, crashes or never starts is the change's failure only if the base's ends.

use serde_json::json;

use crate::{tested::*, world::*};

const TO_THE_END: &str = "the tests run to their end";
const SOON: [&str; 2] = ["--test-timeout", "12"];

#[test]
fn a_hang_that_the_change_brings_is_a_regression() {
    let world = World::new();
    let hang = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
    world.cart(&[ADDS], &[]).edit_cart("Wait", &[("a + b", hang)]);
    let review = world.tested(&SOON, 1);
    assert_eq!(verdict(&review, TO_THE_END), ["failed", "passed", "regression"]);
    assert_has(text(&review["bugs"][0]["actual"]), "did not end in 12 seconds");
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 2);
}

#[test]
fn a_hang_is_pinned_on_its_test_where_the_framework_names_it() {
    let world = World::new();
    let tests = "import unittest\nimport cart\n\nclass Cart(unittest.TestCase):\n    \
        def test_waits(self):\n        cart.wait()\n";
    let cart = "import time\n\ndef wait():\n    time.sleep(0)\n";
    let repo = world.repo("cart", &[("cart.py", cart), ("test_cart.py", tests)]);
    repo.commit("Wait", &[("cart.py", &cart.replace("(0)", "(999)"))]);
    let review = world.tested(&SOON, 1);
    assert_eq!(verdict(&review, "test_waits"), ["failed", "passed", "regression"]);
    assert_eq!(each(&review["tests"], "title"), ["test_waits"]);
}

#[test]
fn a_suite_that_is_too_slow_on_both_sides_blames_nothing() {
    let world = World::new();
    let slow = ("waits", "await new Promise((done) => setTimeout(done, 999000))");
    world.cart(&[slow], &[]).edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&["--test-timeout", "3"], 0);
    assert_eq!(json!([review["conclusion"], review["bugs"]]), json!(["neutral", []]));
    assert_has(text(&review["comment"]), "raise the timeout");
}

#[test]
fn a_change_that_breaks_the_set_up_command_is_to_blame() {
    let world = World::new();
    let block = (".localdost/review.yml", "tests:\n  setup: node --check src/cart.js\n");
    let repo = world.cart(&[ADDS], &[block]);
    repo.edit_cart("Break", &[("a * 2", "a *"), HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, TO_THE_END), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 6);

    repo.commit("Lock", &[("package-lock.json", "{}")]);
    assert_eq!(verdict(&world.tested(&[], 1), TO_THE_END), ["failed", "passed", "regression"]);
}

#[test]
fn a_change_that_breaks_the_test_scripts_build_is_a_regression() {
    let world = World::new();
    let manifest = PACKAGE.1.replace("node --test", "node src/cart.js && node --test");
    world
        .cart(&[ADDS], &[(PACKAGE.0, &manifest)])
        .edit_cart("Break", &[("a * 2", "a *"), HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "package.json loads"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 6);
}
