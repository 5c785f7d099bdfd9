// Orders findings: likely regressions first, and one example of each cause.
import { CRASH } from "../run/compare.mjs";
import { coverage, overlap } from "../search/traits.mjs";

/** @typedef {import("../search/findings.mjs").Finding} Finding */

const BY_KIND = {
  "new-error": 0.8,
  hang: 0.8,
  "changed-argument": 0.75,
  surface: 0.6,
  value: 0.6,
  "error-gone": 0.3,
  "other-error": 0.15,
};
const BROKEN = /\b(NaN|undefined|null|Infinity|Invalid \w+)\b|\[object |\\ud[89a-f]\w\w/g;
const SAME_CAUSE = 0.88;

/** @param {string} text */
const brokenness = (text) => (text.startsWith("throws ") ? 0 : (text.match(BROKEN)?.length ?? 0));

/** From 0 to 1. @param {Finding} a @param {Finding} b */
function likeness(a, b) {
  if (a.kind !== b.kind) return 0;
  /** @param {keyof Finding["traits"]} name */
  const shared = (name, skip = 0) =>
    overlap(a.traits[name].slice(skip), b.traits[name].slice(skip));
  const sameHunk = Number(a.hunk === b.hunk);
  if (sameHunk && a.before.length > 8 && a.before === b.before && a.after === b.after) return 1;
  // Only results differ in enough ways for one hunk to hold several causes of one kind.
  if (sameHunk && a.kind !== "value" && (a.kind !== "new-error" || shared("outcome") > 0.5))
    return 1;
  return (
    0.35 * shared("outcome", 1) + 0.2 * shared("path") + 0.3 * shared("input") + 0.15 * sameHunk
  );
}

/** How much of an asserted difference is in a finding, from 0 to 1.
 * @param {Finding} asserted @param {Finding} finding */
function explains(asserted, finding) {
  if (asserted.kind !== finding.kind) return 0;
  const [part, whole] = [asserted.traits, finding.traits];
  return (
    0.2 * coverage(part.outcome.slice(1), whole.outcome.slice(1)) +
    0.3 * coverage(part.path, whole.path) +
    0.4 * coverage(part.input, whole.input) +
    0.1 * Number(asserted.hunk === finding.hunk)
  );
}

/** @param {Finding} finding @param {Finding[]} asserted what the head's own tests show
 * @param {string} addedText */
function scoreOf(finding, asserted, addedText) {
  const { kind, before, after } = finding;
  let score = BY_KIND[kind];
  const worse = Math.sign(brokenness(after) - brokenness(before));
  if (kind !== "new-error") score += 0.2 * worse;
  if (kind === "new-error") {
    const message = after.replace(/^throws \w*: /, "");
    if (CRASH.test(message)) score += 0.1;
    else if (addedText.includes(message.slice(0, 16))) score -= 0.35;
  }
  // A check that was taken away.
  if (kind === "error-gone" && !CRASH.test(before.replace(/^throws \w*: /, ""))) score += 0.3;
  if (before === "true" && after === "false") score += 0.05;
  if (finding.subject === "spied") score -= 0.1;
  if (finding.wasChanged) score -= 0.45;
  if (finding.traits.input.includes("zone")) score += 0.1;
  if (finding.guessed) score -= 0.1;
  if (/^[[{]/.test(before) || finding.script.expression.includes("?.")) score -= 0.08;
  score *= Math.max(1 - finding.size / 250, 0.55);
  score *= 0.55 ** finding.oddness;
  const intended = Math.max(0, ...asserted.map((other) => explains(other, finding)));
  score *= 1 - 0.75 * intended ** 2;
  return Math.min(Math.max(score, 0.01), 0.99);
}

export class Ranking {
  /** @type {Finding[]} */
  #shown = [];

  /** @param {Finding[]} findings @param {string} addedText the lines that the change adds */
  constructor(findings, addedText) {
    const asserted = findings.filter((finding) => finding.asserted);
    this.waiting = findings.map((finding) => ({
      finding,
      score: scoreOf(finding, asserted, addedText),
    }));
  }

  /** Takes out the best finding, counting likeness to those already shown against it. */
  next() {
    const weighed = this.waiting.flatMap((entry) => {
      const likes = this.#shown.map((other) => likeness(entry.finding, other));
      const score = likes.reduce((left, like) => left * (1 - 0.6 * like ** 3), entry.score);
      return likes.every((like) => like < SAME_CAUSE) ? [{ entry, score }] : [];
    });
    const [best] = weighed.sort((a, b) => b.score - a.score);
    this.waiting = weighed.map(({ entry }) => entry).filter((entry) => entry !== best?.entry);
    return best && { finding: best.entry.finding, score: best.score };
  }

  /** @param {Finding} finding */
  show(finding) {
    this.#shown.push(finding);
  }
}
