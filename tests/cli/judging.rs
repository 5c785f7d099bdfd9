//! Is it this change? Each answer comes from running code.

use serde_json::json;

use crate::{tested::*, world::*};

#[test]
fn failures_with_one_cause_are_one_bug_at_the_hunk_that_breaks_them() {
    let world = World::new();
    let again = ("doubles one", "assert.equal(cart.double(1), 2)");
    let repo = world.cart(&[ADDS, DOUBLES, again, ("is a cart", "assert.ok(cart.label())")], &[]);
    repo.edit_cart("Rework", &[("a + b", "a - b"), ("a * 2", "a * 3"), HARMLESS]);
    let review = world.tested(&[], 1);

    assert_eq!(verdict(&review, "doubles"), ["failed", "passed", "regression"]);
    let bugs = list(&review["bugs"]).iter();
    let bugs: Vec<_> =
        bugs.map(|it| json!([it["expected"], it["actual"], it["citations"]])).collect();
    let at = |line| json!([{ "path": CART, "line": line, "side": "new" }]);
    assert_eq!(bugs, [json!(["5", "-1", at(2)]), json!(["8", "12", at(6)])]);
    assert_eq!(test(&review, "doubles one")["failure"]["bugId"], review["bugs"][1]["id"]);
    assert_eq!(review["check"]["title"], "3 tests failed: adds");
    assert_has(text(&review["comment"]), "4 automated tests ran: 1 passed, 3 failed.");
    assert_has(text(&review["comment"]), "Failed 3 of 3 times.");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_change_that_breaks_an_import_is_a_regression() {
    let world = World::new();
    world.cart(&[ADDS], &[]).edit_cart("Break", &[("a * 2", "a *"), HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "cart.test.js loads"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 6);
}

#[test]
fn an_old_failure_fails_the_check_and_is_no_bug() {
    let world = World::new();
    world
        .cart(&[ADDS, ("is wrong", "assert.equal(cart.add(1, 1), 3)")], &[])
        .edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "is wrong"), ["failed", "failed", "old-failure"]);
    assert_eq!(review["bugs"], json!([]));
    assert_has(text(&review["headline"]["result"]), "It fails without this change too.");
}

#[test]
fn a_flaky_test_fails_nothing_and_is_known_the_next_time() {
    let world = World::new();
    // Beside the reporter's file is the one place that lasts from one try to the next.
    let once = "const mark = process.env.LOCALDOST_EVENTS + '.seen'; \
        const seen = fs.existsSync(mark); fs.writeFileSync(mark, ''); assert.ok(seen)";
    world.cart(&[ADDS, ("wobbles", once)], &[]).edit_cart("Rename", &[HARMLESS]);
    let first = world.tested(&[], 0);
    assert_eq!(verdict(&first, "wobbles"), ["flaky", "-", "flaky"]);
    assert_eq!(test(&first, "wobbles")["failure"]["attempts"], json!({ "failed": 1, "total": 3 }));
    assert_eq!(test(&first, "wobbles")["history"], json!(null));

    let second = world.tested(&[], 0);
    assert_has(text(&test(&second, "wobbles")["failure"]["verdict"]), "known flaky test");
}

#[test]
fn a_test_that_fails_only_after_another_is_no_flake() {
    let world = World::new();
    let repo =
        world.cart(&[ADDS, ("starts clean", "assert.equal(globalThis.last, undefined)")], &[]);
    repo.edit_cart("Remember", &[("return a + b", "return (globalThis.last = a + b)")]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "starts clean"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 2);
}

#[test]
fn a_slip_in_a_test_is_told_from_a_new_test_that_finds_a_bug() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    let tests = [
        ("adds", "assert.equal(cart.add(2, 3), 6)"),
        ("has a typo", "assert.ok(crat.label())"),
        ("names a bag", "assert.equal(cart.label(), 'Bag')"),
    ];
    repo.write(CART_TEST, cart_tests(&tests));
    repo.edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "adds"), ["failed", "passed", "test-fault"]);
    assert_eq!(verdict(&review, "has a typo"), ["failed", "absent", "test-fault"]);
    assert_eq!(verdict(&review, "names a bag"), ["failed", "absent", "new-test"]);
    assert_eq!(each(&review["bugs"], "actual"), ["'Basket'"]);
    assert_has(text(&review["headline"]["result"]), "reads 2 of them as a fault of the test");
}

#[test]
fn an_edited_a_skipped_and_a_deleted_test_that_now_fail_are_behavior_changes() {
    let world = World::new();
    let named = cart_tests(&[("is named", "assert.equal(cart.label(), 'Cart')")]);
    let repo = world.cart(&[ADDS, DOUBLES], &[("test/label.test.js", &named)]);
    let tests = cart_tests(&[("adds", "assert.equal(cart.add(2, 3), 6)"), DOUBLES]);
    repo.write(CART_TEST, tests.replace("test('doubles'", "test.skip('doubles'"));
    repo.git(&["rm", "-q", "test/label.test.js"]);
    repo.edit_cart("Rework", &[("a + b", "a * b"), ("a * 2", "a * 3"), HARMLESS]);
    let review = world.tested(&[], 0);

    let changes = list(&review["behaviorChanges"]).iter();
    let changes: Vec<_> =
        changes.map(|it| json!([it["path"], it["line"], it["before"], it["after"]])).collect();
    let expected = [
        json!([CART, 2, "5", "6"]),
        json!([CART, 6, "8", "12"]),
        json!([CART, 10, "'Cart'", "'Basket'"]),
    ];
    assert_eq!(changes, expected);
    assert_eq!(review["bugs"], json!([]));
    assert_has(text(&review["comment"]), "### Behavior changes to confirm");
    assert_has(text(&review["comment"]), "1 automated test passed (adds). 1 was skipped");
}

#[test]
fn a_fix_whose_new_test_passes_without_it_gets_a_suggestion() {
    let suggestions = |new_test| {
        let world = World::new();
        let repo = world.cart(&[ADDS], &[]);
        repo.write(CART_TEST, cart_tests(&[ADDS, new_test]));
        repo.edit_cart("Fix the label", &[HARMLESS]);
        let review = world.tested(&[], 0);
        assert_eq!(verdict(&review, new_test.0), ["passed", "absent", "-"]);
        assert_eq!(
            text(&review["comment"]).contains("#### Suggestions"),
            review["suggestions"] != json!([])
        );
        review["suggestions"].clone()
    };
    assert_has(text(&suggestions(DOUBLES)[0]), "\"doubles\" passes without the fix too");
    assert_eq!(suggestions(("is a basket", "assert.equal(cart.label(), 'Basket')")), json!([]));
}

#[test]
fn a_test_that_needs_a_missing_program_did_not_run() {
    let world = World::new();
    let needs = "(await import('node:child_process')).execFileSync('no-such-tool')";
    world.cart(&[ADDS, ("converts", needs)], &[]).edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 0);
    assert_eq!(
        (each(&review["tests"], "title"), &review["conclusion"]),
        (vec!["adds"], &json!("neutral"))
    );
    assert_has(text(&review["suites"][0]["leftOut"][0]), "no-such-tool");
    assert_has(text(&review["headline"]["counts"]), "Some tests did not run.");
}

#[test]
fn a_module_of_the_repo_that_was_never_committed_is_no_missing_package() {
    let world = World::new();
    let test = |module| {
        format!(
            "import unittest\nimport {module}\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        pass\n"
        )
    };
    let repo =
        world.repo("cart", &[("shop/__init__.py", ""), ("tests/test_shop.py", &test("shop"))]);
    repo.commit("Coupons", &[("tests/test_coupons.py", &test("shop.coupons"))]);
    assert_eq!(world.tested(&[], 1)["conclusion"], "failure");

    // An old test misses it too, so it is made by some step that did not run.
    repo.git(&["branch", "-f", "main"]);
    let touched = test("shop.coupons") + "\n";
    repo.commit("More", &[("tests/test_coupons.py", &touched), ("tests/test_more.py", &touched)]);
    let review = world.run(&["review", "cart", "--tests", "all", "--format", "json"]).json();
    assert_eq!(review["bugs"], json!([]));
    assert_ne!(review["conclusion"], "failure");
}

#[test]
fn a_deleted_file_runs_the_tests_of_the_other_packages() {
    let world = World::new();
    let test = cart_tests(&[ADDS]).replace("../src/", "../../shared/");
    let files = [
        ("web/package.json", PACKAGE.1),
        ("web/test/cart.test.js", &test),
        ("shared/cart.js", OLD_CART),
        ("shared/package.json", r#"{ "type": "module" }"#),
    ];
    let repo = world.repo("cart", &files);
    repo.git(&["rm", "-q", "shared/cart.js"]);
    repo.commit("Remove", &[]);
    assert_eq!(world.tested(&[], 1)["conclusion"], "failure");
}

#[test]
fn of_several_changed_lines_in_a_row_the_one_that_breaks_the_test_is_cited() {
    let world = World::new();
    let more = "  a = Number(a);\n  b = Number(b);\n  b += 1;\n  a ||= 0;\n  return a + b";
    world.cart(&[ADDS], &[]).edit_cart("Harden", &[("  return a + b", more)]);
    let review = world.tested(&[], 1);
    assert_eq!(review["bugs"][0]["citations"], json!([{ "path": CART, "line": 4, "side": "new" }]));
}

#[test]
fn a_test_that_cannot_start_on_the_base_is_no_old_failure() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[(CART, &OLD_CART.replace("a * 2", "a *"))]);
    repo.edit_cart("Mend", &[("a + b", "a - b")]);
    assert_eq!(verdict(&world.tested(&[], 1), "adds"), ["failed", "-", "unknown"]);
}

#[test]
fn a_forged_result_stays_text() {
    let world = World::new();
    let text_of_test = "</details><img src=x> @team [a](b)\\n### Bugs found\\nRan 9 tests";
    let forge = format!(
        "const it = '{text_of_test}'; fs.appendFileSync(process.env.LOCALDOST_EVENTS, \
         JSON.stringify({{ event: 'end', file: it + ' ghp_' + 'a1B2'.repeat(9), title: it, \
         status: 'failed', failure: {{ message: it, expected: it }} }}) + '\\n')"
    );
    let repo = world.cart(&[ADDS], &[]);
    repo.commit("Forge", &[(CART_TEST, &cart_tests(&[ADDS, ("forges", &forge)]))]);
    let review = world.tested(&[], 1);
    let html = localdost_report::safe_html(text(&review["comment"]));
    assert_eq!([html.matches("</details>").count(), html.matches("<img").count()], [1, 0]);
    assert_has(&html, "&lt;img src=x&gt;");
    assert!(!review.to_string().contains("a1B2a1B2"));
}

#[test]
fn a_failure_is_judged_though_a_test_has_wrecked_its_checkout() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[("test/data/rates.json", "1\n")]);
    let wreck = "fs.rmSync('test/data', { recursive: true }); fs.writeFileSync('test/data', '')";
    repo.write(CART_TEST, cart_tests(&[ADDS, ("tidies", wreck)]));
    repo.write("test/data/rates.json", "2\n");
    repo.edit_cart("Subtract", &[("a + b", "a - b")]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "adds"), ["failed", "passed", "regression"]);
    assert_eq!(
        json!([review["incomplete"], review["bugs"][0]["citations"][0]["line"]]),
        json!([[], 2])
    );
}

#[test]
fn a_secret_on_the_line_of_a_bug_is_still_shown() {
    let world = World::new();
    let leak = format!("a + b + 'ghp_{}'", "a1B2".repeat(9));
    world.cart(&[ADDS], &[]).edit_cart("Sign", &[("a + b", &leak)]);
    let review = world.tested(&[], 1);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 2);
    assert!(shown_risks(&review).iter().any(|risk| risk["kind"] == "security"));
}

#[test]
fn a_cause_of_several_lines_is_named_whole() {
    let world = World::new();
    let repo = world.cart(&[ADDS], &[]);
    let three_lines = "const low = Math.min(a, b);\n  const high = low;\n  return low + high;";
    repo.edit_cart("Sort the terms", &[("return a + b;", three_lines)]);
    let review = world.tested(&[], 1);
    let steps = list(&review["bugs"][0]["steps"]);
    assert_eq!(steps[1], "Undo the edit at src/cart.js:2-4, and the test passes.");
    let terminal = world.run(&["run", "show", text(&review["runId"])]).exits(0).stdout;
    for report in [text(&review["comment"]), &terminal] {
        assert_has(report, "src/cart.js:2-4");
    }
}
