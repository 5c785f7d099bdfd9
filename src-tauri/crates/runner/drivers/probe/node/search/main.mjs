// A worker that searches for differences, and keeps a file up to date with what it has found.
import { readFileSync } from "node:fs";
import { readJob, replaceJson } from "../job.mjs";
import { isolate } from "../run/environment.mjs";
import { Search } from "./search.mjs";

/**
 * @typedef {{ job: string, seeds: string, seed: number, ms: number, out: string }} Task
 * @typedef {object} Progress
 * @property {import("./findings.mjs").Finding[]} findings
 * @property {number} calls
 * @property {{ path: string, name: string, calls: number }[]} functions the changed ones
 * @property {Record<string, number[]>} reachedLines
 * @property {Record<string, string>} failures why a file did not load
 * @property {boolean} done
 * @property {boolean} isLate the clock has cut a stage short
 */

const SAVE_MS = 1000;
const now = performance.now.bind(performance);
/** @type {Task} */
const task = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const { exit } = isolate();
// Most mutants throw, and nobody reads their stacks.
Error.stackTraceLimit = 2;
let saved = 0;
let isLate = false;

/** @param {Search} search @param {boolean} done */
function save({ pair, findings }, done) {
  const { head, base } = pair;
  const causes = [...head.points, ...base.points].flatMap((point) => point.causes);
  const functions = new Map(
    [...causes, ...head.constants.values()].map(({ path, name }) => {
      const key = `${path}#${name}`;
      return [key, { path, name, calls: pair.tally.get(key) ?? 0 }];
    }),
  );
  /** @type {Progress["reachedLines"]} */
  const reachedLines = {};
  for (const point of head.points.filter(({ ran, lines }) => ran && lines.length))
    (reachedLines[point.path] ??= []).push(...point.lines);
  const failures = Object.fromEntries([...base.failures, ...head.failures]);
  /** @type {Progress} */
  const progress = {
    ...{ findings: [...findings.all.values()], functions: [...functions.values()] },
    ...{ calls: pair.calls, reachedLines, failures, done, isLate },
  };
  replaceJson(task.out, progress);
  saved = now();
}

try {
  // However long the start takes on a busy machine, each stage gets its share of what is left.
  let started = 0;
  const search = new Search(readJob(task.job), task.seed, (share) => {
    const hasTime = now() < started + (task.ms - started) * share;
    isLate ||= !hasTime;
    if (now() - saved > SAVE_MS) save(search, false);
    return hasTime;
  });
  started = Math.min(now(), task.ms);
  await search.run(JSON.parse(readFileSync(task.seeds, "utf8")));
  save(search, true);
  exit(0);
} catch (error) {
  process.stderr.write(`${Object(error).stack}\n`);
  exit(1);
}
