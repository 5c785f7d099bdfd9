// Prints a probe's values as JavaScript.
import { first, placesIn } from "../model.mjs";
import { LOGGING } from "../run/execute.mjs";
import { IDENTIFIER, member } from "../run/observe.mjs";

/** @typedef {import("../model.mjs").Value} Value */
/** @typedef {{ file: string, key?: string, name?: string }} Import no name: only for its effect */

const TAKEN = `actual await break calls case catch class console const continue createRequire Date default
  delete do eitherPath else enum export extends false fileExists finally for function if import in inspect instanceof
  interface let load Module new null outcome package private process public register require result
  return root shown spy static super switch this throw true try typeof var void while with yield`;

/** Invisible characters are spelled out. @param {string} text */
export const quote = (text) =>
  JSON.stringify(text).replace(
    /(?! )[\p{C}\p{Z}]/gu,
    (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`,
  );

export class Printer {
  /** @type {Import[]} */
  imports = [];
  /** Statements that must come before the expressions printed so far. @type {string[]} */
  lines = [];
  usesSpies = false;
  #names = new Set(TAKEN.split(/\s+/));
  /** @type {Map<number, string>} */
  #variables = new Map();
  /** @type {number[]} */
  #ids = [];

  /** @param {Set<Value>} awaited @param {(file: string) => string} nameOfModule */
  constructor(awaited, nameOfModule) {
    this.awaited = awaited;
    this.nameOfModule = nameOfModule;
  }

  /** Ids hold within one tree. @param {Value} root */
  begin(root) {
    this.#variables.clear();
    this.#ids = placesIn(root).flatMap(({ value }) => value.id ?? []);
  }

  /** @param {string} wish */
  #name(wish) {
    const words = wish.replace(/[^\w$]+(.?)/g, (_, next) => next.toUpperCase());
    const stem = IDENTIFIER.test(words) ? words : "value";
    let name = stem;
    for (let count = 2; this.#names.has(name); count++) name = stem + count;
    this.#names.add(name);
    return name;
  }

  /** @param {Value} value @param {string} text @returns {string} a variable that holds it */
  hold(value, text) {
    if (IDENTIFIER.test(text)) return text;
    const kind = (value.form === "after" ? first(value) : value).type ?? value.form;
    const name = this.#name(
      /^[A-Z]|^(array|object|date)$/.test(kind) ? kind.toLowerCase() : "value",
    );
    this.lines.push(`const ${name} = ${text};`);
    return name;
  }

  /** @param {Value} value @param {string} [it] @returns {string} */
  print(value, it) {
    const { id = 0 } = value;
    const known = this.#variables.get(id);
    if (known) return known;
    const text = this.#fresh(value, it);
    if (this.#ids.indexOf(id) === this.#ids.lastIndexOf(id)) return text;
    this.#variables.set(id, this.hold(value, text));
    return this.print(value);
  }

  /** @param {Value} value a call @param {string[]} items its target and arguments */
  call(value, [target = "", ...args]) {
    const bare = /^(await |\{)/.test(target) || (value.isNew && target.includes("("));
    const callee = (bare ? `(${target})` : target) + (value.name ? member(value.name) : "");
    const prefix = (this.awaited.has(value) ? "await " : "") + (value.isNew ? "new " : "");
    return `${prefix}${callee}(${args.join(", ")})`;
  }

  /** @param {Value} value @param {string} [it] @returns {string} */
  #fresh(value, it) {
    const { form, type, keys = [], name = "" } = value;
    if (form === "after") {
      const held = this.hold(value, this.print(first(value), it));
      for (const call of value.items.slice(1)) this.lines.push(`${this.print(call, held)};`);
      return held;
    }
    const items = value.items.map((item) => this.print(item, it));
    switch (form) {
      case "literal":
        return typeof value.value === "string" ? quote(value.value) : String(value.value);
      case "date":
        return `new Date(${JSON.stringify(new Date(Number(value.value)))})`;
      case "array":
        if (type === "iterator") return `[${items.join(", ")}].values()`;
        return type ? `new ${type}([${items.join(", ")}])` : `[${items.join(", ")}]`;
      case "object": {
        const label = (/** @type {string} */ key) =>
          key === "__proto__" ? `["${key}"]` : IDENTIFIER.test(key) ? key : quote(key);
        const fields = keys.map((key, at) => `${label(key)}: ${items[at]}`);
        return fields.length ? `{ ${fields.join(", ")} }` : "{}";
      }
      case "spy": {
        if (LOGGING.test(name)) return "() => {}";
        this.usesSpies = true;
        const result = type === "promise" ? `Promise.resolve(${items[0]})` : items[0];
        return `spy(${quote(name)}${result === "undefined" ? "" : `, ${result}`})`;
      }
      case "get":
        return (items[0]?.startsWith("await ") ? `(${items[0]})` : items[0]) + member(name);
      case "call":
        return this.call(value, items);
      case "export":
        return this.#import(value.file ?? "", keys);
      default:
        return form === "it" ? (it ?? "undefined") : String(value.value);
    }
  }

  /** @param {string} file @param {string[]} keys */
  #import(file, [key, ...rest]) {
    let entry = this.imports.find(
      (other) => other.file === file && other.key === key && other.name,
    );
    if (!entry) {
      entry = {
        file,
        key,
        name: this.#name(key && key !== "default" ? key : this.nameOfModule(file)),
      };
      this.imports.push(entry);
    }
    return entry.name + rest.map(member).join("");
  }
}
