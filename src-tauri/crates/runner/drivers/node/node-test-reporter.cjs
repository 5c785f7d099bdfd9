// Reports the tests of the one file that its process runs.
const { writeFileSync } = require("node:fs");
const { end, skip, failureOf } = require("./events.cjs");

const { LOCALDOST_FILE: file = "", LOCALDOST_STATE: stateFile = "" } = process.env;
writeFileSync(stateFile, "running");

/** @type {Record<string, import("./events.cjs").Fault>} */
const FAULTS = { hookFailed: "setup", testTimeoutFailure: "timeout" };

/** @typedef {{ name: import("./events.cjs").Name, error: any }} Cancelled */

/** @param {any} error */
const failure = (error) => failureOf(error?.cause ?? error, FAULTS[error?.failureType]);

/** @param {AsyncIterable<{ type: string, data: any }>} events */
module.exports = async function* report(events) {
  /** @type {string[]} */
  const open = [];
  /** @type {Cancelled[]} Tests that wait for their parent to tell why they never ran. */
  let cancelled = [];
  let hasFailure = false;
  let lastNesting = 0;
  for await (const { type, data } of events) {
    if (type === "test:start") open.splice(data.nesting, Infinity, data.name);
    if (type !== "test:pass" && type !== "test:fail") continue;
    const name = { file, suites: open.slice(0, data.nesting), title: data.name };
    const { error, duration_ms: ms, type: kind } = data.details;
    const isGroup = kind === "suite" || lastNesting > data.nesting;
    lastNesting = data.nesting;
    if (data.todo) {
      if (!isGroup) skip(name, "to-do");
    } else if (data.skip) {
      const reason = typeof data.skip === "string" ? data.skip : "";
      const isFiltered = /^(test name does not match|'only' option not set)/.test(reason);
      skip(name, isFiltered ? "filtered" : "marked", reason);
    } else if (type === "test:pass") {
      if (!isGroup) end(name, "passed", { ms });
    } else if (error?.failureType === "cancelledByParent" && data.nesting > 0) {
      if (!isGroup) cancelled.push({ name, error });
    } else {
      hasFailure = true;
      const onlyRepeats = error?.failureType === "subtestsFailed";
      for (const it of cancelled) {
        end(it.name, "failed", { failure: failure(onlyRepeats ? it.error : error) });
      }
      if (!onlyRepeats && cancelled.length === 0) {
        end(name, "failed", { ms, failure: failure(error) });
      }
      cancelled = [];
    }
  }
  for (const it of cancelled) end(it.name, "failed", { failure: failure(it.error) });
  writeFileSync(stateFile, hasFailure ? "failed" : "passed");
  yield "";
};
