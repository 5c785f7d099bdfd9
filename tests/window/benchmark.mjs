// The window's figures for scripts/bench/run: its start with many runs, and a very large diff.
import { join } from "node:path";
import { COMMAND, Desktop } from "./desktop.mjs";
import { makeRepo } from "./git.mjs";

const FILES = 3000;
const RUNS = 10_000;
const STARTS = 5;
const COPY_THE_RUN = `import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as db:
    for n in range(2, ${RUNS} + 1):
        db.execute("INSERT INTO runs (number, id, started, summary) SELECT ?1, id || ?1, started - ?1,"
            " json_set(summary, '$.runId', id || ?1) FROM runs WHERE number = 1", [n])
        db.execute("INSERT INTO run_bodies SELECT ?, body FROM run_bodies WHERE run = 1", [n])`;

/** From the request to start the program until the Inbox has its list. */
async function startMs(desktop) {
  const times = [];
  for (let start = 0; start <= STARTS; start++) {
    await desktop.closeWindow();
    const began = performance.now();
    const page = await desktop.openWindow();
    await page.visit("/inbox");
    await page.see(".inbox .state:not(.loading)");
    times.push(performance.now() - began);
  }
  return times.slice(1).sort((a, b) => a - b)[Math.floor(STARTS / 2)];
}

/** The longest time between two frames while `work` goes on. */
async function longestPauseMs(page, work) {
  await page.run(() => {
    const watch = (window.watch = { last: performance.now(), longest: 0 });
    const frame = () => {
      watch.longest = Math.max(watch.longest, performance.now() - watch.last);
      watch.last = performance.now();
      if (window.watch === watch) requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
  });
  await work();
  await page.painted();
  return Math.round(await page.run(() => window.watch.longest));
}

function scrollDown(step) {
  const box = document.scrollingElement;
  return new Promise((done) => {
    let frames = 200;
    const frame = () => {
      box.scrollTop += step;
      if (frames--) requestAnimationFrame(frame);
      else done(box.scrollTop);
    };
    frame();
  });
}

const desktop = new Desktop();
try {
  await desktop.start();
  const text = (rate) => `export function total(price) {\n  return price * ${rate};\n}\n`;
  const files = (count, rate) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, at) => [`src/p${at % 40}/m${at}.js`, text(rate)]),
    );
  const repo = makeRepo(desktop, "large", files(FILES, 1));
  repo.push("few", "Raise a few rates", files(5, 2));
  repo.push("all", "Raise every rate", files(FILES, 2));

  const empty = await startMs(desktop);
  await desktop.closeWindow();
  desktop.exec(COMMAND, ["review", repo.path, "--head", "few", "--tests", "none"]);
  desktop.exec("python3", [
    "-c",
    COPY_THE_RUN,
    join(desktop.env.LOCALDOST_DATA_DIR, "localdost.db"),
  ]);
  const full = await startMs(desktop);
  console.log(`Start: ${Math.round(empty)} ms with no runs, ${Math.round(full)} ms with ${RUNS}`);

  const { runId } = desktop.review(repo.path, "main", "all");
  const page = await desktop.openWindow();
  await page.see(".run-row");
  const open = (route, selector) => () => page.visit(route).then(() => page.see(selector));
  const scroll = (step) => async () => {
    if ((await page.run(scrollDown, step)) === 0) throw new Error("The diff did not scroll.");
  };
  const steps = {
    "Opening the run": open(`/runs/${runId}`, ".change-summary"),
    "Opening its raw diff": open(`/runs/${runId}/files?raw=true`, ".code-line"),
    "Scrolling 100 px a frame": scroll(100),
    "Scrolling 1,000 px a frame": scroll(1000),
  };
  for (const [name, work] of Object.entries(steps)) {
    console.log(`${name}: the longest pause is ${await longestPauseMs(page, work)} ms`);
  }
} finally {
  await desktop.stop();
}
