// Runs one probe against one loaded copy of the code.
import { first } from "../model.mjs";
import { isPromise, NeverSettled, settle } from "./drive.mjs";
import { MOST_YIELDS, observe } from "./observe.mjs";

/**
 * @typedef {import("../model.mjs").Value} Value
 * @typedef {import("./observe.mjs").View} View
 * @typedef {object} Outcome
 * @property {"returned" | "threw" | "hung" | "unusable"} end
 * @property {View} [result]
 * @property {{ name: string, message: string }} [error]
 * @property {Map<number, { before: View, after: View }>} inputs by their index in the call
 * @property {View} [spied] the calls that spies received
 * @property {Set<Value>} awaited
 * @property {boolean} [drained] the result was an iterator
 */
/** @template T @typedef {import("./drive.mjs").Work<T>} Work */

/** Calls to these are not behavior. */
export const LOGGING = /^(log|debug|info|warn|error|trace|verbose)$/;

/** The probe names something that this side does not have. */
class Absent extends Error {}

/** @type {Map<unknown, Function>} */
const makers = new Map();

export class Execution {
  /** @type {Map<number, unknown>} */
  #shared = new Map();
  /** @type {unknown[][]} */
  #spied = [];
  /** @type {Outcome} */
  #outcome = { end: "returned", inputs: new Map(), awaited: new Set() };

  /** @param {(path: string) => any} load */
  constructor(load) {
    this.load = load;
  }

  /** @param {Value} call @returns {Work<Outcome>} */
  *run(call) {
    const outcome = this.#outcome;
    /** @type {[number, unknown, View][]} */
    const watched = [];
    try {
      const items = yield* this.#buildAll(call.items, undefined);
      for (const [index, item] of items.entries()) {
        if (typeof item !== "object" || !item || call.items[index]?.form === "export") continue;
        const view = observe(item);
        // The fields of a plain instance are its own business.
        if (view.kind !== "instance") watched.push([index, item, view]);
      }
      const result = yield* this.#finish(call, items);
      outcome.result = observe(yield* this.#drain(result));
    } catch (error) {
      const unusable = error instanceof Absent || error instanceof NeverSettled;
      outcome.end = unusable ? "unusable" : "threw";
      const { name = "", message = observe(error).text } = Object(error);
      outcome.error = { name: String(name), message: String(message) };
    }
    for (const [index, item, before] of watched)
      outcome.inputs.set(index, { before, after: observe(item) });
    if (this.#spied.length) outcome.spied = observe(this.#spied);
    return outcome;
  }

  /** @param {any} result @returns {Work<unknown>} */
  *#drain(result) {
    const iterable = result?.[Symbol.iterator] ?? result?.[Symbol.asyncIterator];
    if (!iterable || typeof result.next !== "function") return result;
    this.#outcome.drained = true;
    const items = [];
    while (items.length < MOST_YIELDS) {
      const step = yield* settle(result.next());
      if (step.done) break;
      items.push(step.value);
    }
    return items;
  }

  /** @param {Value[]} values @param {unknown} it @returns {Work<any[]>} */
  *#buildAll(values, it) {
    const built = [];
    for (const value of values)
      built.push(value.form === "literal" ? value.value : yield* this.#build(value, it));
    return built;
  }

  /** @param {Value} value @param {unknown} it @returns {Work<any>} */
  *#build(value, it) {
    if (value.id && this.#shared.has(value.id)) return this.#shared.get(value.id);
    let built;
    if (value.form === "it") built = it;
    else if (value.form === "after") {
      built = yield* this.#build(first(value), it);
      yield* this.#buildAll(value.items.slice(1), built);
    } else built = yield* this.#finish(value, yield* this.#buildAll(value.items, it));
    if (value.id) this.#shared.set(value.id, built);
    return built;
  }

  /** @param {Value} value @param {any[]} items @returns {Work<any>} */
  *#finish(value, items) {
    if (value.form !== "call") return this.#make(value, items);
    const [target, ...args] = items;
    const fn = value.name ? target[value.name] : target;
    if (typeof fn !== "function" && first(value).form === "export") throw new Absent();
    const result = value.isNew
      ? new fn(...args)
      : Reflect.apply(fn, value.name ? target : undefined, args);
    if (!isPromise(result)) return result;
    this.#outcome.awaited.add(value);
    return yield* settle(result);
  }

  /** @param {Value} value @param {any[]} items */
  #make({ form, value, type, keys = [], file = "", name = "" }, items) {
    switch (form) {
      case "code":
        if (!makers.has(value)) makers.set(value, new Function(`return (${value})`));
        return makers.get(value)?.();
      case "date":
        return new Date(Number(value));
      case "array":
        if (type === "iterator") return items.values();
        return type === "Set" ? new Set(items) : type === "Map" ? new Map(items) : items;
      case "object":
        return Object.fromEntries(keys.map((key, at) => [key, items[at]]));
      case "spy":
        return (/** @type {unknown[]} */ ...args) => {
          if (!LOGGING.test(name)) this.#spied.push([name, ...args]);
          return type === "promise" ? Promise.resolve(items[0]) : items[0];
        };
      case "get":
        return items[0][name];
      case "export":
        return this.#export(file, keys);
      default:
        return value;
    }
  }

  /** @param {string} file @param {string[]} keys */
  #export(file, keys) {
    let found;
    try {
      found = keys.reduce((owner, key) => owner[key], this.load(file));
    } catch (error) {
      throw new Absent(Object(error).message);
    }
    if (found === undefined) throw new Absent();
    return found;
  }
}
