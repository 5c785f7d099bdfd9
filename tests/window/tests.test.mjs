// Real test runs: their results, live and stored, and the ways in which a run ends early.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pressCloseButton } from "./close-button.mjs";
import { openForm, windowTests } from "./session.mjs";
import { MANY_TESTS, SCRIPTED, makeTestedShop } from "./tested-shop.mjs";
import { until } from "./webdriver.mjs";

const test = windowTests(makeTestedShop);
const STOPPED = "The tests were stopped before their end.";

async function start({ page, repo }, branch) {
  await openForm(page, repo);
  await page.click("#head option", branch);
  await page.click("button", "Start review");
  await page.see(".run-head", `${branch} into main`);
}

/** The reading shows first, so the page has its tabs while the tests still run. */
async function openTests(page) {
  await page.see(".result-line");
  await page.click("[role=tab]", "Tests");
}

async function assertNoScriptRan(page) {
  assert.deepEqual(await page.texts("body script, [onerror], [onload]"), []);
  assert.equal(await page.run(() => typeof window.ran), "undefined");
}

function scratchIsCleared({ env }) {
  const scratch = join(env.LOCALDOST_DATA_DIR, "scratch");
  return until("the scratch folders to go", () => readdirSync(scratch).length === 0);
}

/** Starts the endless review from a terminal, and opens it from the list. */
async function openTerminalRun({ desktop, repo, page }) {
  const terminal = await desktop.startReview(repo, "main", "endless");
  const exit = once(terminal, "exit");
  const runId = await until("the run to start", async () => {
    const [newest] = (await page.call("listRuns", { offset: 0, limit: 1 })).runs;
    return newest.state === "running" && newest.runId;
  });
  await page.visit("/runs");
  // For a moment the list shows what it last knew, where an earlier run may still be running.
  await page.click(`.run-row[href*="${runId}"]`, "Running");
  await openTests(page);
  await page.see(".test-row", "empty cart");
  return { terminal, exit };
}

test("the reading shows at once, results come live as text, and Cancel keeps both", async (world) => {
  const { page } = world;
  await start(world, "endless");
  await page.see(".result-line", "The check has no result yet.");
  await page.see(".live-status", "Current step: Tests.");
  await openTests(page);
  await page.see(".test-counts", "3 tests ran: 2 passed, 1 failed. 1 was skipped.");
  await page.see("[aria-label=Failures] .badge", "Not judged yet");
  await page.see(".test-row", "<img src=x onerror=");
  await page.see(".log li", SCRIPTED.logLine);
  await assertNoScriptRan(page);

  await page.click(".run-head button", "Cancel");
  await page.see(".result-line", STOPPED);
  await page.see(".test-counts", "2 tests ran: 2 passed. 1 was skipped.");
  await page.see("[aria-label='What ran, and why']", "1 test failed once");
  await page.click("[role=tab]", "Steps");
  await page.see(".log li", SCRIPTED.logLine);
  await scratchIsCleared(world.desktop);
});

test("a finished run blames each failure, and leads to the bug and the lines", async (world) => {
  const { page } = world;
  await start(world, "double");
  await page.see(".result-line.tone-danger");
  await page.click("[role=tab]", "Tests");
  await page.see(".test-counts", "3 tests ran: 1 passed, 2 failed. 1 was skipped.");
  const blames = await page.texts("[aria-label=Failures] .badge");
  assert.deepEqual(blames, ["This change broke it", "Failed before this change"]);
  assert.deepEqual((await page.texts(".value")).slice(0, 2), ["10", "20"]);
  await page.see("[aria-label=Failures]", "Failed 3 of 3 times.");
  await page.see("[aria-label='What ran, and why']", "test/total.test.js");
  await page.see("[aria-label='Where the tests ran']", "bubblewrap");
  await assertNoScriptRan(page);

  await page.click(".test-filters label", "Skipped");
  assert.equal((await page.texts(".test-row, [aria-label=Failures] .card")).length, 1);
  await page.click(".test-filters label", "All");
  await page.click("a", "See the bug");
  await page.see("[aria-label='Bugs found'] [aria-current]", "Reproduced");
  await assertNoScriptRan(page);

  await page.click("[role=tab]", "Tests");
  await page.click("[aria-label='Coverage of changed lines'] a", "src/total.js");
  await page.see(".code-line:has(.line-ran.tone-warning)", "negative");
  await page.see(".code-line:has(.line-ran.tone-success)", "quantity * 2");
});

test("10,000 tests are all there, and few of them are drawn", async (world) => {
  const { page } = world;
  await start(world, "many");
  await page.see(".run-head button", "Check again");
  await openTests(page);
  await page.see(".test-counts", "10,003 tests ran: 10,002 passed, 1 failed.");
  assert.ok((await page.texts(".test-row")).length < 100);
  await page.run(() => document.querySelector(".test-rows").scrollTo(0, 1e7));
  await page.see(".test-row", `${MANY_TESTS} items`);
  await page.type("[type=search]", "4321 many");
  await until("one match", async () => (await page.texts(".test-row")).length === 1);
});

test("the window cancels a run that a terminal started", async (world) => {
  const { exit } = await openTerminalRun(world);
  await world.page.click(".run-head button", "Cancel");
  assert.deepEqual(await exit, [3, null]);
  await world.page.see(".result-line", STOPPED);
});

test("a run whose program is killed shows as interrupted", async (world) => {
  const { terminal } = await openTerminalRun(world);
  terminal.kill("SIGKILL");
  await world.page.see(".result-line", STOPPED);
  await world.page.see(".run-head button", "Check again");
  await world.page.visit("/runs");
  await world.page.see("li:first-child .run-row", "Interrupted");
  await scratchIsCleared(world.desktop);
});

test("with no sandbox, the page asks before any code runs, and each time", async (world) => {
  const { page, desktop } = world;
  const brokenSandbox = join(desktop.home, "bin/bwrap");
  writeFileSync(brokenSandbox, "#!/bin/sh\necho no namespaces >&2\nexit 1\n", { mode: 0o755 });
  try {
    await start(world, "double");
    await page.see(".live-status", "no namespaces");
    assert.deepEqual(await page.texts(".test-row"), []);
    await page.click("button", "Run the tests with no sandbox");
    await page.see(".result-line.tone-danger");
    await page.click("[role=tab]", "Tests");
    await page.see("[aria-label='Where the tests ran'] .badge", "No sandbox");

    await page.click("button", "Check again");
    await page.click("button", "Review without tests");
    await openTests(page);
    await page.see(".state", "Tests did not run");
  } finally {
    rmSync(brokenSandbox);
  }
});

test("closing the window ends its runs", async (world) => {
  await start(world, "endless");
  await openTests(world.page);
  await world.page.see(".test-row");
  await pressCloseButton(world.desktop);
  await scratchIsCleared(world.desktop);
  world.page = await world.desktop.openWindow();
  await world.page.see("li:first-child .run-row", "Cancelled");
});
