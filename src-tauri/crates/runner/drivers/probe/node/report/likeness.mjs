// How much findings have in common. A trait that most findings have says little, so it counts little.

/** @typedef {import("../search/findings.mjs").Finding} Finding */
/** @typedef {keyof Finding["traits"]} Aspect */

/** @type {[Aspect, number][]} */
const ASPECTS = [
  ["outcome", 0.35],
  ["path", 0.15],
  ["footprint", 0.25],
  ["input", 0.25],
];

/** @param {string} part @param {string} whole */
function isSubsequence(part, whole) {
  let found = 0;
  for (let at = 0; at < whole.length; at++) if (whole[at] === part[found]) found++;
  return found === part.length;
}

/** Whether `long` only adds to the input of `short`, to the same effect.
 * @param {Finding} long @param {Finding} short */
export const pads = (long, short) =>
  short.form.length < long.form.length &&
  short.callee === long.callee &&
  short.oddness <= long.oddness &&
  isSubsequence(short.form, long.form) &&
  String(short.traits.outcome) === String(long.traits.outcome) &&
  short.traits.input.includes("zone") === long.traits.input.includes("zone");

export class Likeness {
  /** @type {Map<Aspect, Map<string | number, number>>} */
  #weights = new Map();

  /** @param {Finding[]} findings */
  constructor(findings) {
    for (const [aspect] of ASPECTS) {
      const counts = new Map();
      for (const { traits } of findings)
        for (const trait of traits[aspect]) counts.set(trait, (counts.get(trait) ?? 0) + 1);
      for (const [trait, count] of counts)
        counts.set(trait, Math.log((findings.length + 1) / count));
      this.#weights.set(aspect, counts);
    }
  }

  /** @param {Finding} a @param {Finding} b
   * @param {(shared: number, ofA: number, ofB: number) => number} measure */
  #compare(a, b, measure) {
    if (a.kind !== b.kind) return 0;
    let sum = 0;
    for (const [aspect, share] of ASPECTS) {
      const weights = this.#weights.get(aspect);
      /** @param {(string | number)[]} traits */
      const weigh = (traits) =>
        traits.reduce((/** @type {number} */ all, trait) => all + (weights?.get(trait) ?? 0), 0);
      /** @type {(string | number)[][]} */
      const [ofA = [], ofB = []] = [a.traits[aspect], b.traits[aspect]];
      const inB = new Set(ofB);
      const shared = weigh(ofA.filter((trait) => inB.has(trait)));
      sum += share * (ofA.length + ofB.length ? measure(shared, weigh(ofA), weigh(ofB)) || 0 : 1);
    }
    return sum;
  }

  /** From 0 to 1. @param {Finding} a @param {Finding} b */
  between(a, b) {
    return this.#compare(a, b, (shared, ofA, ofB) => shared / (ofA + ofB - shared));
  }

  /** How much of one is in another, from 0 to 1. @param {Finding} part @param {Finding} whole */
  within(part, whole) {
    return this.#compare(part, whole, (shared, ofPart) => shared / ofPart);
  }
}
