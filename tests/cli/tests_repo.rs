//! End-to-end tests from another clone, against the app of the change.

use std::collections::HashSet;

use serde_json::json;

use crate::{tested::*, world::*};

const ADDS: (&str, &str) = ("adds", "assert.ok(cart.add)");
const WITH_E2E: [&str; 2] = ["--tests-repo", "e2e"];
const BREAK: (&str, &str) = ("a + b", "a - b");
const SWAP: (&str, &str) = ("a + b", "b + a");
/// It has the path and a title of the cart's own tests.
const SPEC: (&str, &str) = (
    CART_TEST,
    "import assert from 'node:assert/strict';
import { test } from 'node:test';
test('shows the total', async () => {
  const page = await fetch(process.env.BASE_URL);
  assert.equal(await page.text(), '<h1>Total: 5</h1>');
});
test('adds', () => {});
test.skip('pays', () => {});
",
);

#[test]
fn its_tests_have_their_own_line_and_their_failures_are_judged() {
    let world = World::new();
    let e2e = world.repo("e2e", &[PACKAGE, SPEC]);
    e2e.commit("Expect less", &[(SPEC.0, &SPEC.1.replace("Total: 5", "Total: -1"))]);
    let repo = world.cart(&[ADDS], &[APP_BLOCK, SERVER]);
    repo.edit_cart("Rework", &[BREAK, ("'Cart'", "'Basket'")]);

    let review = world.tested(&WITH_E2E, 1);
    assert_eq!(verdict(&review, "shows the total"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"], json!([{ "path": CART, "line": 2, "side": "new" }]));
    assert_eq!(each(&review["suites"], "name"), ["node:test", "node:test from e2e"]);
    assert_eq!(each(&review["tests"], "id").iter().collect::<HashSet<_>>().len(), 4);
    assert_has(
        text(&review["comment"]),
        "\n\n1 automated test passed (adds).\n\nRan 2 tests from e2e: 1 passed, 1 failed. \
         1 was skipped (it does not apply to this project).\n\n",
    );

    let review = world.tested(&[&WITH_E2E[..], &["--tests-repo-branch", "topic"]].concat(), 0);
    assert_eq!(review["conclusion"], "success");
}

#[test]
fn with_no_app_they_do_not_run_unless_a_running_one_is_named() {
    let world = World::new();
    world.repo("e2e", &[PACKAGE, SPEC]);
    world.cart(&[ADDS], &[]).edit_cart("Swap", &[SWAP]);
    let review = world.tested(&WITH_E2E, 0);
    assert_eq!(review["check"]["title"], "Some tests did not run");
    assert_has(text(&review["comment"]), "Add start and ready to the tests block");

    let with_app = |page, status| {
        world.tested(&[&WITH_E2E[..], &["--app-url", &serve(page)]].concat(), status)
    };
    assert_eq!(with_app("<h1>Total: 5</h1>", 0)["conclusion"], "success");
    assert_eq!(verdict(&with_app("Closed", 1), "shows the total"), ["failed", "-", "unknown"]);
}

#[test]
fn each_repo_has_its_own_block_and_the_app_gets_packages_that_no_test_needs() {
    let world = World::new();
    let check = "const page = await (await fetch(process.env.BASE_URL)).text();\n\
        console.log(`1..1\\n${page === process.env.WANTED ? '' : 'not '}ok 1 - waits ${page}`);\n";
    let block = "tests:\n  command: node check.mjs\n  env:\n    WANTED: 5s shop undefined\n";
    world.repo("e2e", &[(APP_BLOCK.0, block), ("check.mjs", check)]);
    let block =
        APP_BLOCK.1.replace("node server.js", "cd web && npm start") + "  env:\n    SHOP: shop\n";
    let manifest =
        r#"{ "scripts": { "start": "node server.cjs" }, "dependencies": { "ms": "2.1.3" } }"#;
    let server = "const { SHOP, WANTED } = process.env;\nrequire('http')\
        .createServer((_, it) => it.end(`${require('ms')(5000)} ${SHOP} ${WANTED}`)).listen(4173);\n";
    let files =
        [(APP_BLOCK.0, &*block), ("web/package.json", manifest), ("web/server.cjs", server)];
    world.repo("cart", &files).commit("Explain", &[("README.md", "A cart.\n")]);

    let review = world.tested(&WITH_E2E, 0);
    assert_eq!(review["headline"]["counts"], "Ran 1 test from e2e: 1 passed.");
    assert_eq!(review["conclusion"], "success");
}

#[test]
fn a_change_that_keeps_the_app_from_starting_is_to_blame() {
    let world = World::new();
    world.repo("e2e", &[PACKAGE, SPEC]);
    let manifest = ("package.json", r#"{ "type": "module" }"#);
    let repo = world.repo("cart", &[manifest, APP_BLOCK, SERVER, (CART, OLD_CART)]);
    repo.edit_cart("Break", &[SWAP, ("a * 2", "a *")]);
    let review = world.tested(&WITH_E2E, 1);
    assert_eq!(verdict(&review, "the app starts"), ["failed", "passed", "regression"]);
    assert_eq!(review["bugs"][0]["citations"][0]["line"], 6);
}

#[test]
fn a_server_that_is_on_the_apps_port_already_is_never_tested_in_its_place() {
    let world = World::new();
    world.repo("e2e", &[PACKAGE, SPEC]);
    let block = APP_BLOCK.1.replace("http://127.0.0.1:4173", &serve("<h1>Total: 5</h1>"));
    world.cart(&[ADDS], &[(APP_BLOCK.0, &block), SERVER]).edit_cart("Break", &[BREAK]);
    let review = world.tested(&[&WITH_E2E[..], &["--allow-network"]].concat(), 0);
    assert_eq!(review["conclusion"], "neutral");
    assert_has(text(&review["suites"][1]["notRun"]), "another server answers");
}

#[test]
fn a_wrong_path_branch_or_block_is_named() {
    let world = World::new();
    world.repo("e2e", &[PACKAGE, SPEC, (APP_BLOCK.0, "tests:\n  comand: x\n")]);
    let repo = world.cart(&[ADDS], &[APP_BLOCK, SERVER]);
    repo.commit("Explain", &[("README.md", "A cart.\n")]);
    repo.review(&["--tests-repo", "nowhere"]).refuses("The Tests repo cannot be read", "path");
    repo.review(&["--tests-repo", "e2e", "--tests-repo-branch", "gone"]).refuses("gone", "branch");
    assert_has(text(&world.tested(&WITH_E2E, 0)["suites"][0]["notRun"]), "line 2");
}
