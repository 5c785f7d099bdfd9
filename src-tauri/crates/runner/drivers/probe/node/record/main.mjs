// A worker that runs test files and appends the calls that they make to a file, as JSON lines.
import { openSync, readFileSync, writeSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readJob } from "../job.mjs";
import { calleeOf } from "../model.mjs";
import { drive, driveAll, settle } from "../run/drive.mjs";
import { isolate, setGuard } from "../run/environment.mjs";
import { belongsToTests } from "../source/layout.mjs";
import { compile, Modules } from "../source/modules.mjs";
import { Resolver } from "../source/resolve.mjs";
import { Tools } from "../source/tools.mjs";
import { Framework } from "./framework.mjs";
import { Recorder } from "./recorder.mjs";
import { rewriteTest } from "./rewrite.mjs";
import { absorber } from "./stand-ins.mjs";

/** @typedef {{ job: string, side: import("../job.mjs").SideName, tests: string[], out: string }} Task */

const MOST_CALLS_PER_FILE = 25_000;
/** So that one function leaves room for those that are tested after it. */
const MOST_CALLS_PER_CALLEE = 2000;
const LOAD_MS = 15_000;
const TEST_MS = 2000;

/** @type {Task} */
const task = JSON.parse(readFileSync(process.argv[2] ?? "", "utf8"));
const job = readJob(task.job);
const root = task.side === "head" ? job.headDir : job.baseDir;
const changed = new Set(job.files.flatMap((file) => [file.path, file.oldPath ?? file.path]));
const resolver = new Resolver(root, changed);
const tools = new Tools(job.toolsDir);
const out = openSync(task.out, "a");
/** @type {string[]} */
const callbacks = [];
/** @type {Map<string, { run: Function, source: string }>} */
const cache = new Map();
const seen = new Set();

/** @param {string} path */
const isTestCode = (path) =>
  !changed.has(path) && (belongsToTests(path) || task.tests.includes(path));

/** @param {string} path */
function compiled(path) {
  const known = cache.get(path);
  if (known) return known.run;
  const source = readFileSync(join(root, path), "utf8");
  const plain = tools.transpile(source, path);
  const code = isTestCode(path)
    ? rewriteTest(plain, tools.parse(plain), callbacks)
    : plain.replaceAll("import.meta", "__meta");
  const run = compile(code, join(root, path), isTestCode(path) && /\bawait\b/.test(code));
  cache.set(path, { run, source });
  return run;
}

/** @param {string} specifier @param {string} from */
const importsForEffect = (specifier, from) =>
  [...(cache.get(from)?.source ?? "").matchAll(/^\s*(?:import|require\()\s*["'](.+?)["']/gm)].some(
    (match) => match[1] === specifier,
  );

/** @param {string} test */
async function record(test) {
  let calls = 0;
  /** @type {Map<string, number>} */
  const byCallee = new Map();
  const recorder = new Recorder(callbacks, (probe) => {
    const callee = calleeOf(probe.call);
    const count = byCallee.get(callee) ?? 0;
    if (count >= MOST_CALLS_PER_CALLEE || calls >= MOST_CALLS_PER_FILE) return;
    const line = JSON.stringify({ ...probe, origin: `${task.side}-test` });
    if (seen.has(line)) return;
    seen.add(line);
    byCallee.set(callee, count + 1);
    calls++;
    writeSync(out, `${line}\n`);
  });
  const framework = new Framework();
  Object.assign(globalThis, framework.globals);
  /** @type {import("../source/modules.mjs").Loading["intercept"]} */
  const intercept = (specifier, from, load) => {
    if (!isTestCode(from)) return load();
    try {
      const exports = framework.module(specifier) ?? load();
      const found = resolver.resolve(specifier, dirname(join(root, from)));
      const path = found && relative(root, found.file);
      if (path && !isTestCode(path) && !path.endsWith(".json"))
        recorder.imported(path, exports, importsForEffect(specifier, from));
      return exports;
    } catch {
      return absorber({ __esModule: true });
    }
  };
  const modules = new Modules({ resolver, compiled, hooks: recorder, intercept });
  /** @param {() => unknown} step */
  function* attempt(step) {
    try {
      yield* settle(step());
    } catch {
      // The calls up to the failure are recorded all the same.
    }
  }
  const load = () => (modules.load(test), modules.loaded.get(test)?.done);
  await drive(attempt(load), LOAD_MS);
  recorder.loading = false;
  let { setup } = recorder;
  /** @param {Framework["queue"][number]} entry */
  function* runTest({ steps, lasting }) {
    recorder.setup = setup;
    for (const step of steps())
      yield* attempt(() => step.call(framework.context, framework.context));
    if (lasting) ({ setup } = recorder);
  }
  setGuard(true);
  await driveAll(() => {
    const entry = framework.queue.shift();
    return entry && runTest(entry);
  }, TEST_MS);
  setGuard(false);
  const isFar = ![...changed].some((path) => modules.loaded.has(path));
  writeSync(out, `${JSON.stringify({ ended: test, isFar })}\n`);
}

const { exit } = isolate();
for (const test of task.tests) {
  writeSync(out, `${JSON.stringify({ started: test })}\n`);
  await record(test);
}
exit(0);
