// How the window starts and ends: once, at its size, with a bare PATH, blank, or killed.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pressCloseButton } from "./close-button.mjs";
import { COMMAND, Desktop, WINDOW_PROGRAM } from "./desktop.mjs";
import { makeShop } from "./shop.mjs";
import { makeTestedShop } from "./tested-shop.mjs";
import { until } from "./webdriver.mjs";

async function start(t, prepare = () => {}) {
  const desktop = new Desktop();
  t.after(() => desktop.stop());
  await prepare(desktop);
  await desktop.start();
  return desktop;
}

test("a second start shows its run in the first window", async (t) => {
  const desktop = await start(t, (desktop) => desktop.startBus());
  const page = await desktop.openWindow();
  const run = desktop.review(makeShop(desktop), "main", "discount");
  desktop.exec("timeout", ["60", WINDOW_PROGRAM, "--run", run.runId]);
  await page.see("h1", run.subject.title);
  assert.equal((await desktop.findWindows()).length, 1);
});

test("the window opens at the size that it was closed at", async (t) => {
  const desktop = await start(t);
  const size = async () =>
    desktop.exec("xdotool", ["getwindowgeometry", ...(await desktop.findWindows())]);
  const first = await desktop.spawn(WINDOW_PROGRAM, []);
  const [window] = await desktop.findWindows();
  desktop.exec("xdotool", ["windowsize", "--sync", window, "1000", "700"]);
  await pressCloseButton(desktop);
  await until("the window to close", () => first.exitCode === 0);
  await desktop.spawn(WINDOW_PROGRAM, []);
  await until("the same size", async () => (await size()).includes("1000x700"));
});

test("a page that does not start in time is told of outside it", async (t) => {
  const desktop = await start(t, ({ env }) => void (env.LOCALDOST_START_SECONDS = "0"));
  await desktop.spawn(WINDOW_PROGRAM, []);
  await desktop.findWindows("did not start");
  assert.match(desktop.exec("cat", ["data/localdost.log"]), /localdost serve/);
});

test("with no GPU, the screen itself shows the page's text", async (t) => {
  const desktop = await start(t);
  await desktop.spawn(WINDOW_PROGRAM, []);
  const read = () =>
    desktop.exec("sh", ["-c", "xwd -root -silent | xwdtopnm | OMP_THREAD_LIMIT=1 tesseract - -"]);
  await until("the text", () => read().includes("Welcome to localdost"));
});

test("a window with a bare PATH runs tests, and leaves nothing when it is killed", async (t) => {
  const desktop = await start(t);
  const [repo, bare] = [makeTestedShop(desktop), join(desktop.home, "bare")];
  const run = (...args) => desktop.exec(COMMAND, args);
  for (const branch of desktop
    .exec("git", ["branch", "--format=%(refname:short)"], repo)
    .split("\n")) {
    if (!["", "main", "endless"].includes(branch))
      desktop.exec("git", ["branch", "-D", branch], repo);
  }
  run("dot", "add", repo, "--no-wait");
  mkdirSync(bare);
  symlinkSync("/usr/bin/bwrap", join(bare, "bwrap"));
  const window = await desktop.spawn("env", [`PATH=${bare}`, WINDOW_PROGRAM]);

  const scratch = join(desktop.env.LOCALDOST_DATA_DIR, "scratch");
  const testsRun = () =>
    /\bnode\b/.test(desktop.exec("sh", ["-c", 'ps -eo args | grep -F -- "$0"', scratch]));
  await until("a test to run", testsRun);
  window.kill("SIGKILL");
  await until("all of it to go", () => !testsRun() && readdirSync(scratch).length === 0);
  assert.match(run("run", "list"), /Interrupted/);
});
