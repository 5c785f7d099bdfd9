// A reporter for Playwright Test.
const { start, end, skip, done, failFile, plain, valuesIn } = require("./events.cjs");

/** @param {any} result */
const failedInHook = (result) =>
  result.steps.find((/** @type {any} */ step) => step.error)?.category === "hook";

/**
 * @param {any} result
 * @returns {import("./events.cjs").Failure}
 */
function failure(result) {
  const [error] = result.errors;
  const message = plain(error?.message ?? error?.value ?? "The test was expected to fail.");
  const texts = result.errors.map((/** @type {any} */ it) => it.stack ?? it.message);
  const detail = plain(texts.join("\n\n"));
  if (result.status === "passed") return { fault: "unexpected-pass", message, detail };
  if (failedInHook(result)) return { fault: "setup", message, detail };
  if (result.status === "timedOut") return { fault: "timeout", message, detail };
  if (!/\bexpect\(/.test(message)) return { fault: "error", message, detail };
  const own = message.split("\nCall log:")[0]?.trim() ?? "";
  return { fault: "assertion", message: own.replace(/^Error: /, ""), detail, ...valuesIn(own) };
}

module.exports = class Reporter {
  /** @type {any[]} */
  errors = [];
  ended = 0;
  /** @type {Map<string, import("./events.cjs").Failure>} The latest of each file. */
  failures = new Map();

  /** @param {{ hasProjects: boolean }} options */
  constructor({ hasProjects }) {
    this.hasProjects = hasProjects;
  }

  /** @param {any} test */
  nameOf(test) {
    const [, project, , ...suites] = test.titlePath().slice(0, -1);
    let file = test.parent;
    while (file.parent?.parent?.parent) file = file.parent;
    return {
      file: file.location.file,
      suites: this.hasProjects ? [project, ...suites] : suites,
      title: test.title,
    };
  }

  /** @param {any} test */
  onTestBegin(test) {
    start(this.nameOf(test));
  }

  /** @type {(test: any, result: any) => void} */
  onTestEnd(test, result) {
    this.ended += 1;
    const name = this.nameOf(test);
    const attachments = result.attachments.flatMap((/** @type {any} */ it) =>
      it.path && (it.name === "trace" || /^(image|video)\//.test(it.contentType)) ? [it.path] : [],
    );
    const outcome = { ms: result.duration, attachments };
    const earlier = this.failures.get(name.file);
    if (
      result.status === "skipped" &&
      test.expectedStatus !== "skipped" &&
      earlier?.fault === "setup"
    ) {
      end(name, "failed", { failure: earlier });
    } else if (result.status === "skipped") {
      const note = test.annotations.find((/** @type {any} */ it) => /^(skip|fixme)$/.test(it.type));
      skip(name, note?.type === "fixme" ? "to-do" : "marked", note?.description);
    } else if (result.status === "passed" && test.expectedStatus === "passed") {
      end(name, result.retry > 0 ? "flaky" : "passed", outcome);
    } else if (result.status === test.expectedStatus) {
      end(name, "skipped", { ...outcome, skip: { kind: "expected-failure" } });
    } else if (result.retry >= test.retries) {
      this.failures.set(name.file, failure(result));
      end(name, "failed", { ...outcome, failure: this.failures.get(name.file) });
    }
  }

  /** @param {any} error */
  onError(error) {
    if (!/No tests found/.test(error.message)) this.errors.push(error);
  }

  /** @param {{ status: string }} result */
  onEnd({ status }) {
    for (const { location, message, value, stack } of this.errors) {
      const fault = this.ended > 0 ? "error" : "load";
      // The outermost frame of the repo's is the test file, where a helper has thrown.
      const frames = plain(stack).match(/(?<=^\s+at (?:.*\()?(?:file:\/\/)?)\/.*?(?=:\d+:\d+)/gm);
      const file = frames?.findLast((it) => !it.includes("/node_modules/")) ?? location?.file;
      failFile(file ?? "", {
        fault,
        message: plain(message ?? value),
        detail: plain(stack),
      });
    }
    if (status === "passed" || status === "failed") done();
  }

  printsToStdio() {
    return false;
  }
};
