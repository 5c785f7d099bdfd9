// What mutations are made of: the diff's constants, and the values and calls of the tests.
import { calleeOf, first, placesIn, sizeOf, typeOf } from "../model.mjs";
import { literalsOn } from "../source/points.mjs";
import { changedParts, sampleOf } from "./patterns.mjs";
import { Spelling } from "./spelling.mjs";

/** @typedef {import("../model.mjs").Value} Value */

/** What the parts of a probe add to its cost, in the bits that a text's spelling is measured in. */
const BITS = { call: 4, value: 2, known: 16, step: 6, field: 4 };

/** Lists without repeats, by key. @template T */
class Shelves {
  /** @type {Map<string, T[]>} */
  lists = new Map();
  #seen = new Set();

  /** @param {string} key @param {T} item */
  add(key, item, identity = JSON.stringify(item)) {
    if (this.#seen.has(key + identity)) return;
    this.#seen.add(key + identity);
    if (!this.lists.get(key)?.push(item)) this.lists.set(key, [item]);
  }

  /** @param {string} key */
  get(key) {
    return this.lists.get(key) ?? [];
  }
}

export class Material {
  /** @type {string[]} */
  words = [];
  /** @type {number[]} */
  numbers = [];
  /** @type {string[]} */
  patterns = [];
  /** The parts of patterns that only one side has. @type {string[]} */
  editedPatterns = [];
  /** The punctuation that the change is about. @type {string[]} */
  marks = [];
  /** By slot, and for all under "". @type {Map<string, Spelling>} */
  #spellings = new Map();
  #mostCalls = 1;
  /** Properties that changed lines read. @type {string[]} */
  names = [];
  /** The keys that every object in a slot has. @type {Map<string, string[]>} */
  #requiredKeys = new Map();
  /** Single words, dates and the like that the tests pass. @type {Set<string>} */
  shortTexts = new Set();
  /** @type {Shelves<Value>} */
  bySlot = new Shelves();
  /** @type {Shelves<Value>} */
  byType = new Shelves();
  /** @type {Shelves<string>} */
  typesBySlot = new Shelves();
  /** @type {Shelves<string>} */
  keysBySlot = new Shelves();
  /** The methods of each class, and the calls to each. @type {Shelves<string>} */
  methods = new Shelves();
  /** @type {Shelves<Value>} */
  calls = new Shelves();
  /** Set-up steps, by what they call. @type {Shelves<Value>} */
  setups = new Shelves();

  /** @param {import("./pair.mjs").Pair} pair @param {import("./random.mjs").Random} random */
  addDiff({ base, head }, random) {
    this.#addChangedLines(head);
    const count = this.patterns.length;
    this.#addChangedLines(base);
    const [now, old] = [this.patterns.slice(0, count), this.patterns.slice(count)];
    this.editedPatterns = [...changedParts(now, old), ...changedParts(old, now)];
    for (const part of this.editedPatterns) this.addMarks(sampleOf(part, random));
    for (const pattern of this.patterns) {
      this.numbers.push(...(pattern.match(/(?<=[{,])\d+(?=[,}])/g) ?? []).map(Number));
      for (let round = 0; round < 4; round++) {
        const sample = sampleOf(pattern, random);
        if (sample && sample.length < 12) this.words.push(sample);
      }
    }
  }

  /** @param {string} text */
  addMarks(text) {
    this.marks.push(...new Set(text.match(/[^\w\s\0]|_/gu)));
  }

  /** @param {import("../run/side.mjs").Side} side */
  #addChangedLines(side) {
    for (const [path, program] of side.programs) {
      const lines = side.changed.get(path)?.hunkOfLine ?? new Map();
      /** @param {number} line */
      const near = (line) => [0, -1, 1, -2, 2].some((offset) => lines.has(line + offset));
      for (const found of literalsOn(program, near)) {
        if (typeof found === "number") this.numbers.push(found);
        else if (found instanceof RegExp) this.patterns.push(found.source);
        else if (/\\[sdw]|\(\?|\]\W?[*+]/.test(found)) this.patterns.push(found);
        else if (found && found.length < 60) this.words.push(found);
      }
      const text = side
        .read(path)
        .split("\n")
        .filter((_, at) => lines.has(at + 1));
      for (const [, name = ""] of text.join("\n").matchAll(/\w\??\.([a-z]\w*)\b(?!\()/g))
        if (!this.names.includes(name) && name !== "length") this.names.push(name);
    }
  }

  /** @param {import("../model.mjs").Probe} seed */
  addSeed({ setup, call }) {
    for (const step of setup) this.setups.add(step.form === "call" ? calleeOf(step) : "", step);
    for (const { value, slot } of placesIn(call)) {
      const type = typeOf(value);
      if (slot) this.typesBySlot.add(slot, type);
      if (slot) for (const key of value.keys ?? []) this.keysBySlot.add(slot, key);
      if (typeof value.value === "string" && /^\w[\w:.@/+-]{0,24}$/.test(value.value))
        this.shortTexts.add(value.value);
      if (value.form === "object") {
        const { keys = [] } = value;
        const always = this.#requiredKeys.get(slot) ?? keys;
        this.#requiredKeys.set(
          slot,
          always.filter((key) => keys.includes(key)),
        );
      }
      if (sizeOf(value) > 1500) continue;
      if (slot) this.bySlot.add(slot, value);
      if (slot || value.type) this.byType.add(type, value);
      if (value.form !== "call") continue;
      const callee = calleeOf(value);
      if (value.owner && value.name) this.methods.add(value.owner, callee);
      if (first(value).form !== "it") this.calls.add(callee, value);
      this.#mostCalls = Math.max(this.#mostCalls, this.calls.get(callee).length);
    }
  }

  /** @param {string} slot @returns {Spelling} */
  #spellingOf(slot) {
    let spelling = this.#spellings.get(slot);
    if (spelling) return spelling;
    const values = slot ? this.bySlot.get(slot) : this.byType.get("string");
    const texts = values.flatMap(({ value }) => (typeof value === "string" ? value : []));
    spelling = new Spelling(texts, slot ? this.#spellingOf("") : undefined);
    this.#spellings.set(slot, spelling);
    return spelling;
  }

  /** How long and unusual a probe is, next to what the tests do.
   * @param {import("../model.mjs").Probe} probe */
  cost({ setup, call, zone }) {
    let bits = zone ? BITS.step : 0;
    for (const step of setup) bits += BITS.step + sizeOf(step) / 20;
    for (const { value, slot } of placesIn(call)) {
      if (value.form === "call") {
        const rarity = this.#mostCalls / (this.calls.get(calleeOf(value)).length + 1);
        bits += BITS.call + Math.max(Math.log2(rarity), 0);
      } else if (value.form === "literal" && typeof value.value === "string") {
        const surprise = this.#spellingOf(slot).surprise(value.value);
        bits += this.shortTexts.has(value.value) ? Math.min(surprise, BITS.known) : surprise;
      } else if (value.form === "object") bits += BITS.value + BITS.field * value.items.length;
      else if (slot) bits += BITS.value + String(value.value ?? "").length / 2;
    }
    return bits;
  }

  /** A field that the tests sometimes leave out, which is how callers say "none".
   * @param {string} slot */
  #isOptional(slot) {
    const [, owner = "", key = ""] = /^(.*\(\d.*)\.(\w+)$/.exec(slot) ?? [];
    return this.#requiredKeys.get(owner)?.includes(key) === false;
  }

  /**
   * How far a call strays from the types that the tests pass: 1 for each wrong type, and less for
   * a missing value.
   * @param {Value} call
   */
  oddness(call) {
    let odd = 0;
    for (const { value, slot } of placesIn(call)) {
      const known = this.typesBySlot.get(slot);
      const type = typeOf(value);
      const isMissing = /^(null|undefined)$/.test(type) && !this.#isOptional(slot);
      if (known.length && !known.includes(type)) odd += isMissing ? 0.5 : 1;
      const isEmptyOption = value.value === "" && /\(\d+\./.test(slot);
      if (isEmptyOption && !this.bySlot.get(slot).some((other) => other.value === "")) odd += 0.75;
      const always = value.form === "object" ? this.#requiredKeys.get(slot) : [];
      if (always?.some((key) => !value.keys?.includes(key))) odd += 0.3;
      if (value.form === "call") {
        const next = this.typesBySlot.get(`${calleeOf(value)}(${value.items.length}`);
        const seen = next.length ? this.calls.get(calleeOf(value)) : [];
        if (seen.length && !seen.some((other) => other.items.length <= value.items.length))
          odd += 0.5;
      }
    }
    return odd;
  }
}
