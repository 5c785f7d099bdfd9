use super::*;
use crate::Pick;

const SETTINGS: &str = "import { defineConfig, devices } from '@playwright/test';
export default defineConfig({
  testDir: './e2e',
  retries: 2,
  webServer: { command: 'node server.js', url: 'http://localhost:4173' },
  use: { baseURL: 'http://localhost:4173' },
  projects: [
    { name: 'desktop', use: { ...devices['Desktop Chrome'], channel: 'chrome' } },
    { name: 'safari', use: devices['Desktop Safari'] },
  ],
});";
const SERVER: &str = "require('http').createServer((_, response) => {
  response.setHeader('content-type', 'text/html');
  response.end('<h1>Total: 4</h1>');
}).listen(4173);";
const TESTS: &str = "import { expect, test } from '@playwright/test';
test.describe('the cart', () => {
  test('shows a total', async ({ page }) => {
    await page.goto('/');
    expect(await page.textContent('h1')).toBe('Total: 5');
  });
  test('opens', async ({ page }) => { await page.goto('/'); });
  test.skip('comes later', () => {});
});
test.describe('with a hook', () => {
  test.beforeAll(() => { throw new Error('no database'); });
  test('needs it', () => {});
  test('needs it too', () => {});
});";

#[test]
fn runs_against_its_own_server_with_the_browsers_that_there_are() {
    let files = Files::of(&[
        ("package.json", r#"{ "devDependencies": { "@playwright/test": "1.56.1" } }"#),
        ("playwright.config.ts", SETTINGS),
        ("server.js", SERVER),
        ("e2e/broken.spec.ts", "nothing.here();"),
        ("e2e/cart.spec.ts", TESTS),
    ]);
    let mut world = World::new();
    // Hides any browsers that this machine's user has downloaded.
    let empty = ("PLAYWRIGHT_BROWSERS_PATH".to_owned(), world.data.path().display().to_string());
    world.machine = crate::Machine::new(std::env::vars().chain([empty]).collect());
    let lab = world.lasting_lab("node");
    let (suite, workspace, notes) = prepared(&lab, &files);
    assert!(suite.uses_browser());
    assert_eq!(notes, ["The Playwright project safari was left out, as webkit is not installed."]);

    let all = suite.run(&workspace, Pick::All, true).unwrap();
    let expected = [
        "e2e/broken.spec.ts > : Load",
        "e2e/cart.spec.ts > desktop > the cart > comes later: Skipped",
        "e2e/cart.spec.ts > desktop > the cart > opens: Passed",
        "e2e/cart.spec.ts > desktop > the cart > shows a total: Assertion",
        "e2e/cart.spec.ts > desktop > with a hook > needs it too: Setup",
        "e2e/cart.spec.ts > desktop > with a hook > needs it: Setup",
    ];
    assert_eq!(outcomes(&all), expected);
    let wrong = failure(&all, "shows a total");
    assert_eq!(
        [&wrong.expected, &wrong.actual].map(|it| it.clone().unwrap()),
        ["\"Total: 5\"", "\"Total: 4\""]
    );
    let kept = |title| -> Vec<_> {
        let files = case(&all, title).attachments.iter().filter(|it| workspace.open(it).is_some());
        files.map(|it| it.extension().unwrap().to_str().unwrap()).collect()
    };
    assert_eq!((kept("opens"), kept("shows a total")), (vec!["png"], vec!["png", "zip"]));

    workspace.write("server.js", SERVER.replace(": 4", ": 5").as_bytes()).unwrap();
    let again =
        suite.run(&workspace, Pick::Tests(&[case(&all, "shows a total").id.clone()]), false);
    assert_eq!(
        outcomes(&again.unwrap()),
        ["e2e/cart.spec.ts > desktop > the cart > shows a total: Passed"]
    );
}
