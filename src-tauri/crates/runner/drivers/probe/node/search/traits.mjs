// Describes a difference apart from its input. Differences with like traits have a like cause.
import { placesIn } from "../model.mjs";

/** @typedef {import("../run/compare.mjs").Difference} Difference */

const TOKEN = /\\u[0-9a-f]{4}|\\.|\p{L}+|\d+/gu;

/** @param {import("../model.mjs").Probe} probe */
export const textsOf = (probe) =>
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

/** The branches of changed code that ran. @param {Difference} difference
 * @param {import("./pair.mjs").Pair} pair */
export function pathTraits({ base, head }, pair) {
  return [
    ...head.hits.filter((id) => pair.head.points[id]?.causes.length).map((id) => `head ${id}`),
    ...base.hits.filter((id) => pair.base.points[id]?.causes.length).map((id) => `base ${id}`),
  ];
}

/** The kinds of character in the input, and the other values in it.
 * @param {import("../model.mjs").Probe} probe */
export function inputTraits(probe) {
  const marks = textsOf(probe).join("").replace(/[a-z]/gi, "a").replace(/\d/g, "0");
  const others = placesIn(probe.call).flatMap(({ value }) =>
    typeof value.value === "string" ? [] : (value.keys ?? value.name ?? []),
  );
  return [...new Set([...marks, ...others, ...(probe.zone ? ["zone"] : [])])];
}

/** The share of their traits that two lists have in common. @param {string[]} a @param {string[]} b */
export function overlap(a, b) {
  const inA = new Set(a);
  const shared = b.filter((trait) => inA.has(trait)).length;
  return a.length + b.length ? shared / (a.length + b.length - shared) : 1;
}
