// A reporter for Jest 22 and later.
const { readFileSync } = require("node:fs");
const events = require("./events.cjs");

const { end, skip, done, failFile, failureOf, markedOrFiltered, plain, valuesIn } = events;

/** @param {string} text */
const withoutStack = (text) => text.split(/\n\s+at /)[0]?.trim() ?? "";

/**
 * @param {any} test
 * @returns {import("./events.cjs").Failure}
 */
function failure(test) {
  const detail = plain(test.failureMessages.join("\n\n"));
  const message = withoutStack(plain(test.failureMessages[0]));
  if (/Exceeded timeout of .* for a hook/.test(message) || /\b_?callCircusHook\b/.test(detail)) {
    return { fault: "setup", message, detail };
  }
  if (/Exceeded timeout of|Async callback was not invoked/.test(message)) {
    return { fault: "timeout", message, detail };
  }
  if (/Failing test passed even though/.test(message)) {
    return { fault: "unexpected-pass", message, detail };
  }
  const known = test.failureDetails?.[0];
  if (!known?.matcherResult && !/^(Error: )?(expect|assert)[.(]|^AssertionError/.test(message)) {
    return { fault: "error", message, detail };
  }
  // The message has them as Jest prints them, also where they were lost on the way from a worker.
  const printed = valuesIn(message);
  const { expected, actual } = printed.expected || !known ? printed : failureOf(known);
  return { fault: "assertion", message: message.replace(/^Error: /, ""), detail, expected, actual };
}

/**
 * Before version 30, Jest reports a test that is meant to fail like any that passes.
 * @param {string} file
 */
function titlesMeantToFail(file) {
  const marked = /\.failing\(\s*(["'`])(.*?)\1/g;
  return Array.from(readFileSync(file, "utf8").matchAll(marked), (found) => found[2]);
}

module.exports = class Reporter {
  /** @type {(test: any, result: any) => void} */
  onTestResult({ path: file, context }, result) {
    const { displayName } = context.config;
    const project = this.hasProjects && displayName ? [displayName.name ?? displayName] : [];
    const meantToFail = titlesMeantToFail(file);
    for (const test of result.testResults) {
      const name = { file, suites: [...project, ...test.ancestorTitles], title: test.title };
      const ms = test.duration ?? undefined;
      if (test.status === "failed") end(name, "failed", { ms, failure: failure(test) });
      else if (test.status === "todo") skip(name, "to-do");
      else if (test.status !== "passed") skip(name, markedOrFiltered(name, this.namePattern));
      else if (test.failing || meantToFail.includes(test.title)) skip(name, "expected-failure");
      else end(name, test.invocations > 1 ? "flaky" : "passed", { ms });
    }
    const error = result.testExecError;
    const detail = plain(result.failureMessage);
    if (!error || /must contain at least one test/.test(detail)) return;
    const cause = detail.match(/^\s*(\w*Error: .+|.*\berror TS\d+.*)/m)?.[1];
    const message = cause ?? withoutStack(plain(error.message || detail));
    failFile(file, { fault: result.testResults.length ? "setup" : "load", message, detail });
  }

  /** @param {{ projects?: string[], testNamePattern?: string }} settings */
  constructor(settings) {
    this.hasProjects = Boolean(settings.projects?.length);
    this.namePattern = settings.testNamePattern;
  }

  /** @type {(contexts: unknown, results: any) => void} */
  onRunComplete(_contexts, results) {
    if (!results.wasInterrupted && !results.runExecError) done();
  }
};
