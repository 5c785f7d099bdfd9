// Mutations of strings.
import { sampleOf } from "./patterns.mjs";

const PUNCTUATION = [..."!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"];
const SPACES = [" ", " ", " ", "\n", "\n", "\n\n", "  ", "\t", "\r\n", "\n \n", "\u00a0"];
const UNUSUAL = ["😀", "😀", "😀", "é", "ß", "中", "İ", "\u200d", "—", "\0", "%20", "a", "A", "0"];
const WHOLE = ["", " ", "a", "0", "-1", "1.5", "1e3", "null", "constructor", "__proto__"];
const DIGITS = ["0", "00", "1", "01", "2", "9", "10", "12", "13", "29", "31", "60", "99", "256"];
const STRETCHES = [2, 3, 4].map((n) => new RegExp(`(?:\\w+|[^]){1,${n}}`, "gu"));
const SEPARATORS = [..."/.-_:, "];
const LONGEST = 2500;

/**
 * @param {string} text
 * @param {() => string} donor another string that the tests use in the same place
 * @param {import("./material.mjs").Material} material
 * @param {import("./random.mjs").Random} random
 */
export function mutateText(text, donor, material, random) {
  /** Splits at a random match. @param {RegExp} pattern @returns {[string, string, string]} */
  const around = (pattern, whole = text) => {
    const match = random.any([...whole.matchAll(pattern)]);
    const [start, found] = [match?.index ?? whole.length, match?.[0] ?? ""];
    return [whole.slice(0, start), found, whole.slice(start + found.length)];
  };
  /** @param {RegExp} pattern @param {(found: string) => string} change */
  const edit = (pattern, change) => {
    const [left, found, right] = around(pattern);
    return left + change(found) + right;
  };
  const PIECE = /[\p{L}\p{N}]+|([^])\1*/gu;
  const GAP = /(?![\p{L}\p{N}])|(?<![\p{L}\p{N}])/gu;
  const WORD = /[\p{L}\p{N}]+/gu;
  const LINE = /^.*$/gm;
  const sample = () => sampleOf(random.any(material.patterns) ?? ".", random);
  const edited = () => sampleOf(random.any(material.editedPatterns) ?? ".", random).slice(0, 8);
  /** A few pieces in a row. */
  const stretch = () => random.pick(STRETCHES);
  const mark = () =>
    (random.chance(0.6) && around(/[^\p{L}\p{N}\s]/gu, random.chance(0.5) ? text : donor())[1]) ||
    random.pick(PUNCTUATION);
  /** @returns {string} */
  const token = () =>
    random.pick([
      () => random.any(material.words) ?? mark(),
      () => random.pick(SPACES),
      () => random.pick(UNUSUAL),
      () => around(PIECE, donor())[1],
      () => around(stretch(), donor())[1],
      mark,
      edited,
    ])();
  const phrase = () => around(random.chance(0.5) ? /\S+/g : /.+/g, donor())[1];
  const length = () => Math.abs(random.any(material.numbers) ?? 3) + random.below(3) - 1;
  const mutations = [
    () => edit(GAP, token),
    () => edit(GAP, () => random.any(material.marks) ?? mark()),
    () => edit(/(?<=^|\s)/g, () => random.any(material.marks) ?? mark()),
    () => edit(GAP, () => " "),
    () => edit(GAP, token),
    () => edit(/(?:)/gu, token),
    () => edit(PIECE, token),
    () => edit(PIECE, () => ""),
    () => edit(stretch(), () => ""),
    () => text.replace(/^\w*\W+/, ""),
    () => edit(WORD, () => random.pick(DIGITS)),
    () => edit(WORD, (word) => word + random.pick(UNUSUAL)),
    () => edit(/[^]/gu, () => ""),
    () => edit(PIECE, (piece) => piece + piece),
    () => edit(WORD, phrase),
    () => edit(WORD, () => random.pick(["", ...UNUSUAL])),
    () => edit(GAP, random.chance(0.5) ? phrase : sample),
    () => (random.chance(0.5) ? token() + text : text + token()),
    () => around(GAP)[random.pick(/** @type {const} */ ([0, 2]))],
    () => around(GAP)[0] + around(GAP, donor())[2],
    () => text.trimEnd() + random.pick(SPACES) + random.pick([phrase, donor, () => text])(),
    () => {
      const wrap = mark();
      return edit(random.pick([WORD, /\S+/g, /.+/g]), (found) => wrap + found + wrap);
    },
    () => {
      const separator = random.chance(0.5) ? random.pick(SEPARATORS) : mark();
      return text.replaceAll(around(/[^\p{L}\p{N}]/gu)[1] || " ", () => separator);
    },
    () => edit(random.chance(0.5) ? WORD : /[^]+/g, (found) => found.toUpperCase()),
    () => random.pick([donor, donor, sample, token, () => random.pick(WHOLE)])(),
    () => edit(WORD, (word) => "".padEnd(Math.min(length(), 600), word)),
  ];
  if (/[A-Z]/.test(text)) mutations.push(() => text.toLowerCase());
  if (/\d/.test(text))
    mutations.push(
      () => edit(/\d/g, () => String(random.below(10))),
      () => edit(/\d+/g, () => random.pick([...DIGITS, String(length())])),
    );
  if (text.includes("\n"))
    mutations.push(
      () => edit(/.+/g, (line) => " ".repeat(1 + random.below(4)) + line),
      () => edit(LINE, (line) => line + random.pick(SPACES)),
      () => edit(/.*\n/g, () => ""),
      () => edit(/\n/g, () => random.pick(["\n\n", "\n \n", "\n\t\n", "\r\n"])),
      () => edit(LINE, (line) => `${line}\n${around(LINE)[1]}`),
      () => edit(/.+/g, (line) => `${line}\n\n${line}`),
      () => edit(LINE, (line) => `${line}\n${around(LINE, donor())[1]}`),
      () => edit(/^\W+/gm, (prefix) => random.pick(["", prefix + prefix])),
      () => edit(/[\p{L}].*/gu, () => random.pick(["", "\n", `\n${around(LINE)[1]}`])),
      () => {
        // One document inside another: its first line goes in place of a word, the rest after.
        const [line = "", ...rest] = donor().split("\n");
        return `${edit(WORD, () => line)}\n${rest.join("\n")}`;
      },
    );
  return random.pick(mutations)().slice(0, LONGEST);
}
