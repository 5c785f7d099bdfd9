//! The tests that reach the change run first and the rest after them, with a report on the way.

use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::{tested::*, world::*};

const NEVER_ENDS: &str = "await new Promise((done) => setTimeout(done, 999000))";

/// A test whose imports do not lead to the cart.
fn other_test(body: &str) -> [(&'static str, String); 2] {
    let test = cart_tests(&[("other", body)]).replace("cart.js", "user.js");
    [("src/user.js", "export const user = 1;\n".to_owned()), ("test/user.test.js", test)]
}

fn cart_and_other<'w>(world: &'w World, tests: &[(&str, &str)], body: &str) -> Repo<'w> {
    let other = other_test(body);
    world.cart(tests, &other.each_ref().map(|(path, text)| (*path, text.as_str())))
}

/// Gives the process, and the stored report once the other tests are under way.
fn start(world: &World, args: &[&str]) -> (Child, Value) {
    let mut command = world.localdost(args);
    let process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let report = || {
        let id = world.json(&["run", "list"])[0]["runId"].as_str()?.to_owned();
        let shown = world.run(&["run", "show", &id, "--format", "json"]);
        let report: Value = serde_json::from_str(&shown.stdout).ok()?;
        (report["testsState"] == "running").then_some(report)
    };
    assert!(comes_true(|| report().is_some()));
    (process, report().unwrap())
}

#[test]
fn a_test_that_no_import_leads_to_still_fails_the_check() {
    let world = World::new();
    let reads = "assert.match(fs.readFileSync('docs/mail.txt', 'utf8'), /Hello/)";
    let repo = cart_and_other(&world, &[ADDS], reads);
    repo.commit("Greet", &[("docs/mail.txt", "Hello\n")]);
    repo.git(&["branch", "-f", "main"]);
    repo.write("docs/mail.txt", "Hi\n");
    repo.edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(each(&review["suites"][0]["selected"], "file"), [CART_TEST]);
    assert_eq!(verdict(&review, "other"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["path"], "docs/mail.txt");
}

#[test]
fn the_order_of_the_repo_decides_and_not_ours() {
    let test = |name: &str, import: &str, body: &str| {
        format!(
            "import os, unittest, {import}\n\nclass T(unittest.TestCase):\n    def test_{name}(self):\n        {body}\n"
        )
    };
    let world = World::new();
    let repo = world.repo(
        "cart",
        &[
            ("cart.py", "TOTAL = 1\n"),
            ("user.py", "NAME = 1\n"),
            ("test_a.py", &test("signs_in", "user", "os.environ['WHO'] = 'Ann'")),
            ("test_b.py", &test("pays", "cart", "assert os.environ.get('WHO')")),
            ("test_c.py", &test("is_clean", "user", "assert 'DEBUG' not in os.environ")),
        ],
    );
    repo.commit("Harmless", &[("cart.py", "TOTAL = 2\n")]);
    assert_eq!(world.tested(&[], 0)["conclusion"], "success");

    repo.commit("Leak", &[("cart.py", "import os\nos.environ['DEBUG'] = '1'\n")]);
    assert_eq!(verdict(&world.tested(&[], 1), "test_is_clean"), ["failed", "passed", "regression"]);
}

#[test]
fn when_time_runs_out_the_report_keeps_what_ran_and_names_the_rest() {
    let world = World::new();
    cart_and_other(&world, &[ADDS], NEVER_ENDS).edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&["--test-timeout", "6"], 0);
    assert_eq!(
        json!([review["conclusion"], each(&review["tests"], "title")]),
        json!(["neutral", ["adds"]])
    );
    assert_has(&review["suites"][0]["leftOut"].to_string(), "1 test file: test/user.test.js");
}

#[test]
fn a_cancel_keeps_the_first_tests_and_is_no_pass() {
    let world = World::new();
    cart_and_other(&world, &[ADDS], NEVER_ENDS).edit_cart("Rename", &[HARMLESS]);
    let (process, first) = start(&world, &["review", "cart", "--format", "json"]);
    assert_eq!(first["conclusion"], "neutral");
    assert_has(text(&first["comment"]), "the other tests still run");
    world.run(&["run", "cancel", text(&first["runId"])]).exits(0);

    let output = process.wait_with_output().unwrap();
    let kept: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), text(&kept["testsState"])), (Some(3), "stopped"));
    assert_eq!(verdict(&kept, "adds"), ["passed", "-", "-"]);
}

#[test]
fn a_dot_drafts_a_first_failure_at_once_and_runs_again_after_a_crash() {
    let world = World::new();
    cart_and_other(&world, &[ADDS], NEVER_ENDS).edit_cart("Subtract", &[("a + b", "a - b")]);
    let (mut dot, first) = start(&world, &["dot", "add", "cart"]);
    assert_eq!(first["conclusion"], "failure");
    assert!(comes_true(|| !list(&world.json(&["inbox", "list"])).is_empty()));
    dot.kill().unwrap();
    dot.wait().unwrap();
    let kept = world.json(&["run", "show", text(&first["runId"])]);
    assert_eq!(
        json!([kept["testsState"], kept["bugs"][0]["id"]]),
        json!(["stopped", first["bugs"][0]["id"]])
    );

    let (mut dot, again) = start(&world, &["dot", "check", "cart"]);
    dot.kill().unwrap();
    dot.wait().unwrap();
    assert_ne!(again["runId"], first["runId"]);
    assert_eq!(list(&world.json(&["inbox", "list"])).len(), 1);
}

#[test]
fn a_dot_posts_no_passing_report_while_tests_still_run() {
    let world = World::new();
    cart_and_other(&world, &[ADDS], NEVER_ENDS).edit_cart("Rename", &[HARMLESS]);
    let (mut dot, first) = start(&world, &["dot", "add", "cart", "--post-report", "ask"]);
    let log = || world.run(&["run", "log", text(&first["runId"])]).stdout;
    assert!(comes_true(|| log().contains("The other tests")));
    let drafts = world.json(&["inbox", "list", "--all"]);
    dot.kill().unwrap();
    dot.wait().unwrap();
    assert_eq!(drafts, json!([]));
}
