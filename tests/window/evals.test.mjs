import assert from "node:assert/strict";
import { openRun, windowTests } from "./session.mjs";
import { KEY } from "./webdriver.mjs";

const test = windowTests();
const CANDIDATE = "[aria-label=Candidates] article";

test("Not a risk becomes a fixture, and the next eval reports its hit", async (world) => {
  const { page } = world;
  const run = await openRun(world, "discount");
  const risk = run.risks.find(({ shown, kind }) => shown && kind === "money");
  const card = `article[aria-label="${risk.title}"]`;
  await page.click(`${card} button`, "Not a risk");
  await page.type(`${card} textarea`, "Finance asked for it" + KEY.enter);
  await page.see(`${card} .badge`, "Marked Not a risk");

  await page.click(".sidebar a", "Evals");
  await page.see(CANDIDATE, "Finance asked for it");
  await page.see(`${CANDIDATE} .code-line[aria-current]`, "Math.round");
  await page.click(`${CANDIDATE} button`, "Make a must-not-flag fixture");
  await page.see(".fixture-row", "own/");
  assert.deepEqual(await page.texts(CANDIDATE), []);

  await page.click("button", "Run evals");
  await page.click("dialog button", "Start");
  await page.see(".eval-table tr", "Must-not-flag hits");
  await page.see(".fixture-row[href*='own%2F']", "1 must-not-flag hit");
  await page.click(".fixture-row", "own/");
  await page.see("[aria-label=Expected] article", "Finance asked for it");
  await page.see("[aria-label=Expected] .badge", "Flagged");
  await page.see(`[aria-label=Actual] ${card} .badge`, "Must-not-flag hit");
});
