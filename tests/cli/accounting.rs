//! Each test that ran on the base runs with the change, or the report says that it does not.

use serde_json::{Value, json};

use crate::{tested::*, world::*};

const DOUBLE_TEST: &str = "test/double.test.js";
const TRIPLE: (&str, &str) = ("a * 2", "a * 3");

fn missing(review: &Value) -> Vec<[&str; 2]> {
    let all = list(&review["suites"]).iter().flat_map(|suite| list(&suite["missing"]));
    all.map(|test| [text(&test["title"]), text(&test["cause"])]).collect()
}

fn with_script(script: &str) -> String {
    PACKAGE.1.replace("node --test", script)
}

#[test]
fn a_test_that_hides_a_regression_by_going_away_is_told_of_and_tried() {
    let doubles = cart_tests(&[DOUBLES]);
    let skipped = doubles.replace("test('", "test.skip('");
    let filtered = with_script("node --test test/cart.test.js");
    let ways: [(&str, &[(&str, &str)]); 4] = [
        ("skipped", &[(DOUBLE_TEST, &skipped)]),
        ("filtered", &[(DOUBLE_TEST, &doubles), (PACKAGE.0, &filtered)]),
        ("renamed", &[("checks/double.js", &doubles)]),
        ("removed", &[]),
    ];
    for (cause, files) in ways {
        let world = World::new();
        let repo = world.cart(&[ADDS], &[(DOUBLE_TEST, &doubles)]);
        repo.git(&["rm", "-q", DOUBLE_TEST]);
        repo.commit("Hide", files);
        repo.edit_cart("Triple", &[TRIPLE]);
        let review = world.tested(&[], 0);
        assert_eq!(
            (missing(&review), text(&review["conclusion"])),
            (vec![["doubles", cause]], "neutral")
        );
        assert_has(
            text(&review["headline"]["counts"]),
            "1 test that ran before this change no longer runs.",
        );
        assert_eq!(each(&review["behaviorChanges"], "after"), ["12"], "{cause}");
    }
}

#[test]
fn a_test_that_is_renamed_or_moved_with_its_module_is_not_missing() {
    let world = World::new();
    let repo = world.cart(&[ADDS, DOUBLES], &[]);
    repo.write(CART_TEST, cart_tests(&[("sums two prices", ADDS.1), DOUBLES]));
    repo.edit_cart("Rename", &[HARMLESS]);
    let review = world.tested(&[], 0);
    assert_eq!(review["conclusion"], "success");
    assert_has(text(&review["suites"][0]["notes"][0]), "take the place of 1 old test");

    repo.git(&["mv", CART, "src/basket.js"]);
    repo.git(&["rm", "-q", CART_TEST]);
    let moved = cart_tests(&[DOUBLES, ADDS]).replace("cart.js", "basket.js");
    repo.commit("Move", &[("test/basket.test.js", &moved)]);
    let review = world.tested(&[], 0);
    assert_eq!(json!([review["conclusion"], review["behaviorChanges"]]), json!(["success", []]));
}

#[test]
fn a_second_review_knows_the_bases_tests_and_still_notices_one_that_goes() {
    let world = World::new();
    let repo = world.cart(&[ADDS, DOUBLES], &[]);
    repo.edit_cart("Rename", &[HARMLESS]);
    let runs_the_base = |review: &Value| {
        world.run(&["run", "log", text(&review["runId"])]).stdout.contains("on the base ==")
    };
    assert!(runs_the_base(&world.tested(&[], 0)));
    assert!(!runs_the_base(&world.tested(&[], 0)));

    repo.commit("Drop", &[(CART_TEST, &cart_tests(&[ADDS]))]);
    assert_eq!(missing(&world.tested(&[], 0)), [["doubles", "removed"]]);
}

#[test]
fn an_exit_before_the_tests_is_a_regression() {
    let world = World::new();
    let plain_script = ("test/script.test.js", "process.exit(0);\n");
    let repo = world.cart(&[ADDS], &[plain_script]);
    repo.commit("Quit", &[(CART, &format!("{OLD_CART}process.exit(0);\n"))]);
    let review = world.tested(&[], 1);
    assert_eq!(each(&review["tests"], "title"), ["cart.test.js loads"]);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 12);
}

#[test]
fn a_suite_that_the_change_takes_away_is_no_pass() {
    let world = World::new();
    let web = [("web/package.json", PACKAGE.1), ("web/a.test.js", &cart_tests(&[DOUBLES]))];
    let root = with_script("node --test test");
    let repo = world.cart(&[ADDS], &[web[0], web[1], (PACKAGE.0, &root)]);
    repo.commit("Stop", &[("web/package.json", r#"{ "type": "module" }"#)]);
    let review = world.tested(&[], 0);
    assert_eq!(review["conclusion"], "neutral");
    assert_has(text(&review["comment"]), "that nothing runs with this change");
}

#[test]
fn changed_code_whose_tests_nothing_ran_is_no_pass() {
    let script = with_script("node --test test/cart.test.js");
    let doubles = cart_tests(&[DOUBLES]);
    let php = ("api/tests/FeeTest.php", "<?php class FeeTest {}\n");
    let world = World::new();
    let repo = world.cart(&[ADDS], &[(PACKAGE.0, &script), (DOUBLE_TEST, &doubles), php]);
    repo.commit("Explain", &[("README.md", "A cart.\n")]);
    assert_eq!(world.tested(&[], 0)["conclusion"], "success");

    repo.write("api/Fee.php", "<?php $fee = 2;\n");
    repo.edit_cart("Triple", &[TRIPLE]);
    let review = world.tested(&[], 0);
    assert_eq!(review["conclusion"], "neutral");
    assert_eq!(each(&review["suites"], "name"), ["node:test", "JavaScript tests", "PHP tests"]);
    assert_has(text(&review["suites"][1]["notRun"]), DOUBLE_TEST);
}

#[test]
fn every_step_of_the_test_script_runs() {
    let world = World::new();
    let scripts = json!({ "type": "module", "scripts": {
        "test": "npm run lint && node --test && rm -rf tmp",
        "lint": "./eslint src",
        "posttest": "grep -q 'a \\* 2' src/cart.js",
    } });
    let linter = ("eslint", "#!/bin/sh\n! grep -r Basket $1\n");
    let repo = world.cart(&[ADDS], &[(PACKAGE.0, &scripts.to_string()), linter]);
    repo.git(&["update-index", "--chmod=+x", "eslint"]);
    repo.git(&["commit", "-qm", "Allow"]);
    repo.git(&["checkout", "-q", "."]);
    repo.git(&["branch", "-f", "main"]);
    repo.edit_cart("Swap", &[("a + b", "b + a")]);
    assert_eq!(world.tested(&[], 0)["conclusion"], "success");

    repo.edit_cart("Rework", &[TRIPLE, HARMLESS]);
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "npm test"), ["failed", "passed", "regression"]);
    assert_eq!(verdict(&review, "./eslint src"), ["failed", "passed", "lint"]);
    assert_eq!(list(&review["bugs"]).len(), 1);
}

#[test]
fn pytests_skips_give_their_true_reasons_and_a_broken_import_is_none() {
    let world = World::new();
    let tests = "import pytest\nimport cart\n\n\
        @pytest.mark.xfail(strict=True, reason='rounds down')\n\
        def test_rounds():\n    assert cart.FEE == 2\n\n\
        @pytest.mark.parametrize('code', [])\ndef test_codes(code):\n    pass\n";
    let tax =
        "import pytest\ntax = pytest.importorskip('tax')\n\ndef test_tax():\n    assert tax.RATE\n";
    let files = [
        ("cart.py", "FEE = 1\n"),
        ("tax.py", "RATE = 1\n"),
        ("test_cart.py", tests),
        ("test_tax.py", tax),
    ];
    let repo = world.repo("cart", &files);
    repo.commit("Tidy", &[("cart.py", "FEE = 2 - 1\n")]);
    let review = world.tested(&[], 0);
    assert_eq!(
        test(&review, "test_rounds")["skip"],
        json!({ "kind": "expected-failure", "reason": "rounds down" })
    );
    assert_has(text(&review["comment"]), "2 were skipped (Details says why).");
    assert_has(text(&review["comment"]), "got empty parameter set");

    repo.commit(
        "Mend and break",
        &[("cart.py", "FEE = 2\n"), ("tax.py", "from rates import RATE\n")],
    );
    let review = world.tested(&[], 1);
    assert_eq!(verdict(&review, "test_rounds"), ["failed", "-", "test-fault"]);
    assert_eq!(verdict(&review, "test_tax.py loads"), ["failed", "passed", "regression"]);
    assert_eq!(list(&review["bugs"]).len(), 1);
}

#[test]
fn a_command_that_lists_no_tests_is_held_to_its_own_counts() {
    let block = "tests:\n  command: node --test --test-reporter=spec | cat\n";
    let world = World::new();
    let repo = world.cart(&[ADDS, DOUBLES], &[(".localdost/review.yml", block)]);
    repo.edit_cart("Rename", &[HARMLESS]);
    assert_eq!(world.tested(&[], 0)["conclusion"], "success");

    repo.edit_cart("Triple", &[TRIPLE]);
    assert_eq!(world.tested(&[], 1)["tests"][0]["failure"]["blame"], "regression");

    repo.commit("Drop one", &[(CART_TEST, &cart_tests(&[ADDS]))]);
    let review = world.tested(&[], 0);
    assert_eq!(review["conclusion"], "neutral");
    assert_has(text(&review["comment"]), "counts 2 passed tests on the base, and only 1 with");

    repo.commit("Skip", &[(CART_TEST, &cart_tests(&[ADDS]).replace("test('", "test.skip('"))]);
    assert_eq!(world.tested(&[], 0)["conclusion"], "neutral");
}

#[test]
fn a_coverage_limit_of_the_test_script_is_checked() {
    let manifest = r#"{ "type": "module", "devDependencies": { "c8": "10.1.2" },
        "scripts": { "test": "c8 --check-coverage --lines 0 --functions 60 node --test" } }"#;
    let world = World::new();
    let repo = world.cart(&[ADDS, DOUBLES], &[(PACKAGE.0, manifest)]);
    repo.edit_cart("Rename", &[HARMLESS]);
    assert_eq!(world.tested(&["--budget", "0"], 0)["conclusion"], "success");

    repo.commit("Add", &[(CART, &format!("{OLD_CART}export function tax() {{}}\n"))]);
    let review = world.tested(&["--budget", "0"], 1);
    let title = "the tests cover enough of the code";
    assert_eq!(verdict(&review, title), ["failed", "passed", "lint"]);
    assert_has(text(&test(&review, title)["failure"]["message"]), "does not meet global threshold");
    assert_has(text(&review["headline"]["result"]), "It checks a rule for the code");
    assert_eq!(review["bugs"], json!([]));
}
