// Remembers how a test came by each object, so that a live value can be written down as data.
import { array, code, exported, literal, number, object, UNDEFINED } from "../model.mjs";
import { absorbers, mocks } from "./stand-ins.mjs";

/** @typedef {import("../model.mjs").Value} Value */

const LONGEST_STRING = 4000;
const MOST_VALUES = 400;
const LONGEST_HISTORY = 8;

/** @param {unknown} value @returns {value is Record<string, any>} */
export const isObject = (value) => Object(value) === value;

/** @param {object} value */
const isPlain = (value) =>
  Array.isArray(value) || [null, Object.prototype].includes(Object.getPrototypeOf(value));

/** @param {unknown} fn */
export const isNative = (fn) => Function.prototype.toString.call(fn).endsWith("[native code] }");

export class Origins {
  /** @type {WeakMap<object, Value>} */
  #known = new WeakMap();
  /** @type {WeakMap<object, Value[]>} */
  #history = new WeakMap();
  /** @type {WeakMap<object, number>} */
  #ids = new WeakMap();
  #lastId = 0;
  #left = 0;

  /** @param {string[]} callbacks */
  constructor(callbacks) {
    this.callbacks = callbacks;
  }

  /** @param {unknown} value @returns {Value | undefined} */
  of(value) {
    const origin = isObject(value) && this.#known.get(value);
    if (!origin) return undefined;
    const history = this.#history.get(value);
    return history ? { form: "after", items: [origin, ...history] } : origin;
  }

  /** Breadth first, so that each export gets its shortest name.
   * @param {string} file @param {unknown} exports */
  noteModule(file, exports) {
    /** @type {[unknown, string[]][]} */
    const queue = [[exports, []]];
    for (const [value, keys] of queue) {
      if (!isObject(value) || queue.length > 5000) continue;
      if (!this.#known.has(value)) this.#known.set(value, exported(file, keys));
      if (keys.length < 3 && !Array.isArray(value))
        for (const key of Object.keys(value)) queue.push([value[key], [...keys, key]]);
    }
  }

  /** @param {unknown} value @param {Value} origin */
  noteResult(value, origin, depth = 0) {
    if (!isObject(value) || this.#known.has(value) || mocks.has(value)) return;
    const made = { ...origin, id: this.#idOf(value) };
    if (!depth || !isPlain(value)) this.#known.set(value, made);
    if (depth > 1) return;
    for (const name of Object.keys(value).slice(0, 30)) {
      const inner = Object.getOwnPropertyDescriptor(value, name)?.value;
      if (!this.#ids.has(inner))
        this.noteResult(inner, { form: "get", name, items: [made] }, depth + 1);
    }
  }

  /** @param {object} value @param {Value} call one that may have changed it */
  noteChange(value, call) {
    this.#history.set(value, [...(this.#history.get(value) ?? []), call].slice(-LONGEST_HISTORY));
  }

  /** @param {unknown[]} values @returns {Value[] | undefined} undefined if one cannot be rebuilt */
  encodeAll(values) {
    this.#left = MOST_VALUES;
    try {
      return values.map((value) => this.#encode(value, "callback"));
    } catch {
      return undefined;
    }
  }

  /** @param {object} value */
  #idOf(value) {
    if (!this.#ids.has(value)) this.#ids.set(value, ++this.#lastId);
    return this.#ids.get(value);
  }

  /** @param {any} value @param {string} name @returns {Value} */
  #encode(value, name) {
    if (this.#left-- < 0 || absorbers.has(value)) throw new RangeError("cannot be rebuilt");
    if (value === undefined) return UNDEFINED;
    if (typeof value === "number") return number(value);
    if (typeof value === "bigint") return code(`${value}n`, "bigint");
    if (typeof value === "symbol") return code("Symbol()", "symbol");
    if (typeof value === "string" && value.length > LONGEST_STRING) throw new RangeError("long");
    if (!isObject(value)) return literal(value);
    if (value instanceof Date)
      return isNaN(+value) ? code("new Date(NaN)", "date") : { ...literal(+value), form: "date" };
    if (value instanceof RegExp) return code(String(value), "regexp");
    const known = this.of(value);
    if (known) return known;
    if (typeof value === "function") return this.#encodeFunction(value, name);
    return { ...this.#encodeObject(value, name), id: this.#idOf(value) };
  }

  /** @param {any} value @param {string} name @returns {Value} */
  #encodeObject(value, name) {
    const text = JSON.stringify;
    if (value instanceof Error) return code(`new Error(${text(value.message)})`, "error");
    if (value instanceof URL) return code(`new URL(${text(value.href)})`, "url");
    if (value instanceof Uint8Array && value.length < 200) {
      const maker = Buffer.isBuffer(value) ? "Buffer" : "Uint8Array";
      return code(`${maker}.from([${value.join(", ")}])`, "bytes");
    }
    if (Array.isArray(value) || value instanceof Set || value instanceof Map) {
      const items = Array.from(value, (item) => this.#encode(item, name));
      const type = value instanceof Set ? "Set" : value instanceof Map ? "Map" : undefined;
      return { ...array(items), type };
    }
    if (!isPlain(value)) throw new RangeError("an instance of a class from elsewhere");
    return object(Object.keys(value).map((key) => [key, this.#encode(value[key], key)]));
  }

  /** A callback that cannot be copied becomes a spy. @param {any} fn @param {string} name
   * @returns {Value} */
  #encodeFunction(fn, name) {
    const mock = mocks.get(fn);
    if (!mock) {
      if (Reflect.get(globalThis, fn.name) === fn && /^[A-Z]|^parse/.test(fn.name))
        return code(fn.name, "function");
      const text = Function.prototype.toString.call(fn);
      // A marker after the function's own body has begun belongs to an inner function.
      const marker = /^(?:(?!=>|\)\s*\{)[^])*?(?:=>)?[\s(]*\/\*callback (\d+)\*\//.exec(text);
      const copy = marker && this.callbacks[Number(marker[1])];
      if (copy) return code(copy, "function");
    }
    const items = [mock?.result === fn ? UNDEFINED : this.#encode(mock?.result, name)];
    return { form: "spy", name, items, ...(mock?.promised && { type: "promise" }) };
  }
}
