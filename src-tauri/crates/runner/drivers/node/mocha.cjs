// Given to Mocha 3 and later with --require. Mocha alone would stop at a file that fails to load.
const { createRequire } = require("node:module");
const { realpathSync } = require("node:fs");
const { resolve } = require("node:path");
const { job, start, end, done, failFile, failureOf, isWanted } = require("./events.cjs");

const LINGER_MS = 500;
const { setTimeout } = globalThis;
const loaded = createRequire(realpathSync(process.argv[1] ?? ""))("mocha");
const Mocha = loaded.default ?? loaded;
const { run, loadFiles, loadFilesAsync } = Mocha.prototype;
const runTests = Mocha.Runner.prototype.run;

/**
 * Offers the files one at a time.
 * @param {any} mocha
 */
function* eachFile(mocha) {
  const all = mocha.files.map((/** @type {string} */ file) => resolve(file)).filter(isWanted);
  for (const file of all) {
    const { suites, tests } = mocha.suite;
    const counts = [suites.length, tests.length];
    mocha.files = [file];
    yield (/** @type {unknown} */ error) => {
      [suites.length, tests.length] = counts;
      failFile(file, failureOf(error, "load"));
    };
  }
  mocha.files = all;
}

/** @param {(() => void) | undefined} then */
Mocha.prototype.loadFiles = function (then) {
  for (const fail of eachFile(this)) {
    try {
      loadFiles.call(this);
    } catch (error) {
      fail(error);
    }
  }
  then?.();
};

if (loadFilesAsync) {
  /** @param {unknown} options */
  Mocha.prototype.loadFilesAsync = async function (options) {
    this.lazyLoadFiles?.(true);
    for (const fail of eachFile(this)) await loadFilesAsync.call(this, options).catch(fail);
  };
}

// Workers would load the files out of our sight.
Mocha.prototype.parallelMode = function () {
  return this;
};

/** @param {(failures: number) => void} [then] */
Mocha.prototype.run = function (then) {
  if (job.titles) Object.assign(this.options, { grep: new RegExp(job.titles), invert: false });
  Object.assign(this.options, { forbidOnly: false, forbidPending: false, parallel: false });
  return run.call(this, (/** @type {number} */ failures) => {
    then?.(failures);
    // A server that a test left open would keep the process for ever.
    setTimeout(() => process.exit(), LINGER_MS).unref();
  });
};

/** @type {(suite: any) => string[]} */
const titles = (suite) => (suite?.parent ? [...titles(suite.parent), suite.title] : []);

/** @param {any} test */
const nameOf = (test) => ({
  file: test.file ?? "",
  suites: titles(test.parent),
  title: test.title,
});

/** @param {any} suite */
function neverBail(suite) {
  suite.bail(false);
  suite.suites.forEach(neverBail);
}

/** @param {any} runner */
function listen(runner) {
  const ended = new Set();
  /** @type {(test: any, status: import("./events.cjs").Status, failure?: import("./events.cjs").Failure) => void} */
  const finish = (test, status, failure) => {
    ended.add(test);
    end(nameOf(test), status, { ms: test.duration, failure });
  };
  /** @type {{ hook: any, error: unknown }[]} */
  const failedHooks = [];
  runner.on("test", (/** @type {any} */ test) => start(nameOf(test)));
  runner.on("pending", (/** @type {any} */ test) => finish(test, "skipped"));
  runner.on("pass", (/** @type {any} */ test) => {
    finish(test, test.currentRetry?.() > 0 ? "flaky" : "passed");
  });
  // First, as Mocha's own reporter turns the values into text.
  runner.prependListener("fail", (/** @type {any} */ test, /** @type {any} */ error) => {
    if (test.type === "hook") return void failedHooks.push({ hook: test, error });
    const isTimeout = /^timeout of \d+ms exceeded/i.test(error?.message);
    finish(test, "failed", failureOf(error, isTimeout ? "timeout" : undefined));
  });
  // Mocha passes over the rest of a group whose hook failed, and says nothing of those tests.
  runner.on("end", () => {
    for (const { hook, error } of failedHooks) {
      const [failure, before] = [failureOf(error, "setup"), ended.size];
      hook.parent.eachTest((/** @type {any} */ test) => {
        const isPicked = !job.titles || new RegExp(job.titles).test(test.fullTitle());
        if (ended.has(test) || !isPicked) return;
        if (test.pending) finish(test, "skipped");
        else finish(test, "failed", failure);
      });
      const name = { file: hook.file ?? "", suites: titles(hook.parent), title: "" };
      if (ended.size === before) end(name, "failed", { failure });
    }
    done();
  });
}

/** @param {unknown[]} rest */
Mocha.Runner.prototype.run = function (...rest) {
  // Any later runner belongs to a test that uses Mocha itself.
  Mocha.Runner.prototype.run = runTests;
  Object.assign(Mocha.prototype, { run, loadFiles, loadFilesAsync });
  neverBail(this.suite);
  listen(this);
  return runTests.apply(this, rest);
};
