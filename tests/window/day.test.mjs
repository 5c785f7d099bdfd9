// A tester's day, with no terminal. Each test goes on from the one before it.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BAD_PUSH, makeDayShop, tax, total } from "./day-shop.mjs";
import { openDraft, openTray, readyToDecide, seeRows, storedDrafts } from "./inbox-steps.mjs";
import { windowTests } from "./session.mjs";
import { KEY, until } from "./webdriver.mjs";

const test = windowTests(makeDayShop);

const card = (section, title) => `[aria-label='${section}'] article[aria-label*='${title}']`;
const ROUNDING_RISK = card("Risks to test", "rounding");
const ROUNDING_CHECK = card("Please try by hand", "rounding");
const ACCESS_CHECK = card("Please try by hand", "access");
const SEARCH_BUG = card("Bugs found", "finds a word");
const TOTAL_BUG = card("Bugs found", "charges for each item");
const EDITED_TITLE = "Each item is charged twice";

/** Pushes to the branch, and opens the run that the dot makes of it. */
async function pushAndOpen({ page, repo }, message, files) {
  await page.click(".sidebar a", "Runs");
  const runCount = async () => (await page.call("getOverview", {})).runCount;
  const before = await runCount();
  repo.push("promo", message, files);
  await until("the dot to notice", async () => (await runCount()) > before);
  const [{ runId }] = (await page.call("listRuns", { offset: 0, limit: 1 })).runs;
  await page.click(`.run-row[href*="${runId}"]`);
  await page.see(".result-line");
  return runId;
}

test("a dot is added on a local clone", async ({ page, repo }) => {
  await page.click(".sidebar button", "Add a dot");
  await page.type(".dot-dialog .repo-row .clone-fields input", repo.path);
  await page.type(".dot-dialog .stage:not([hidden]) > .field input", "Day shop");
  await page.click(".dot-dialog button", "Add dot");
  await page.see(".dot-nav a", "Day shop");
  await page.see("h1", "Day shop");
});

test("a bad push arrives as a failed run, and a chip filters its files", async (world) => {
  const { page } = world;
  world.firstRun = await pushAndOpen(world, "Add a promo", BAD_PUSH);
  await page.see(".result-line.tone-danger");
  await page.see(".run-head", "Day shop");
  await page.see(`${TOTAL_BUG} .draft-link`, "Draft waits in the Inbox");
  await page.see(`${SEARCH_BUG} .draft-link`, "Draft waits in the Inbox");

  await page.click(".chip", "Search");
  await page.see(".group-head[aria-expanded=true]");
  assert.deepEqual(await page.texts(".file-path"), ["src/search/search.js"]);
  await page.click("[role=tab]", "Review");
});

test("Not a risk takes a reason, can be undone, and is saved for evals", async (world) => {
  const { page, desktop } = world;
  const markIt = async (reason) => {
    await page.click(`${ROUNDING_RISK} button`, "Not a risk");
    await page.type(`${ROUNDING_RISK} textarea`, reason + KEY.enter);
    await page.see(`${ROUNDING_RISK} .badge`, "Marked Not a risk");
  };
  await markIt("");
  await page.click(`${ROUNDING_RISK} button`, "Undo");
  await markIt("Finance asked for it");
  await page.see(`${ROUNDING_RISK} .mark-note`, "Finance asked for it");

  const folder = join(desktop.env.LOCALDOST_DATA_DIR, "eval-candidates");
  const saved = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
  assert.match(saved.join(), /Math\.round\(price \* 0\.25\)/);
});

test("one check passes, and one fails with a note and a screenshot", async ({ page, desktop }) => {
  await page.see("[aria-label='Please try by hand'] h2", "0 of 3 done");
  await page.click(`${ROUNDING_CHECK} h3`);
  await page.press("p");
  await page.see(`${ROUNDING_CHECK} .badge`, "Passed");

  await page.click(`${ACCESS_CHECK} h3`);
  await page.press("f");
  await page.type(`${ACCESS_CHECK} textarea`, "A guest sees the orders");
  const picture = join(desktop.home, "seen.png");
  writeFileSync(picture, await page.screenshot());
  await desktop.copyImage(picture);
  await page.press(KEY.control, "v");
  await page.see(`${ACCESS_CHECK} .pasted img`);
  await page.reload();
  await page.see(`${ACCESS_CHECK} .remark .pasted img`);
  await page.click(`${ACCESS_CHECK} button`, "Draft a defect");
  await page.see("[aria-label='Please try by hand'] h2", "2 of 3 done");

  const isDrawn = (selector) => document.querySelector(selector).naturalWidth > 0;
  await until("the card's screenshot", () => page.run(isDrawn, `${ACCESS_CHECK} .pasted img`));
  await page.click(`${ACCESS_CHECK} .draft-link`, "Draft waits in the Inbox");
  await page.see(".draft .markdown", "A guest sees the orders");
  await page.see(".draft .markdown li", "Try the action while signed out.");
  await until("the draft's screenshot", () => page.run(isDrawn, ".draft .pasted img"));
  await seeRows(page, 3);
});

test("one draft is rejected, and another edited and approved, by keyboard", async ({ page }) => {
  await openDraft(page, "finds a word");
  await page.press("r");
  await page.type("#reject-reason", `Search by prefix is the plan${KEY.enter}`);
  await seeRows(page, 2);

  await openDraft(page, "charges for each item");
  await page.press("e");
  await page.see("[name=title]:focus");
  await page.press(KEY.control, "a");
  await page.type("[name=title]", EDITED_TITLE);
  await page.type("[name=labels]", ", billing");
  await page.press(KEY.control, KEY.enter);
  await page.see(".draft-labels .badge", "billing");
  await page.see("#draft-title", EDITED_TITLE);
  await readyToDecide(page);
  await page.press("a");
  await page.see(".undo-bar", EDITED_TITLE);

  await openTray(page, "Done");
  await openDraft(page, EDITED_TITLE);
  await page.see(".standing", "Sent.");
});

test("the next push keeps the marks, and drafts nothing again", async (world) => {
  const { page } = world;
  await pushAndOpen(world, "Say what the tax is", { "README.md": "Tax is a quarter.\n" });
  await page.see(".run-head option:checked", "Push 2 of 2");
  await page.see(".since summary", "5 still open");
  await page.see(ROUNDING_RISK, "Marked on push 1.");
  await page.see(ROUNDING_CHECK, "Passed on push 1.");
  await page.see(`${SEARCH_BUG} .draft-link`, "Draft rejected");
  await page.see(`${TOTAL_BUG} .draft-link`, "Defect filed");
  const defects = (await storedDrafts(page)).filter(({ kind }) => kind !== "ticket_comment");
  assert.deepEqual(defects.map(({ state }) => state).sort(), ["rejected", "sent", "waiting"]);
});

test("a push that fixes a bug says so, and asks for a changed check again", async (world) => {
  const { page } = world;
  const files = { ...total("price * quantity"), ...tax("Math.round(price * 0.3)") };
  await pushAndOpen(world, "Charge each item once", files);
  await page.click(".since summary", "fixed");
  await page.see(".since dd a", "charges for each item");
  await page.see(`${ROUNDING_CHECK} .badge`, "Try again");
  await page.see(ROUNDING_CHECK, "Passed on push 1. Its code changed since.");

  await page.click(".run-head option", "Push 1 of 3");
  await page.see(TOTAL_BUG);
  assert.deepEqual(await page.texts(".since"), []);
});

test("after a restart no draft repeats, and no decision is lost", async (world) => {
  const summary = async () =>
    (await storedDrafts(world.page)).map(({ id, title, state }) => ({ id, title, state }));
  const before = await summary();
  const page = (world.page = await world.desktop.openWindow());
  // The dot watches again, and has had its chance to repeat itself once this run has ended.
  await pushAndOpen(world, "Mend a typo", { "README.md": "The tax is 30%.\n" });
  await page.see(".run-head option:checked", "Push 4 of 4");
  assert.deepEqual(await summary(), before);

  await page.visit(`/runs/${world.firstRun}`);
  await page.see(ROUNDING_RISK, "Finance asked for it");
  await page.see(ACCESS_CHECK, "A guest sees the orders");
  await page.click(`${SEARCH_BUG} .draft-link`, "Draft rejected");
  await page.see(".inbox [aria-selected=true]", "Done");
  await page.see(".history", "Search by prefix is the plan");
  await openDraft(page, EDITED_TITLE);
  await page.see(".history", "Approved");
});
