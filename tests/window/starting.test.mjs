// One window for a data directory, its size, and a page that never starts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { pressCloseButton } from "./close-button.mjs";
import { Desktop, WINDOW_PROGRAM } from "./desktop.mjs";
import { makeShop } from "./shop.mjs";
import { until } from "./webdriver.mjs";

async function start(t, prepare = () => {}) {
  const desktop = new Desktop();
  t.after(() => desktop.stop());
  await prepare(desktop);
  await desktop.start();
  return desktop;
}

const windows = (desktop, name = "^localdost$") =>
  desktop.exec("xdotool", ["search", "--onlyvisible", "--name", name]).trim().split("\n");

test("a second start shows its run in the first window", async (t) => {
  const desktop = await start(t, (desktop) => desktop.startBus());
  const page = await desktop.openWindow();
  const run = desktop.review(makeShop(desktop), "main", "discount");
  desktop.exec("timeout", ["60", WINDOW_PROGRAM, "--run", run.runId]);
  await page.see("h1", run.subject.title);
  assert.equal(windows(desktop).length, 1);
});

test("the window opens at the size that it was closed at", async (t) => {
  const desktop = await start(t);
  const size = () => desktop.exec("xdotool", ["getwindowgeometry", windows(desktop)[0]]);
  const first = await desktop.spawn(WINDOW_PROGRAM, []);
  await until("the window", size);
  desktop.exec("xdotool", ["windowsize", "--sync", windows(desktop)[0], "1000", "700"]);
  await pressCloseButton(desktop);
  await until("the window to close", () => first.exitCode === 0);
  await desktop.spawn(WINDOW_PROGRAM, []);
  await until("the same size", () => size().includes("1000x700"));
});

test("a page that does not start in time is told of outside it", async (t) => {
  const desktop = await start(t, ({ env }) => void (env.LOCALDOST_START_SECONDS = "0"));
  await desktop.spawn(WINDOW_PROGRAM, []);
  await until("the advice", () => windows(desktop, "did not start"));
  assert.match(desktop.exec("cat", ["data/localdost.log"]), /localdost serve/);
});
