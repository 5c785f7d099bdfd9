// The Inbox under a hasty hand, and when a send fails.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BAD_PUSH, SKIPPED_TEST, makeDayShop, search, total } from "./day-shop.mjs";
import { openDraft, openTray, readyToDecide, seeRows, seeStates } from "./inbox-steps.mjs";
import { separateWindowTests } from "./session.mjs";
import { KEY, until } from "./webdriver.mjs";

const inNewWindow = separateWindowTests(makeDayShop);
const tracker = ({ home }) => join(home, "tracker");

/** Each test starts in the Inbox, where the two drafts of a bad push have just arrived. */
function test(name, body) {
  inNewWindow(name, async (world) => {
    const { page, repo, desktop } = world;
    await page.visit("/inbox");
    await page.see(".state", "Nothing waits for you");
    repo.push("promo", "Add a promo", BAD_PUSH);
    mkdirSync(tracker(desktop));
    const settings = {
      repos: [{ path: repo.path }],
      tracker: { kind: "folder", path: tracker(desktop) },
      rules: { postReport: "never" },
    };
    await page.call("addDot", { settings });
    await seeRows(page, 2);
    await readyToDecide(page);
    await body(world);
  });
}

async function undo(page) {
  await page.see(".undo-bar button");
  await page.press("z");
  await seeRows(page, 2);
  await readyToDecide(page);
}

test("J and K move among the drafts, and Z takes an approval back", async ({ page, desktop }) => {
  const titles = await page.texts(".draft-row strong");
  await openDraft(page, titles[0]);
  await page.see(".destination", tracker(desktop));
  await page.press("j");
  await page.see("#draft-title", titles[1]);
  await page.press("k");
  await page.see("#draft-title", titles[0]);

  await page.press("a");
  await undo(page);
  await page.see(".history", "Took back the approval");
  assert.deepEqual(readdirSync(tracker(desktop)), []);
});

test("a selection is rejected as one, and comes back as one", async ({ page }) => {
  await page.press("x");
  await page.see(".select-all", "1 selected");
  await page.click(".select-all input");
  await page.see(".action-bar", "Reject 2");
  await page.press("r");
  await page.type("#reject-reason", `Not today${KEY.enter}`);
  await page.see(".undo-bar", "Rejected 2 drafts");
  await seeStates(page, ["rejected", "rejected"]);
  await undo(page);
});

test("an edit outlives stray keys, a search, another screen and a reload", async ({ page }) => {
  await openDraft(page, "charges for each item");
  await page.press("e");
  await page.type("[name=expected]", " <img src=x onerror=window.ran=1>");
  await page.press(KEY.escape);
  await page.click("#draft-title");
  for (const key of "arj") await page.press(key);
  await page.type("#inbox-search", "inside");
  await seeRows(page, 1);
  await page.click(".sidebar a", "Runs");
  await page.see("h1", "Runs");
  await page.reload();
  await openTray(page, "Waiting");
  await page.click(".draft-row a", "Edit not saved");
  await page.click(".draft-form button", "Save");
  await page.see(".draft .markdown", "<img src=x onerror=window.ran=1>");
  assert.deepEqual(await page.texts("[onerror]"), []);
  await seeStates(page, ["waiting", "waiting"]);
});

test("a failed send stays in Not sent, and can be sent again", async ({ page, desktop }) => {
  rmSync(tracker(desktop), { recursive: true });
  writeFileSync(tracker(desktop), "A file, where a folder should be.");
  await page.press("a");
  await page.see("#tray-not-sent .tab-count", "1");
  await openTray(page, "Not sent");
  await page.see(".standing.tone-danger", tracker(desktop));

  rmSync(tracker(desktop));
  mkdirSync(tracker(desktop));
  await page.click(".action-bar button", "Send again");
  await seeStates(page, ["sent", "waiting"]);
  assert.equal(
    readdirSync(tracker(desktop), { recursive: true }).filter((name) => name.endsWith(".md"))
      .length,
    1,
  );
});

test("a draft whose bug a push fixes expires under the reader's eyes", async ({ page, repo }) => {
  await openDraft(page, "finds a word");
  repo.push("promo", "Mend both", { ...search("includes"), ...total("price * quantity") });
  await page.see(".standing", "Expired.");
  assert.deepEqual(await page.texts(".action-bar button"), []);
});

test("a behavior change is called intended, and then a bug", async ({ page, repo }) => {
  repo.push("hidden", "Switch a test off", SKIPPED_TEST);
  await page.click(".sidebar a", "Runs");
  await page.click(".run-row", "Switch a test off");
  const change = "[aria-label='Behavior changes to confirm']";
  await page.click(`${change} button`, "Intended");
  await page.see(`${change} .badge`, "Intended");
  assert.deepEqual(await page.texts(".draft-link"), []);
  await page.click(`${change} button`, "Undo");
  await page.click(`${change} button`, "This is a bug");
  await page.click(`${change} .draft-link`, "Draft waits in the Inbox");
  await page.see(".draft-labels", "Ran before and after");
});

test("a double click and a held key each approve one draft", async ({ page, desktop }) => {
  const { runs } = await page.call("listRuns", { offset: 0, limit: 1, search: "Add a promo" });
  const { runId, checks } = (await page.call("getRun", { runId: runs[0].runId })).run;
  const { id } = checks.find(({ result }) => result === null);
  await page.call("mark", { runId, findingId: id, verdict: "fail" });
  await seeRows(page, 3);
  const waiting = async () => (await page.call("getOverview", {})).waitingDrafts;

  await page.doubleClick(".action-bar .primary");
  await seeRows(page, 2);
  await readyToDecide(page);
  assert.equal(await waiting(), 2);

  const xdotool = (...args) => desktop.exec("xdotool", args);
  xdotool("windowfocus", "--sync", ...(await desktop.findWindows()));
  await page.run(() => {
    window.presses = 0;
    addEventListener("keydown", () => window.presses++);
  });
  xdotool("keydown", "a");
  try {
    await seeRows(page, 1);
    await readyToDecide(page);
    const presses = await page.run(() => window.presses);
    await until("the key to repeat", () => page.run((from) => window.presses > from + 9, presses));
  } finally {
    xdotool("keyup", "a");
  }
  await readyToDecide(page);
  assert.equal(await waiting(), 1);
});

test("the Inbox fits the narrowest window", async ({ page }) => {
  await page.resize(900, 700);
  await until("the window to shrink", () => page.run(() => innerWidth === 900));
  await page.press("a");
  await seeRows(page, 1);
  await openTray(page, "Done");
  await page.see(".draft .markdown");
  const tooWide = () =>
    [...document.querySelectorAll("html, .draft, .tray, .inbox-head .tabs")]
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => box.className);
  assert.deepEqual(await page.run(tooWide), []);
});
