// Starting the app, making runs, and finding them again.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { WINDOW_PROGRAM } from "./desktop.mjs";
import { answerFolderDialog, openForm, openRun, windowTests } from "./session.mjs";
import { KEY } from "./webdriver.mjs";

const test = windowTests();

test("a folder and two branches give a review, with no terminal", async ({ page, repo }) => {
  await openForm(page, repo);
  await page.click("#head option", "discount");
  await page.type("#description", "Members pay less");
  await page.click(".test-choice label", "None");
  await page.click("button", "Start review");
  await page.see(".run-head", "shop · discount into main");
  await page.see(".change-summary", "3 files, +4 −1");
  await page.click("[role=tab]", "Steps");
  await page.see(".description", "Members pay less");
});

test("a bad folder and a bad revision each name their cause", async ({ page, desktop, repo }) => {
  await openForm(page, join(desktop.home, "bin"));
  await page.see("[role=alert]", join(desktop.home, "bin"));
  assert.match((await page.texts("[role=alert]"))[0], /git/i);
  assert.deepEqual(await page.texts(".change-form"), []);

  await openForm(page, repo);
  await page.click("#head option", "Another revision");
  await page.type("#head-revision", `no-such-branch${KEY.enter}`);
  await page.see("[role=alert]", "no-such-branch");
  await page.type("#app-url", `staging${KEY.enter}`);
  await page.see("[role=alert]", "no web address");
});

test("uncommitted work is reviewed, and checked again", async ({ page, repo }) => {
  const edit = (text) => writeFileSync(join(repo, "README.md"), `# Shop\n${text}`);
  edit("One\n");
  await openForm(page, repo);
  await page.click("label", "Uncommitted work");
  await page.click(".test-choice label", "None");
  await page.click("button", "Start review");
  await page.see(".change-summary", "1 file, +1 −0");
  edit("One\nTwo\n");
  await page.click("button", "Check again");
  await page.see(".change-summary", "1 file, +2 −0");
  edit("");
});

test("a review made in the terminal appears in the open list", async ({ page, desktop, repo }) => {
  await page.visit("/runs");
  await page.see("h1", "Runs");
  assert.doesNotMatch((await page.texts("main"))[0], /long-file/);
  desktop.review(repo, "main", "long-file");
  await page.see("li:first-child .run-row", "long-file into main");
});

test("a deleted run is gone", async (world) => {
  const { page } = world;
  const { runId } = await openRun(world, "scripted");
  await page.click("button", "Delete…");
  await page.click("dialog button", "Delete run");
  await page.see("h1", "Runs");
  assert.deepEqual(await page.texts(`a[href*="${runId}"]`), []);
  await page.visit(`/runs/${runId}`);
  await page.see("[role=alert]", "There is no such run.");
});

test("the list pages, and the keyboard goes back and forward", async ({ page, desktop, repo }) => {
  for (let made = 0; made < 25; made++) desktop.review(repo, "main", "main");
  await page.visit("/runs");
  await page.see("nav", "Page 1 of 2");
  await page.click("button", "Older");
  await page.see(".run-row", "discount into main");
  await page.press(KEY.alt, KEY.left);
  await page.see("nav", "Page 1 of 2");
  await page.press(KEY.alt, KEY.right);
  await page.see("nav", "Page 2 of 2");
});

test("both themes apply, and the choice is kept", async ({ page }) => {
  const background = () => page.run(() => getComputedStyle(document.body).backgroundColor);
  await page.click(".sidebar a", "Settings");
  await page.click("label", "Dark");
  assert.equal(await background(), "rgb(25, 25, 23)");
  await page.reload();
  await page.see("label:has(:checked)", "Dark");
  assert.equal(await background(), "rgb(25, 25, 23)");
  await page.click("label", "Light");
  assert.equal(await background(), "rgb(255, 255, 255)");
});

test("the system's dialog picks the folder", async ({ page, desktop, repo }) => {
  await page.visit("/new");
  await page.click("button", "Choose folder");
  await answerFolderDialog({ page, desktop }, repo, "#folder");
  await page.see("#head option", "discount");
});

test("--run opens on that run, and --demo on the demo", async (world) => {
  const { desktop, repo } = world;
  const { runId } = desktop.review(repo, "main", "discount");
  world.page = await desktop.openWindow("--run", runId);
  await world.page.see(".run-head", "discount into main");

  world.page = await desktop.openWindow("--demo");
  await world.page.see("[aria-label='Risks to test'] .code-line");
});

test("a data directory that cannot be opened shows as an error, until it is mended", async (world) => {
  const data = world.desktop.env.LOCALDOST_DATA_DIR;
  renameSync(data, `${data}-kept`);
  writeFileSync(data, "A file, where a folder should be.");
  try {
    world.page = await world.desktop.openWindow();
    await world.page.see("[role=alert]", data);
  } finally {
    rmSync(data);
    renameSync(`${data}-kept`, data);
  }
  await world.page.click("button", "Try again");
  await world.page.see("main h1");
  await world.page.click(".sidebar a", "Runs");
  await world.page.see(".run-row");
});

test("with no display, the program says so and exits 2", ({ desktop }) => {
  const env = { ...desktop.env, DISPLAY: undefined, GDK_BACKEND: "x11" };
  const { status, stderr } = spawnSync(WINDOW_PROGRAM, { env, encoding: "utf8" });
  assert.equal(status, 2);
  assert.match(stderr, /no display[^]*localdost review/);
});
