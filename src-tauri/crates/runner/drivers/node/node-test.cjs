// Usage: node-test.cjs PROGRAM FLAGS...
// Runs each file in a process of its own, as `node --test` does. That command would not say which
// file a test came from when a helper defines it, nor why a file did not load.
const { spawn } = require("node:child_process");
const { existsSync, readFileSync, rmSync } = require("node:fs");
const { availableParallelism } = require("node:os");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");
const { job, skip, done, failFile, plain } = require("./events.cjs");

const KEPT_OUTPUT = 16_000;
const [program = "node", ...flags] = process.argv.slice(2);
const reporter = pathToFileURL(join(__dirname, "node-test-reporter.cjs")).href;
const preload = ["--require", join(__dirname, "node-test-exit.cjs")];
const reporting = ["spec", reporter].flatMap((name) => [
  `--test-reporter=${name}`,
  "--test-reporter-destination=stdout",
]);

/** @type {(file: string, index: number) => Promise<void>} */
async function runFile(file, index) {
  const stateFile = `${process.env.LOCALDOST_JOB}.${index}`;
  const exitFile = `${stateFile}.exited`;
  for (const old of [stateFile, exitFile]) rmSync(old, { force: true });
  const env = { ...process.env, LOCALDOST_FILE: file, LOCALDOST_STATE: stateFile };
  const child = spawn(program, [...flags, ...preload, ...reporting, file], { env });
  child.stdin.end();
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output = (output + text).slice(-KEPT_OUTPUT);
      process.stdout.write(text);
    });
  }
  const status = await new Promise((resolve) =>
    child.on("close", (code, signal) => resolve(code ?? signal)),
  );
  // Absent when the file never reached a test.
  const state = existsSync(stateFile) ? readFileSync(stateFile, "utf8") : undefined;
  // A plain script may end so. Only the base can tell whether tests were still to come.
  if (status === 0 && state === undefined && existsSync(exitFile)) {
    return skip({ file, suites: [], title: "" }, "exited");
  }
  if (state === "failed" || (status === 0 && state !== "running")) return;
  const detail = plain(output);
  const error = detail.match(/^\W*(\w*Error\b.*)/m)?.[1];
  // Before any test, its last words are the cause, such as an option that this Node lacks.
  const lastWords = state === undefined ? ` ${detail.trim().split("\n").at(-1)}`.trimEnd() : "";
  const message = error ?? `The file's process ended early, with status ${status}.${lastWords}`;
  failFile(file, { fault: state === undefined ? "load" : "error", message, detail });
}

async function main() {
  const waiting = [...(job.files ?? []).entries()];
  const asked = flags.join(" ").match(/--test-concurrency[= ](\d+)/)?.[1];
  const width = Math.max(1, Number(asked ?? availableParallelism() - 1));
  const work = async () => {
    for (let next; (next = waiting.shift());) await runFile(next[1], next[0]);
  };
  await Promise.all(Array.from({ length: width }, work));
  done();
}

void main();
