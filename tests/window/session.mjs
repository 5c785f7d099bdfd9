import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Desktop, ROOT } from "./desktop.mjs";
import { makeShop } from "./shop.mjs";
import { KEY, until } from "./webdriver.mjs";

/**
 * One window and one shop repo for all tests of a file. It gives a `test` function that hands
 * them over, and that leaves a screenshot in test-results/ when a test fails.
 */
export function windowTests(makeRepo = makeShop) {
  const world = { desktop: new Desktop() };
  before(() => start(world, makeRepo));
  after(() => world.desktop.stop());
  return (name, body) => test(name, () => run(name, body, world));
}

/** As `windowTests`, but each test has a window, a repo and a data directory of its own. */
export function separateWindowTests(makeRepo) {
  return (name, body) =>
    test(name, async (context) => {
      const world = { desktop: new Desktop() };
      context.after(() => world.desktop.stop());
      await start(world, makeRepo);
      await run(name, body, world);
    });
}

async function start(world, makeRepo) {
  await world.desktop.start();
  world.repo = makeRepo(world.desktop);
  world.page = await world.desktop.openWindow();
}

async function run(name, body, world) {
  try {
    await body(world);
  } catch (error) {
    await keepScreenshot(world.page, name).catch(console.error);
    throw error;
  }
}

async function keepScreenshot(page, name) {
  const folder = join(ROOT, "test-results");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name.replace(/\W+/g, "-")}.png`), await page.screenshot());
}

export async function openForm(page, folder) {
  await page.visit("/runs");
  await page.click("main a[href='#/new']");
  await page.type("#folder", folder + KEY.enter);
}

/** Reviews a branch from the terminal and opens its run. */
export async function openRun({ desktop, repo, page }, branch) {
  const run = desktop.review(repo, "main", branch);
  await page.visit(`/runs/${run.runId}`);
  await page.see("h1", run.subject.title);
  return run;
}

/** Chooses the folder in the system's dialog, and waits until the page's field has it. */
export async function answerFolderDialog({ page, desktop }, folder, field) {
  const xdotool = (...args) => desktop.exec("xdotool", args).trim();
  const findDialog = () => xdotool("search", "--onlyvisible", "--name", "Choose a git repo");
  // A Return that arrives just as the dialog closes would send the page's form.
  await page.run(() => {
    window.ignoreKey = (event) => (event.preventDefault(), event.stopPropagation());
    addEventListener("keydown", window.ignoreKey, true);
  });
  xdotool("windowfocus", "--sync", await until("the dialog", findDialog));
  xdotool("key", "ctrl+l");
  xdotool("type", folder);
  const value = () => page.run((selector) => document.querySelector(selector)?.value, field);
  await until("the dialog's answer", async () => {
    if ((await value()) === folder) return true;
    findDialog();
    xdotool("key", "Return");
  });
  await page.painted();
  await page.run(() => removeEventListener("keydown", window.ignoreKey, true));
}
