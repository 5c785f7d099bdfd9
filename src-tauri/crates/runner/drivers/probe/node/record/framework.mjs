// Just enough of the common test frameworks to run a test's body. Nothing is asserted: only the
// calls matter. So recording needs none of the repo's test tools or their settings.
import { absorber, mockFunction } from "./stand-ins.mjs";

/** @typedef {{ before: Function[], after: Function[], parent?: Suite }} Suite */

const RUNNERS = /^(node:test|vitest|@jest\/globals|bun:test|mocha|tape?|ava|uvu|qunit|jasmine)$/;
const ASSERTIONS = /^((node:)?assert(\/strict)?|chai|expect(\.js)?|should|uvu\/assert|sinon)$/;

/** The rows of `each`, from an array or a template. @param {any} table @param {unknown[]} cells */
function rowsOf(table, cells) {
  if (!table?.raw) return Array.from(table ?? []);
  /** @type {string[]} */
  const names = table[0].split("|").map((/** @type {string} */ name) => name.trim());
  return Array.from({ length: cells.length / names.length }, (_, row) =>
    Object.fromEntries(names.map((name, at) => [name, cells[row * names.length + at]])),
  );
}

/** Adds `.only`, `.each` and the like. @param {(body: Function) => void} register */
function withVariants(register) {
  /** @type {any} */
  const declare = (/** @type {unknown[]} */ ...args) => {
    const body = args.findLast((arg) => typeof arg === "function");
    if (body) register(/** @type {Function} */ (body));
  };
  for (const name of ["only", "concurrent", "serial", "sequential"]) declare[name] = declare;
  for (const name of ["skip", "todo", "failing", "fails", "run"]) declare[name] = absorber();
  declare.skipIf = declare.runIf = () => declare;
  declare.each = declare.for =
    (/** @type {unknown} */ table, /** @type {unknown[]} */ ...cells) =>
    (/** @type {string} */ _, /** @type {Function} */ body) => {
      for (const row of rowsOf(table, cells))
        register(() => (Array.isArray(row) ? body(...row) : body(row)));
    };
  return declare;
}

export class Framework {
  /** In order, each with its hooks. Running one may add more.
   * @type {{ steps: () => Function[], lasting: boolean }[]} */
  queue = [];
  /** @type {Suite} */
  #suite = { before: [], after: [] };

  constructor() {
    const test = withVariants((body) => {
      const suite = this.#suite;
      /** @param {Suite | undefined} at @param {Function[]} inner @returns {Function[]} */
      const around = (at, inner) =>
        at ? around(at.parent, [...at.before, ...inner, ...at.after]) : inner;
      this.queue.push({ steps: () => around(suite, [body]), lasting: false });
    });
    const describe = withVariants((body) => {
      const parent = this.#suite;
      this.#suite = { before: [], after: [], parent };
      try {
        body.call(this.context, this.context);
      } catch {
        // The other suites of the file may still work.
      }
      this.#suite = parent;
    });
    const before = withVariants((body) => this.queue.push({ steps: () => [body], lasting: true }));
    const spies = { fn: mockFunction, stub: () => mockFunction(), spy: mockFunction };
    const mocking = absorber({ ...spies, createSpy: spies.stub });
    this.globals = {
      ...{ test, it: test, specify: test, describe, context: describe, suite: describe },
      ...{ before, beforeAll: before, after: absorber(), afterAll: absorber() },
      beforeEach: withVariants((body) => this.#suite.before.push(body)),
      afterEach: withVariants((body) => this.#suite.after.push(body)),
      ...{ expect: absorber(), assert: absorber(), spyOn: absorber(), expectAsync: absorber() },
      ...{ xit: absorber(), xdescribe: absorber(), expectTypeOf: absorber() },
      ...{ jest: mocking, vi: mocking, jasmine: mocking },
    };
    /** Serves as `t`, `done` and `this`. */
    this.context = absorber({ test, mock: mocking });
    this.runner = Object.assign(test, this.globals, { mock: mocking });
    this.assertions = absorber({ ...spies, __esModule: true });
  }

  /** The stand-in for a module, if it is a test tool. @param {string} specifier */
  module(specifier) {
    if (RUNNERS.test(specifier)) return this.runner;
    return ASSERTIONS.test(specifier) ? this.assertions : undefined;
  }
}
