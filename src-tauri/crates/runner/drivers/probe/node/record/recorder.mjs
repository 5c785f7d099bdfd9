// Sees each call that a test makes, and writes down those that go to the repo's own code.

import { call, exported, first, IT, sizeOf, tidyIds } from "../model.mjs";
import { isNative, isObject, Origins } from "./origins.mjs";
import { absorber, absorbers } from "./stand-ins.mjs";

/** @typedef {import("../model.mjs").Value} Value */

const LARGEST_PROBE = 5000;
const LONGEST_SETUP = 24;

/** A rough picture of a value's fields, private ones too. @param {unknown} value @returns {string} */
function stateOf(value, depth = 0) {
  if (!isObject(value)) return String(value);
  if (value instanceof Date) return String(value.getTime());
  if (value instanceof Map || value instanceof Set) return String(value.size);
  const keys = Object.keys(value);
  const fields = depth < 2 ? keys.slice(0, 20) : [];
  return `${keys.length}(${fields.map((key) => stateOf(Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1))})`;
}

/** @param {unknown} value @returns {string | undefined} */
function classOf(value) {
  if (!isObject(value) || typeof value === "function") return undefined;
  const name = value.constructor?.name;
  if (name !== "Object") return typeof name === "string" ? name : undefined;
  const method = Object.keys(value).find((key) => typeof value[key] === "function");
  return method ? `{${method}}` : "object";
}

export class Recorder {
  /** @type {Value[]} */
  setup = [];
  /** While a test file loads, one failure, such as a missing build, must not cost all its tests. */
  loading = true;
  /** @type {WeakSet<object>} */
  #namespaces = new WeakSet();

  /** @param {string[]} callbacks @param {(probe: import("../model.mjs").Probe) => void} emit */
  constructor(callbacks, emit) {
    this.origins = new Origins(callbacks);
    this.emit = emit;
  }

  /** @param {string} file @param {any} exports @param {boolean} forEffect nothing is imported */
  imported(file, exports, forEffect) {
    this.origins.noteModule(file, exports);
    if (exports?.__esModule) this.#namespaces.add(exports);
    if (forEffect) this.#configure(exported(file, []));
  }

  /** Stands for a function that is about to be called. @param {any} fn @param {boolean} unused */
  fn(fn, unused) {
    if (typeof fn !== "function" || !this.origins.of(fn)) return fn;
    return new Proxy(fn, {
      apply: (_, self, args) => this.#run(fn, {}, args, unused, () => fn.apply(self, args)),
      construct: (_, args) => this.#run(fn, { isNew: true }, args, false, () => new fn(...args)),
    });
  }

  /** Stands for an object whose method is about to be called.
   * @param {any} target @param {boolean} unused */
  on(target, unused) {
    if (!isObject(target) || absorbers.has(target)) return target;
    /** @param {unknown} _ @param {any} name */
    const get = (_, name) => {
      const method = target[name];
      if (typeof method !== "function") return method;
      return (/** @type {any[]} */ ...args) => {
        const run = () => {
          try {
            return Reflect.apply(method, target, args);
          } catch (error) {
            if (this.loading && !this.origins.of(target) && !this.origins.of(method))
              return absorber();
            throw error;
          }
        };
        if (method === Function.prototype.call)
          return this.#run(target, {}, args.slice(1), unused, run);
        if (method === Function.prototype.apply)
          return this.#run(target, {}, Array.from(args[1] ?? []), unused, run);
        if (this.#namespaces.has(target) || !this.origins.of(target))
          return this.#run(method, {}, args, unused, run);
        const own = typeof name === "string" && (!isNative(method) || Object.hasOwn(target, name));
        return own ? this.#run(target, { name }, args, unused, run) : run();
      };
    };
    return new Proxy({}, { get });
  }

  /** @param {Value} step */
  #configure(step) {
    const key = JSON.stringify(step);
    if (this.setup.length < LONGEST_SETUP)
      this.setup = [...this.setup.filter((other) => JSON.stringify(other) !== key), step];
  }

  /** @param {object} target @param {Partial<Value>} how @param {unknown[]} args
   * @param {boolean} unused @param {() => any} run */
  #run(target, how, args, unused, run) {
    const origin = this.origins.of(target);
    const encoded = origin && this.origins.encodeAll(args);
    if (!origin || !encoded) return run();
    const isStatic = origin.form === "export";
    const owner = how.name && !isStatic ? classOf(target) : undefined;
    const made = call(origin, encoded, { ...how, owner });
    if (sizeOf(made) > LARGEST_PROBE) return run();
    const { setup } = this;
    const watched = isStatic ? unused && args : target;
    const before = watched && stateOf(watched);
    let alters = false;
    try {
      const result = run();
      const changed = watched && before !== stateOf(watched);
      if (isStatic) alters = (unused && !changed) || result === target;
      else if (unused || changed)
        this.origins.noteChange(target, call(IT, encoded, { ...how, owner }));
      if (alters) this.#configure(tidyIds(made));
      made.type = classOf(result);
      if (result instanceof Promise)
        result.then((value) => this.origins.noteResult(value, made)).catch(() => {});
      else this.origins.noteResult(result, made);
      return result;
    } finally {
      // A mock's result is known only once it has been called.
      const again = encoded.some((arg) => arg.form === "spy") && this.origins.encodeAll(args);
      const whole = again ? { ...made, items: [first(made), ...again] } : made;
      this.emit({ setup, call: tidyIds(whole), ...(alters && { alters }) });
    }
  }
}
