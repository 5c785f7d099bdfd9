// A reporter for Vitest 0.34 and later. It reads the task tree, which all of them share.
import { relative } from "node:path";
import events from "./events.cjs";

const { job, end, skip, done, failFile, failureOf, markedOrFiltered, plain } = events;

/** @type {RegExp | undefined} */
let namePattern;

/**
 * @param {any} error
 * @param {import("./events.cjs").Fault} [fault]
 */
function failure(error, fault) {
  if (/^Expect test to fail/.test(error?.message)) return failureOf(error, "unexpected-pass");
  const isTimeout = /^Test timed out/.test(error?.message);
  const { expected, ...rest } = failureOf(error, fault ?? (isTimeout ? "timeout" : undefined));
  const hasValues = expected !== rest.actual && !/ to not | not to /.test(rest.message);
  // Vitest has printed both values already.
  return hasValues
    ? { ...rest, expected: plain(error.expected), actual: plain(error.actual) }
    : { ...rest, actual: undefined };
}

/** @param {any} task */
const hookFailed = (task) =>
  Object.values(task.result?.hooks ?? {}).some((state) => state === "run" || state === "fail");

/**
 * @param {any} task A test or a group.
 * @param {string} file
 * @param {string[]} suites
 * @param {any} [inherited] The error of a hook around it.
 * @returns {boolean} Whether that error was reported.
 */
function report(task, file, suites, inherited) {
  const { state, duration: ms, errors, retryCount } = task.result ?? {};
  const [error] = errors ?? [];
  if (task.tasks) {
    const inner = task.filepath ? suites : [...suites, task.name];
    /** @type {boolean[]} */
    const told = task.tasks.map((/** @type {any} */ it) =>
      report(it, file, inner, error ?? inherited),
    );
    if (error && !told.includes(true) && !/^No test (suite )?found/.test(error.message)) {
      const fault = task.tasks.length ? "setup" : "load";
      end({ file, suites: inner, title: "" }, "failed", { failure: failure(error, fault) });
    }
    return told.includes(true);
  }
  const name = { file, suites, title: task.name };
  if (state === "fail") {
    end(name, "failed", { ms, failure: failure(error, hookFailed(task) ? "setup" : undefined) });
    return Boolean(inherited) && inherited.message === error?.message;
  } else if (state === "pass" && task.fails) {
    skip(name, "expected-failure");
  } else if (state === "pass") {
    end(name, retryCount ? "flaky" : "passed", { ms });
  } else if (inherited && task.mode !== "todo") {
    end(name, "failed", { failure: failure(inherited, "setup") });
    return true;
  } else if (state === "skip" || task.mode !== "run") {
    skip(name, task.mode === "todo" ? "to-do" : markedOrFiltered(name, namePattern));
  } else {
    end(name, "failed", { failure: failure("The test's process ended before the test did.") });
  }
  return false;
}

/** @param {any} config A project's. */
function leaveOutFiles(config) {
  if (config.isolate === false) return;
  const paths = job.except.map((file) => relative(config.dir || config.root, file));
  const globs = paths.map((path) => path.replace(/[()[\]{}*?!+@|]/g, "\\$&"));
  config.exclude = [...config.exclude, ...globs];
}

export default class Reporter {
  reported = new Set();
  hasEnded = false;

  /** @param {any} vitest */
  onInit(vitest) {
    this.vitest = vitest;
    vitest.config.bail = 0;
    namePattern = vitest.config.testNamePattern;
    for (const project of vitest.projects ?? []) leaveOutFiles(project.config);
  }

  /** @param {any} file */
  reportFile(file) {
    if (this.reported.has(file.id)) return;
    this.reported.add(file.id);
    const hasProjects = this.vitest.projects?.length > 1 && file.projectName;
    report(file, file.filepath, hasProjects ? [file.projectName] : []);
  }

  /** @param {[string, any][]} updates */
  onTaskUpdate(updates) {
    for (const [id, result] of updates) {
      const task = this.vitest.state.idMap.get(id);
      if (task?.filepath && ["pass", "fail"].includes(result?.state)) this.reportFile(task);
    }
  }

  /** @type {(files: unknown, errors?: any[]) => void} */
  onFinished(_files, errors = []) {
    if (this.hasEnded) return;
    this.hasEnded = true;
    for (const file of this.vitest.state.getFiles()) this.reportFile(file);
    if (this.reported.size === 0) {
      // Its global set-up or its workers may have failed, which only the status tells.
      process.on("exit", (status) => status === 0 && done());
      return;
    }
    for (const error of errors) failFile(error?.VITEST_TEST_PATH ?? "", failure(error, "error"));
    done();
  }

  /** @type {(modules: unknown, errors?: any[]) => void} */
  onTestRunEnd(modules, errors) {
    this.onFinished(modules, errors);
  }
}
