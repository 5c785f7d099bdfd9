import assert from "node:assert/strict";
import { openRun, windowTests } from "./session.mjs";
import { LONG_FILE, MANY_FILES } from "./shop.mjs";
import { KEY, until } from "./webdriver.mjs";

const test = windowTests();

test("a risk shows as a guess, with its hunk and a thing to try", async (world) => {
  const { page } = world;
  const run = await openRun(world, "discount");
  await page.see(".result-line.tone-neutral", run.headline.result);
  await page.see("[aria-label='Risks to test'] .badge", "Guess, not verified");
  await page.see(".excerpt .added", "Math.round(cart.price");
  await page.see("[aria-label='Please try by hand']", "Expected:");
  assert.deepEqual(await page.texts("[aria-label='Bugs found']"), []);
});

test("a chip filters Changed files and opens its group, and Raw diff follows", async (world) => {
  const { page } = world;
  await openRun(world, "discount");
  await page.click("[role=tab]", "Changed files");
  await page.see(".group-head");
  assert.equal((await page.texts(".group-head[aria-expanded=false]")).length, 3);
  assert.deepEqual(await page.texts(".file-row"), []);

  await page.click(".chip", "Checkout");
  await page.see(".group-head[aria-expanded=true]");
  assert.deepEqual(await page.texts(".group-head"), ["Checkout1 file+1 −1"]);
  assert.deepEqual(await page.texts(".file-path"), ["src/checkout/total.js"]);

  await page.click("button", "Raw diff");
  await page.see(".hunk-head", "@@ -1,4 +1,4 @@");
  assert.deepEqual(await page.texts(":is(.added, .removed) .line-text"), [
    "  const amount = cart.price * cart.quantity;",
    "  const amount = Math.round(cart.price * cart.quantity * 0.9);",
  ]);

  await page.click(".filter");
  await page.see(".diff-file", "Members get a discount.");
  assert.equal((await page.texts(".diff-file")).length, 3);
});

test("the comment shows as on GitHub, and as Markdown", async (world) => {
  const { page } = world;
  const run = await openRun(world, "discount");
  await page.click("[role=tab]", "Comment");
  await page.see(".markdown li input[type=checkbox]");
  await page.see(".markdown table td", "Checkout");
  await page.click(".markdown details:not([open]) summary", "Details for developers");
  await page.see(".markdown details[open]", "src/checkout/total.js");
  assert.match(run.comment, /<!-- localdost:/);
  assert.doesNotMatch((await page.texts(".markdown"))[0], /<!--|-->/);

  await page.click("button", "Show Markdown");
  await page.see(".comment-source");
  assert.deepEqual(await page.texts(".comment-source"), [run.comment]);
  await page.click("button", "Copy");
  await page.see("button", "Copied");
});

test("the arrow keys reach Steps, with its timings and readability checks", async (world) => {
  const { page } = world;
  const run = await openRun(world, "discount");
  await page.type("#tab-review", KEY.left);
  await page.see("#tab-steps[aria-selected=true]:focus");
  assert.equal((await page.texts(".timing")).length, run.steps.length);
  assert.equal((await page.texts(".readability")).length, 8);
});

test("odd files are marked, and an unread one makes the review incomplete", async (world) => {
  const { page } = world;
  await openRun(world, "odd-files");
  await page.see(".result-line.tone-warning li", "src/search/index.js");
  await page.click("[role=tab]", "Changed files");
  await page.click("button", "Raw diff");
  await page.see(".diff-head", "docs/old.md → docs/new.mdRenamed");
  await page.see(".diff-head", "logo.pngNewBinary");
  await page.see(".diff-head", "link.mdNewSymlink");
  await page.see(".diff-head", "start.shMode 100644 → 100755");
  await page.see(".diff-head", "index.jsNewNot read: too large");
});

test("a citation jumps to its line, deep in a long file", async (world) => {
  const { page } = world;
  await openRun(world, "long-file");
  await page.click(".excerpt .citation", `${LONG_FILE.path}, line ${LONG_FILE.changedLine}`);
  await page.see(".raw-diff [aria-current]", "export const tax");
  const inView = () => {
    const { top, bottom } = document
      .querySelector(".raw-diff [aria-current]")
      .getBoundingClientRect();
    return top > 100 && bottom < innerHeight;
  };
  await until("the line to be in view", () => page.run(inView));
  assert.ok((await page.texts(".code-line")).length < LONG_FILE.lines / 10);
});

test("Raw diff reaches the last of 3,000 files, and draws few of them", async (world) => {
  const { page } = world;
  await openRun(world, "many-files");
  await page.click("[role=tab]", "Changed files");
  await page.click("button", "Raw diff");
  await page.see(".line-text", "Product 1");
  await until("the last file", async () => {
    await page.run(() => scrollTo(0, document.body.scrollHeight));
    return (await page.texts(".line-text")).includes(`Product ${MANY_FILES}`);
  });
  assert.ok((await page.texts(".diff-file")).length < 40);
});

test("no tab is wider than the narrowest window", async (world) => {
  const { page } = world;
  const { runId } = await openRun(world, "scripted");
  await page.resize(900, 700);
  await until("the window to shrink", () => page.run(() => innerWidth === 900));
  for (const tab of [
    "review",
    "files?area=Checkout",
    "files?raw=true",
    "tests",
    "comment",
    "steps",
  ]) {
    await page.visit(`/runs/${runId}/${tab}`);
    assert.ok(await page.run(() => document.documentElement.scrollWidth <= innerWidth), tab);
  }
});
