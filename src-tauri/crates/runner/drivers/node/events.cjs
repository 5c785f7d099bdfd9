// What every reporter shares: the job that it was given, and the events that it writes.
const { appendFileSync, existsSync, readFileSync } = require("node:fs");
const { inspect, stripVTControlCharacters } = require("node:util");

/**
 * @typedef {{ file: string, suites: string[], title: string }} Name
 * @typedef {"assertion" | "error" | "setup" | "load" | "timeout" | "unexpected-pass"} Fault
 * @typedef {"passed" | "failed" | "flaky" | "skipped"} Status
 * @typedef {{ expected?: string, actual?: string }} Values
 * @typedef {{ fault: Fault, message: string, detail: string } & Values} Failure
 * @typedef {"marked" | "expected-failure" | "to-do" | "filtered" | "exited"} SkipKind
 * @typedef {{ kind: SkipKind, reason?: string }} Skip
 * @typedef {{ ms?: number, failure?: Failure, skip?: Skip, attachments?: string[] }} Outcome
 */

const LONGEST_TEXT = 20_000;
// Read at once: a test may replace the environment, or mock these.
const { LOCALDOST_EVENTS: eventsFile = "", LOCALDOST_JOB: jobFile = "" } = process.env;
const { stringify } = JSON;

/** @type {{ files: string[] | null, except: string[], titles: string | null }} */
const job = JSON.parse(readFileSync(jobFile, "utf8"));

/** @param {object} event */
function emit(event) {
  const line = stringify(event, (_key, value) =>
    // Half of a surrogate pair is not valid in UTF-8.
    typeof value === "string" ? Buffer.from(value.slice(0, LONGEST_TEXT)).toString() : value,
  );
  appendFileSync(eventsFile, `${line}\n`);
}

/** @param {Name} name */
const start = (name) => emit({ event: "start", ...name });

/** @type {(name: Name, status: Status, outcome?: Outcome) => void} */
const end = (name, status, outcome) => emit({ event: "end", ...name, status, ...outcome });

/** @type {(name: Name, kind: SkipKind, reason?: string) => void} */
const skip = (name, kind, reason) => end(name, "skipped", { skip: { kind, reason } });

const done = () => emit({ event: "done" });

/** @type {(file: string, failure: Failure) => void} */
const failFile = (file, failure) => end({ file, suites: [], title: "" }, "failed", { failure });

/** @param {unknown} value */
const show = (value) => inspect(value, { depth: 6, breakLength: 100 });

/** @param {unknown} text */
const plain = (text) => stripVTControlCharacters(String(text ?? ""));

/**
 * What an error wraps. A failed `fetch`, or a refused connection to two addresses, says no more
 * by itself.
 * @param {any} error
 * @returns {string[]}
 */
function causesOf(error, depth = 3) {
  const inner = error?.cause ?? error?.errors?.[0];
  return inner && depth > 0 ? [plain(inner.message ?? inner), ...causesOf(inner, depth - 1)] : [];
}

/**
 * @param {any} error Anything can be thrown.
 * @param {Fault} [fault] Default: told from the error.
 * @returns {Failure}
 */
function failureOf(error, fault) {
  const message = plain(error?.message ?? error);
  const isAssertion = /Assertion/.test(`${error?.name}`) || Boolean(error?.matcherResult);
  const source = error?.matcherResult ?? error;
  // These operators hold what the value must not be, or no value at all.
  const compares = !/^(not|doesNot|fail|throws|rejects|!=)/.test(`${error?.operator}`);
  const hasValues = source?.expected !== undefined || source?.actual !== undefined;
  const values = hasValues && compares && error.showDiff !== false && source.pass !== true;
  return {
    fault: fault ?? (isAssertion ? "assertion" : "error"),
    message: isAssertion || !error?.name ? message : `${error.name}: ${message}`,
    detail: plain([error?.stack, ...causesOf(error)].filter(Boolean).join("\nCaused by: ")),
    ...(values && { expected: show(source.expected), actual: show(source.actual) }),
  };
}

/**
 * The values in a message of Jest's or Playwright's `expect`.
 * @param {string} message
 * @returns {Values}
 */
function valuesIn(message) {
  /** @param {string} label */
  const after = (label) =>
    message.match(new RegExp(`^[ \\t]*${label}[\\w ()=]*:(?: +|\\n +)(.+)$`, "m"))?.[1];
  const [expected, actual] = [after("Expected"), after("Received")];
  if (expected && actual) return { expected, actual };
  const diff = message.match(/^- Expected.*\n\+ Received.*\n\n((?:[-+ @].*(?:\n|$))+)/m)?.[1];
  if (!diff) return {};
  /** @param {string} other */
  const side = (other) =>
    diff
      .trimEnd()
      .split("\n")
      .filter((line) => !line.startsWith(other))
      .map((line) => (line.startsWith("@") ? "…" : line.slice(2)))
      .join("\n");
  return { expected: side("+"), actual: side("-") };
}

/**
 * Whether to load a file. One with no tests may hold hooks that the picked ones need.
 * @param {string} file
 */
function isWanted(file) {
  if (!job.files || job.files.includes(file)) return true;
  const definesTests = /^[ \t]*[fx]?(describe|context|suite|it|test|specify)\b[.\w]*\s*[('"]/m;
  const source = readFileSync(file, "utf8");
  const hasRootHook = /^(before|after)(Each|All)?\s*\(/m.test(source);
  return hasRootHook || !definesTests.test(source);
}

/** @type {Map<string, boolean>} */
const focusedFiles = new Map();

/**
 * For a framework that reports a test that it filtered away like one that is marked as skipped.
 * @param {Name} name
 * @param {string | RegExp | undefined} pattern Its filter of names.
 * @returns {SkipKind}
 */
function markedOrFiltered({ file, suites, title }, pattern) {
  if (!focusedFiles.has(file)) {
    const focus = /^[ \t]*((describe|suite|it|test)(\.\w+)*\.only\b|f(describe|it)[.(])/m;
    focusedFiles.set(file, existsSync(file) && focus.test(readFileSync(file, "utf8")));
  }
  const isUnmatched = pattern && !new RegExp(pattern, "i").test([...suites, title].join(" "));
  return focusedFiles.get(file) || isUnmatched ? "filtered" : "marked";
}

module.exports = {
  job,
  start,
  end,
  skip,
  done,
  failFile,
  show,
  plain,
  failureOf,
  valuesIn,
  isWanted,
  markedOrFiltered,
};
