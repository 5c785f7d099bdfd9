// Describes a difference apart from its input. Differences with like traits have a like cause.
import { placesIn } from "../model.mjs";

/** @typedef {import("../run/compare.mjs").Difference} Difference */

const TOKEN = /\\u[0-9a-f]{4}|\\.|\p{L}+|\d+/gu;

/** @param {import("../model.mjs").Probe} probe */
const textsOf = (probe) =>
  placesIn(probe.call).flatMap(({ value }) =>
    value.form === "literal" && typeof value.value === "string" ? [value.value] : [],
  );

/** The words that the outcome gained and lost, without those that only echo the input.
 * @param {Difference} difference @param {import("../model.mjs").Probe} probe */
export function outcomeTraits({ kind, before, after }, probe) {
  const input = textsOf(probe).join(" ").toLowerCase();
  /** @type {Map<string, number>} */
  const balance = new Map();
  for (const [text, step] of /** @type {const} */ ([
    [before, -1],
    [after, 1],
  ]))
    for (const match of text.matchAll(TOKEN)) {
      const [token] = match;
      const isName = /[<&]/.test(text[match.index - 1] ?? "");
      if (/^(\d|\\.$)/.test(token) || (!isName && input.includes(token.toLowerCase()))) continue;
      const word = token.startsWith("\\ud") ? "half a character" : token;
      balance.set(word, (balance.get(word) ?? 0) + step);
    }
  const words = [...balance].flatMap(([word, net]) => (net ? `${net > 0 ? "+" : "-"}${word}` : []));
  const [old, now] = [before, after].map((text) => Number(text) || text.length);
  const trend = `trend ${Math.sign((now ?? 0) - (old ?? 0))}`;
  return [kind, ...(words.length ? words.sort().slice(0, 12) : [trend])];
}

/** The input's texts, with each word as "a". @param {import("../model.mjs").Probe} probe */
export const formOf = (probe) =>
  textsOf(probe)
    .join("\0")
    .replace(/[a-z\d]+/gi, "a");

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

/** The share of their traits that two lists have in common. @param {string[]} a @param {string[]} b */
export function overlap(a, b) {
  const inA = new Set(a);
  const shared = b.filter((trait) => inA.has(trait)).length;
  return a.length + b.length ? shared / (a.length + b.length - shared) : 1;
}

/** The share of `part` that is in `whole`. @param {string[]} part @param {string[]} whole */
export function coverage(part, whole) {
  const inWhole = new Set(whole);
  return part.length
    ? part.filter((trait) => inWhole.has(trait)).length / part.length
    : Number(!whole.length);
}
