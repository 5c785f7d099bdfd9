//! Playwright tests in a real Chromium, against the app of the `tests:` block or a running one.

use std::fs;

use serde_json::{Value, json};

use crate::{tested::*, world::*};

const MANIFEST: (&str, &str) = (
    "package.json",
    r#"{ "type": "module", "devDependencies": { "@playwright/test": "1.56.1" } }"#,
);
const SETTINGS: (&str, &str) =
    ("playwright.config.js", "export default { testDir: './e2e', timeout: 120000 };\n");
const SPEC: (&str, &str) = (
    "e2e/cart.spec.js",
    "import { expect, test } from '@playwright/test';
test('shows the total', async ({ page }) => {
  await page.goto('/');
  expect(await page.textContent('h1')).toBe('Total: 5');
});
",
);

/// The failure is a regression at the changed line, and each side has its own picture.
#[track_caller]
fn assert_shows_both_sides(world: &World, review: &Value) {
    assert_eq!(verdict(review, "shows the total"), ["failed", "passed", "regression"]);
    let bug = &review["bugs"][0];
    assert_eq!(
        json!([bug["expected"], bug["actual"], bug["citations"][0]["line"]]),
        json!(["\"Total: 5\"", "\"Total: -1\"", 2])
    );
    let screenshot = |side: &str| {
        let is_it = |it: &&Value| it["kind"] == "screenshot" && it["side"] == side;
        let found = list(&review["artifacts"]).iter().find(is_it).unwrap();
        assert_eq!(found["testId"], test(review, "shows the total")["id"]);
        assert_eq!(found["title"], "Cart: shows the total");
        let path = format!("data/runs/{}/{}", text(&review["runId"]), text(&found["id"]));
        fs::read(world.path(&path)).unwrap()
    };
    assert_ne!(screenshot("old"), screenshot("new"));
}

#[test]
fn a_failed_browser_test_has_a_picture_of_each_side_and_can_visit_a_running_app() {
    let world = World::new();
    let repo = world.repo("cart", &[MANIFEST, SETTINGS, SPEC, APP_BLOCK, SERVER, (CART, OLD_CART)]);
    repo.edit_cart("Subtract", &[("a + b", "a - b")]);
    assert_shows_both_sides(&world, &world.tested(&[], 1));

    let review = world.tested(&["--app-url", &serve("<h1>Total: 5</h1>")], 0);
    assert_eq!(verdict(&review, "shows the total"), ["passed", "-", "-"]);
}

#[test]
fn a_tests_repo_brings_its_own_playwright() {
    let world = World::new();
    world.repo("e2e", &[MANIFEST, SETTINGS, SPEC]);
    let manifest = ("package.json", r#"{ "type": "module" }"#);
    let repo = world.repo("cart", &[manifest, APP_BLOCK, SERVER, (CART, OLD_CART)]);
    repo.edit_cart("Subtract", &[("a + b", "a - b")]);
    let review = world.tested(&["--tests-repo", "e2e"], 1);
    assert_shows_both_sides(&world, &review);
    assert_has(text(&review["comment"]), "\n\nRan 1 test from e2e: 0 passed, 1 failed.");
}
