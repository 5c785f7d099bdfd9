// Loaded before Jasmine 2 and later. Jasmine alone would stop at a file that fails to load, and
// does not always know which file a test is in.
const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { basename, resolve } = require("node:path");
const { job, start, end, done, failFile, failureOf, isWanted, show } = require("./events.cjs");

/** @type {Map<string, import("./events.cjs").Name>} By the id of a test or a group. */
const names = new Map();
/** @type {Set<string>} As Jasmine words them. */
const hookErrors = new Set();
const NOWHERE = { file: "", suites: [], title: "" };

/** @type {(node: any, file: string, suites: string[]) => void} */
function register(node, file, suites) {
  if (names.has(node.id)) return;
  const inner = [...suites, node.description];
  const title = node.children ? "" : node.description;
  names.set(node.id, { file, suites: node.children ? inner : suites, title });
  for (const child of node.children ?? []) register(child, file, inner);
}

/**
 * @param {any} problem One of `failedExpectations`.
 * @param {import("./events.cjs").Fault} [fault]
 * @returns {import("./events.cjs").Failure}
 */
function failure({ message, stack, matcherName, expected, actual }, fault) {
  const detail = `${stack ?? ""}`;
  if (fault) return { fault, message, detail };
  if (hookErrors.has(message)) return { fault: "setup", message, detail };
  if (/^(Error: )?Timeout - /.test(message)) return { fault: "timeout", message, detail };
  if (!matcherName) {
    return {
      fault: /^(Failed|AssertionError)/.test(message) ? "assertion" : "error",
      message,
      detail,
    };
  }
  if (!/^to(Be|Equal)$/.test(matcherName) || / not to /.test(message)) {
    return { fault: "assertion", message, detail };
  }
  // Jasmine 6 keeps the values only in the message.
  const printed = message.match(/^Expected ([^$].*|.) to (?:be|equal) (.*?)\.(?: Tip: .*)?$/s);
  const values =
    expected === undefined && actual === undefined
      ? { expected: printed?.[2], actual: printed?.[1] }
      : { expected: show(expected), actual: show(actual) };
  return { fault: "assertion", message, detail, ...values };
}

function reporter() {
  /** @type {import("./events.cjs").Name[]} Tests that a failed `beforeAll` kept from running. */
  let blocked = [];
  /** @type {(result: any, name: import("./events.cjs").Name) => void} */
  const groupDone = (result, name) => {
    const [problem] = result?.failedExpectations ?? [];
    if (!problem) return;
    for (const it of blocked.length ? blocked : [name]) {
      end(it, "failed", { failure: failure(problem, "setup") });
    }
    blocked = [];
  };
  return {
    /** @param {any} result */
    specStarted: (result) => start(names.get(result.id) ?? NOWHERE),
    /** @param {any} result */
    specDone({ id, status, duration, failedExpectations: [problem] }) {
      const [name, ms] = [names.get(id) ?? NOWHERE, duration ?? undefined];
      if (status === "excluded") end(name, "skipped", { skip: { kind: "filtered" } });
      else if (status !== "failed") end(name, status === "passed" ? "passed" : "skipped", { ms });
      else if (/^Not run because a beforeAll/.test(problem?.message)) blocked.push(name);
      else end(name, "failed", { ms, failure: problem && failure(problem) });
    },
    /** @param {any} result */
    suiteDone: (result) => groupDone(result, names.get(result.id) ?? NOWHERE),
    /** @param {any} result */
    jasmineDone(result) {
      groupDone(result, NOWHERE);
      done();
    },
  };
}

/**
 * Jasmine reports a hook's error as the test's own.
 * @param {Function} hook
 */
function watched(hook) {
  /** @param {any} error */
  const rethrow = (error) => {
    hookErrors.add(`${error?.name}: ${error?.message}`).add(`Failed: ${error?.message}`);
    throw error;
  };
  return new Proxy(hook, {
    apply(target, self, parameters) {
      try {
        const result = Reflect.apply(target, self, parameters);
        return result instanceof Promise ? result.catch(rethrow) : result;
      } catch (error) {
        return rethrow(error);
      }
    },
  });
}

/** @param {any} env */
function configure(env) {
  for (const name of ["beforeAll", "beforeEach"]) {
    const define = env[name];
    env[name] = (/** @type {unknown} */ hook, /** @type {unknown} */ timeout) =>
      define.call(env, typeof hook === "function" ? watched(hook) : hook, timeout);
  }
  const pattern = job.titles && new RegExp(job.titles);
  /** @param {any} spec */
  const specFilter = (spec) => !pattern || pattern.test(spec.getFullName());
  if (env.configure) {
    // One order for both sides.
    const stopNever = { stopOnSpecFailure: false, seed: env.configuration().seed ?? "1" };
    env.configure({ ...stopNever, ...(pattern && { specFilter }) });
  } else if (pattern) {
    env.specFilter = specFilter;
  }
}

/** @param {any} Jasmine */
function patch(Jasmine) {
  const { loadSpecs } = Jasmine.prototype;
  // Older versions load at once, and do not wait for a promise.
  const isAsync = loadSpecs.constructor.name === "AsyncFunction";
  /** @param {any} jasmine */
  function* eachFile(jasmine) {
    Jasmine.prototype.loadSpecs = loadSpecs;
    configure(jasmine.env);
    const all = jasmine.specFiles.map((/** @type {string} */ it) => resolve(it)).filter(isWanted);
    for (const file of all) {
      jasmine.specFiles = [file];
      yield (/** @type {unknown} */ error) => failFile(file, failureOf(error, "load"));
      for (const node of jasmine.env.topSuite().children) register(node, file, []);
    }
    jasmine.specFiles = all;
    jasmine.env.addReporter(reporter());
  }
  Jasmine.prototype.loadSpecs = isAsync
    ? /** @this {any} */ async function () {
        for (const fail of eachFile(this)) await loadSpecs.call(this).catch(fail);
      }
    : /** @this {any} */ function () {
        for (const fail of eachFile(this)) {
          try {
            loadSpecs.call(this);
          } catch (error) {
            fail(error);
          }
        }
      };
}

const program = process.argv[1] ?? "";
if (/^jasmine(\.js)?$/.test(basename(program))) {
  const own = `--require ${JSON.stringify(__filename)}`;
  process.env.NODE_OPTIONS = process.env.NODE_OPTIONS?.replace(own, "");
  patch(createRequire(realpathSync(program))("../lib/jasmine.js"));
}
