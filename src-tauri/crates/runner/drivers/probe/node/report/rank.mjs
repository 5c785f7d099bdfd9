// Orders findings: likely regressions first, and one example of each cause.
import { join } from "node:path";
import { readText } from "../job.mjs";
import { CRASH } from "../run/compare.mjs";
import { Likeness, pads } from "./likeness.mjs";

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
const SAME_CAUSE = 0.8;
/** Once something is shown, a finding needs this share of its score to be worth reading. */
const LEAST_SHARE = 0.5;

/** @param {string} text */
const brokenness = (text) => (text.startsWith("throws ") ? 0 : (text.match(BROKEN)?.length ?? 0));

/** How likely a difference is a regression, by its outcomes alone.
 * @param {Pick<Finding, "kind" | "before" | "after">} difference */
export function priorOf({ kind, before, after }) {
  let prior = BY_KIND[kind];
  if (kind !== "new-error") prior += 0.2 * Math.sign(brokenness(after) - brokenness(before));
  if (before === "true" && after === "false") prior += 0.15;
  return Math.max(prior, 0.05);
}

/** @param {import("../job.mjs").Job} job */
function addedTextOf(job) {
  const texts = job.files.flatMap(({ path, hunks }) => {
    const lines = readText(join(job.headDir, path))?.split("\n") ?? [];
    return hunks.flatMap(({ newLines }) => newLines.map((line) => lines[line - 1]));
  });
  return texts.join("\n");
}

/** Above 0 if the result has lost more words than it gained. Code that recognizes less than it did
 * is broken more often than code that recognizes more. @param {Finding} finding */
function lossIn({ kind, traits, before }) {
  if (kind !== "value" || /^(true|false)$/.test(before)) return 0;
  const words = traits.outcome.filter((trait) => !trait.match(BROKEN));
  const count = (/** @type {string} */ sign) => words.filter((word) => word[0] === sign).length;
  return Math.sign(count("-") - count("+"));
}

/** By the finding alone. @param {Finding} finding @param {string} addedText */
function scoreOf(finding, addedText) {
  const { kind, before, after } = finding;
  let score = priorOf(finding);
  if (kind === "new-error") {
    const message = after.replace(/^throws \w*: /, "");
    if (CRASH.test(message)) score += 0.1;
    else if (addedText.includes(message.slice(0, 16))) score -= 0.35;
  }
  // A check that was taken away.
  if (kind === "error-gone" && !CRASH.test(before.replace(/^throws \w*: /, ""))) score += 0.3;
  if (finding.subject === "spied") score -= 0.1;
  if (finding.wasChanged) score -= 0.45;
  if (finding.traits.input.includes("zone")) score += 0.1;
  if (finding.guessed) score -= 0.1;
  if (/^[[{]/.test(before) || finding.script.expression.includes("?.")) score *= 0.65;
  score *= 1 + 0.2 * lossIn(finding);
  score *= 1.2 / (1 + finding.cost / 30);
  return score * 0.4 ** finding.oddness;
}

/** Only results differ in enough ways for one hunk to hold several causes of one kind.
 * @param {Finding} a @param {Finding} b */
function plainlyShareCause(a, b) {
  if (a.kind !== b.kind) return false;
  if (a.kind === "surface") return true;
  if (a.kind === "new-error") {
    const [one, other] = [a, b].map(({ after }) => after.replace(/ of null\b/, " of undefined"));
    return one === other && (a.hunk === b.hunk || a.callee === b.callee);
  }
  if (a.hunk !== b.hunk) return false;
  return (
    a.kind !== "value" || (a.before.length > 8 && a.before === b.before && a.after === b.after)
  );
}

export class Ranking {
  /** @type {Finding[]} */
  #shown = [];
  #offered = 0;
  #least = 0;

  /** @param {Finding[]} findings @param {import("../job.mjs").Job} job */
  constructor(findings, job) {
    const addedText = addedTextOf(job);
    const asserted = findings.filter((finding) => finding.asserted);
    const likeness = (this.likeness = new Likeness(findings));
    this.waiting = findings.map((finding) => {
      let score = scoreOf(finding, addedText);
      const intended = Math.max(0, ...asserted.map((other) => likeness.within(other, finding)));
      score *= 1 - 0.4 * intended ** 2;
      if (finding.asserted) score *= 0.3;
      else if (finding.goesAssertedWay) score *= 0.8;
      if (findings.some((other) => !other.asserted && pads(finding, other))) score *= 0.7;
      return { finding, score: Math.min(Math.max(score, 0.01), 0.99) };
    });
  }

  /** Takes out the best finding, counting likeness to those already shown against it. */
  next() {
    const weighed = this.waiting.flatMap((entry) => {
      const likes = this.#shown.map((other) =>
        plainlyShareCause(entry.finding, other) ? 1 : this.likeness.between(entry.finding, other),
      );
      const most = Math.max(0, ...likes);
      const score = entry.score * (1 - 0.7 * most ** 2);
      return most < SAME_CAUSE && score >= this.#least ? [{ entry, score }] : [];
    });
    const [best] = weighed.sort((a, b) => b.score - a.score);
    this.waiting = weighed.map(({ entry }) => entry).filter((entry) => entry !== best?.entry);
    this.#offered = best?.score ?? 0;
    return best && { finding: best.entry.finding, score: best.score };
  }

  /** Counts the last that `next` gave as shown. @param {Finding} finding */
  show(finding) {
    this.#shown.push(finding);
    this.#least ||= LEAST_SHARE * this.#offered;
  }
}
