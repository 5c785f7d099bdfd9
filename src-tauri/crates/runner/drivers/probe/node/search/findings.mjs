// Turns raw differences into findings: checked in fresh copies, shrunk, blamed and written as code.
import { calleeOf, exported, probeSize } from "../model.mjs";
import { scriptFor, surfaceScript } from "../report/script.mjs";
import { Blame } from "./blame.mjs";
import { shrink } from "./shrink.mjs";
import { inputTraits, outcomeTraits, pathTraits } from "./traits.mjs";

/**
 * @typedef {import("./pair.mjs").Trial} Trial
 * @typedef {object} Finding
 * @property {import("../run/compare.mjs").Kind} kind
 * @property {"result" | "spied" | number} subject
 * @property {number} hunk
 * @property {string} before
 * @property {string} after
 * @property {import("../model.mjs").Origin | "mutant"} origin
 * @property {boolean} guessed no test calls this function
 * @property {number} oddness
 * @property {number} size
 * @property {{ outcome: string[], path: string[], input: string[] }} traits
 * @property {import("../report/script.mjs").Script} script
 */
/** @template T @typedef {import("../run/drive.mjs").Work<T>} Work */

const MOST_FINDINGS = 400;

export class Findings {
  /** @type {Map<string, Finding>} */
  all = new Map();
  /** The effort that went into examining, as opposed to searching. */
  effort = 0;
  /** @type {Map<string, number>} */
  #sightings = new Map();
  /** What the tests call. @type {Set<string>} */
  tested = new Set();

  /** @param {import("./pair.mjs").Pair} pair @param {import("./material.mjs").Material} material */
  constructor(pair, material) {
    this.pair = pair;
    this.material = material;
    this.blame = new Blame(pair);
  }

  /** Rare kinds of difference are always worth a look, and common ones now and then.
   * @param {Trial} trial @param {Finding["origin"]} origin */
  isWorthExamining({ probe, difference }, origin) {
    if (!difference || this.all.size >= MOST_FINDINGS) return false;
    const odd = this.material.oddness(probe.call) > 0;
    const key = [origin, odd, ...outcomeTraits(difference, probe)].join(" ");
    const count = (this.#sightings.get(key) ?? 0) + 1;
    this.#sightings.set(key, count);
    if (origin !== "mutant") return count <= 4;
    const affordable = this.effort < 10_000 + this.pair.effort * (count === 1 ? 0.45 : 0.3);
    if (!affordable && count === 1) this.#sightings.delete(key);
    return affordable && (count <= 3 || Number.isInteger(Math.log2(count)));
  }

  /** @param {Trial} seen @param {Finding["origin"]} origin
   * @returns {Work<{ probe: import("../model.mjs").Probe, isNew: boolean } | undefined>} */
  *examine(seen, origin) {
    const { pair, material } = this;
    const started = pair.effort;
    try {
      const { difference } = yield* pair.run(seen.probe, true);
      if (!difference) {
        // An earlier call left state behind.
        pair.forget();
        return undefined;
      }
      const traits = outcomeTraits(difference, seen.probe);
      const oddness = material.oddness(seen.probe.call);
      const broke = traits.filter((trait) =>
        /^\+(half a|NaN|undefined|Infinity|Invalid)/.test(trait),
      );
      const small = yield* shrink(seen.probe, function* (probe) {
        if (material.oddness(probe.call) > oddness) return false;
        const now = (yield* pair.run(probe)).difference;
        if (now?.kind !== difference.kind) return false;
        const kept = outcomeTraits(now, probe);
        const isKnown = (/** @type {string} */ trait) =>
          traits.includes(trait) || /^trend/.test(trait);
        return kept.every(isKnown) && broke.every((trait) => kept.includes(trait));
      });
      const trial = yield* pair.run(small, true);
      const isNew = yield* this.#keep(trial, origin);
      return { probe: small, isNew };
    } finally {
      this.effort += pair.effort - started;
    }
  }

  /** @param {Trial} trial @param {Finding["origin"]} origin @returns {Work<boolean>} */
  *#keep(trial, origin) {
    const { probe, difference } = trial;
    const hunk = difference && (yield* this.blame.hunkOf(trial, difference));
    if (!difference || hunk === undefined) return false;
    const { kind, subject, before, after } = difference;
    const traits = {
      outcome: outcomeTraits(difference, probe),
      path: pathTraits(difference, this.pair),
      input: inputTraits(probe),
    };
    const script = scriptFor(probe, difference);
    const guessed = !this.tested.has(calleeOf(probe.call));
    const [oddness, size] = [this.material.oddness(probe.call), probeSize(probe)];
    const isNew = ![...this.all.values()].some(
      (other) => other.hunk === hunk && String(other.traits.outcome) === String(traits.outcome),
    );
    const finding = { kind, subject, hunk, before, after, origin, guessed, oddness, size };
    if (!this.all.has(script.input)) this.all.set(script.input, { ...finding, traits, script });
    return isNew;
  }

  /** @param {{ file: string, keys: string[] }} lost */
  addLostExport({ file, keys }) {
    const { job, base, head } = this.pair;
    const name = keys.at(-1) ?? "";
    const hunks = job.files.flatMap(({ oldPath, hunks }) => {
      const lines = oldPath ? base.read(oldPath).split("\n") : [];
      return hunks.filter(({ oldLines }) =>
        oldLines.some((line) => lines[line - 1]?.includes(name)),
      );
    });
    const hunk = (hunks[0] ?? job.files.flatMap((changed) => changed.hunks)[0])?.id;
    if (hunk === undefined) return;
    const script = surfaceScript(exported(file, keys), [
      base.modulesOf(file),
      head.modulesOf(file),
    ]);
    const traits = { outcome: ["surface"], path: [], input: [] };
    this.all.set(script.input, {
      ...{ kind: "surface", subject: "result", before: "true", after: "false", origin: "mutant" },
      ...{ hunk, guessed: false, oddness: 0, size: 0, traits, script },
    });
  }
}
