// Describes a difference apart from its input. Differences with like traits have a like cause.
import { placesIn } from "../model.mjs";

/** @typedef {import("../run/compare.mjs").Difference} Difference */

const TOKEN = /\\u[0-9a-f]{4}|\\.|\p{L}+|\d+/gu;

/** @param {import("../model.mjs").Probe} probe */
const textsOf = (probe) =>
  placesIn(probe.call).flatMap(({ value }) =>
    value.form === "literal" && typeof value.value === "string" ? [value.value] : [],
  );

/** The words of an outcome, without those that only echo the input.
 * @param {string} text @param {import("../model.mjs").Probe} probe */
function wordsIn(text, probe) {
  const given = /^throws |"/.test(text) ? textsOf(probe).join(" ").toLowerCase() : "";
  /** @type {string[]} */
  const input = given.match(/\p{L}+/gu) ?? [];
  const letters = input.join("");
  /** @param {string} word */
  const isEcho = (word) =>
    input.includes(word) || (word.length > 2 ? letters.includes(word) : /^a+$/.test(word));
  const words = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const isName = /[<&]\/?$/.test(text.slice(Math.max(index - 2, 0), index));
    if (/^(\d|\\.$)/.test(token) || (!isName && isEcho(token.toLowerCase()))) continue;
    words.push(token.startsWith("\\ud") ? "half a character" : token);
  }
  return words;
}

/** Which numbers of a date, a version or the like have changed.
 * @param {string} before @param {string} after */
function changedFields(before, after) {
  const [old = [], now = []] = [before, after].map((text) => text.split(/\D+/));
  if (old.length !== now.length || old.length < 4) return [];
  return old.flatMap((field, at) => (field === now[at] ? [] : `trend in ${at}`));
}

/** The words that the outcome gained and lost.
 * @param {Difference} difference @param {import("../model.mjs").Probe} probe */
export function outcomeTraits({ kind, before, after }, probe) {
  /** @type {Map<string, number>} */
  const balance = new Map();
  for (const word of wordsIn(before, probe)) balance.set(word, (balance.get(word) ?? 0) - 1);
  for (const word of wordsIn(after, probe)) balance.set(word, (balance.get(word) ?? 0) + 1);
  const words = [...balance].flatMap(([word, net]) => (net ? `${net > 0 ? "+" : "-"}${word}` : []));
  const [old, now] = [before, after].map((text) => Number(text) || text.length);
  const trend = `trend ${Math.sign((now ?? 0) - (old ?? 0))}`;
  const traits = words.length ? words.sort() : [trend, ...changedFields(before, after)];
  return [kind, ...traits.slice(0, 12)];
}

/** The input's texts, with each word as "a" and each number as "0". @param {import("../model.mjs").Probe} probe */
export const formOf = (probe) =>
  textsOf(probe)
    .join("\0")
    .replace(/[a-z\d]+/gi, (word) => (/\D/.test(word) ? "a" : "0"));

/** The names of the calls in a probe, and its zone. @param {import("../model.mjs").Probe} probe */
export const chainOf = ({ call, zone }) =>
  placesIn(call).reduce((chain, { value }) => chain + (value.name ?? ""), zone ? "zone" : "");

/** The characters and pairs of them in the input's form, and the names in it.
 * @param {import("../model.mjs").Probe} probe */
export function inputTraits(probe) {
  const characters = [...formOf(probe)];
  const marks = characters.flatMap((one, at) => [one, (characters[at - 1] ?? "start") + one]);
  const others = [...probe.setup, probe.call]
    .flatMap(placesIn)
    .flatMap(({ value }) =>
      typeof value.value === "string" ? [] : (value.file ?? value.keys ?? value.name ?? []),
    );
  return [...new Set([...marks, ...others, ...(probe.zone ? ["zone"] : [])])];
}
