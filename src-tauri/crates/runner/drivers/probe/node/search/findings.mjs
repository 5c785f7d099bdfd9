// Turns raw differences into findings: checked in fresh copies, shrunk, blamed and written as code.
import { calleeOf, exported, probeSize } from "../model.mjs";
import { scriptFor, surfaceScript } from "../report/script.mjs";
import { summary } from "../run/compare.mjs";
import { Blame } from "./blame.mjs";
import { shrink } from "./shrink.mjs";
import { formOf, inputTraits, outcomeTraits } from "./traits.mjs";

/**
 * @typedef {import("./pair.mjs").Trial} Trial
 * @typedef {import("../model.mjs").Origin | "mutant"} Origin
 * @typedef {object} Finding
 * @property {import("../run/compare.mjs").Kind} kind
 * @property {"result" | "spied" | number} subject
 * @property {number} hunk
 * @property {string} before
 * @property {string} after
 * @property {boolean} asserted the head's tests seem to expect it
 * @property {boolean} guessed no test calls this function
 * @property {boolean} wasChanged the base changed the same argument too
 * @property {number} oddness
 * @property {number} size
 * @property {{ outcome: string[], path: string[], input: string[] }} traits
 * @property {import("../report/script.mjs").Script} script
 */
/** @template T @typedef {import("../run/drive.mjs").Work<T>} Work */

const MOST_FINDINGS = 600;
const MOST_UNSTEADY = 5;
const PRIVATE = /^[_$]/;
const SMALL = 40;
const HEAD_START = 30_000;

export class Findings {
  /** @type {Map<string, Finding>} */
  all = new Map();
  /** The effort that went into examining, as opposed to searching. */
  effort = 0;
  /** @type {Map<string, number>} */
  #sightings = new Map();
  /** The forms of input for which the head's own tests show a difference. @type {Set<string>} */
  #asserted = new Set();
  /** What was called, each time that a call did not repeat itself. @type {string[]} */
  #unsteady = [];
  /** What the tests call. @type {Set<string>} */
  tested = new Set();

  /** @param {import("./pair.mjs").Pair} pair @param {import("./material.mjs").Material} material */
  constructor(pair, material) {
    this.pair = pair;
    this.material = material;
    this.blame = new Blame(pair);
  }

  /**
   * A new outcome or path is always worth a look, and a new form of input if effort is to spare.
   * @param {Trial} trial @param {Origin} origin
   */
  isWorthExamining({ probe, difference }, origin) {
    if (!difference || this.all.size >= MOST_FINDINGS) return false;
    if (PRIVATE.test(probe.call.name ?? "")) return false;
    const callee = calleeOf(probe.call);
    if (this.#unsteady.filter((name) => name === callee).length >= MOST_UNSTEADY) return false;
    const odd = this.material.oddness(probe.call) > 0;
    const around = [probe.zone !== undefined, probe.setup.length > 0];
    const outcome = [origin, odd, ...around, ...outcomeTraits(difference, probe)].join();
    /** @type {[string, number, number][]} a key, how many of it to examine, and the share of effort */
    const levels = [
      [outcome, origin === "mutant" ? 1 : 3, 0.45],
      [outcome + this.pair.divergence(difference), odd ? 0 : 1, 0.4],
      [outcome + formOf(probe), odd ? 0 : 1, 0.15],
    ];
    // A small probe is quick to shrink, and likelier to have a single cause.
    const favor = probeSize(probe) < SMALL ? 1.25 : 0.75;
    const isWanted = levels.some(
      ([key, most, share]) =>
        (this.#sightings.get(key) ?? 0) < most &&
        this.effort < favor * share * (this.pair.effort + HEAD_START),
    );
    if (isWanted)
      for (const [key] of levels) this.#sightings.set(key, (this.#sightings.get(key) ?? 0) + 1);
    return isWanted;
  }

  /** @param {Trial} seen @param {Origin} origin
   * @returns {Work<{ probe: import("../model.mjs").Probe, isNew: boolean } | undefined>} */
  *examine(seen, origin) {
    const { pair, material } = this;
    const started = pair.effort;
    try {
      const { difference, head } = yield* pair.run(seen.probe, true);
      if (difference && summary(head) !== summary(seen.head)) {
        const again = yield* pair.head.run(seen.probe, { fresh: true });
        if (summary(again) !== summary(head)) {
          this.#unsteady.push(calleeOf(seen.probe.call));
          return undefined;
        }
      }
      if (!difference) {
        // An earlier call left state behind.
        pair.forget();
        return undefined;
      }
      const traits = outcomeTraits(difference, seen.probe);
      const parting = new Set(pair.divergence(difference));
      const oddness = material.oddness(seen.probe.call);
      const broke = traits.filter((trait) =>
        /^\+(half a|NaN|undefined|Infinity|Invalid)/.test(trait),
      );
      // A difference that the tests do not show must not shrink into one that they do.
      const isAsserted = origin === "head-test" || this.#asserted.has(traits + formOf(seen.probe));
      const asserted = isAsserted ? new Set() : this.#asserted;
      const small = yield* shrink(
        seen.probe,
        function* (probe) {
          if (asserted.has(traits + formOf(probe))) return false;
          if (material.oddness(probe.call) > oddness) return false;
          const now = (yield* pair.run(probe)).difference;
          if (now?.kind !== difference.kind) return false;
          if (!pair.divergence(now).every((key) => parting.has(key))) return false;
          const kept = outcomeTraits(now, probe);
          const isKnown = (/** @type {string} */ trait) =>
            traits.includes(trait) || /^trend/.test(trait);
          return kept.every(isKnown) && broke.every((trait) => kept.includes(trait));
        },
        material,
      );
      if (origin === "head-test" && /[^a\0]/.test(formOf(small)))
        this.#asserted.add(traits + formOf(small));
      const trial = yield* pair.run(small, true);
      const isNew = yield* this.#keep(trial, origin);
      return { probe: small, isNew };
    } finally {
      this.effort += pair.effort - started;
    }
  }

  /** @param {Trial} trial @param {Origin} origin @returns {Work<boolean>} */
  *#keep(trial, origin) {
    const { probe, difference } = trial;
    const hunk = difference && (yield* this.blame.hunkOf(trial, difference));
    if (!difference || hunk === undefined) return false;
    const { kind, subject, before, after } = difference;
    const traits = {
      outcome: outcomeTraits(difference, probe),
      path: this.pair.divergence(difference),
      input: inputTraits(probe),
    };
    const script = scriptFor(probe, difference);
    const guessed = !this.tested.has(calleeOf(probe.call));
    const [oddness, size] = [this.material.oddness(probe.call), probeSize(probe)];
    const isNew = ![...this.all.values()].some(
      (other) => other.hunk === hunk && String(other.traits.outcome) === String(traits.outcome),
    );
    const input = difference.base.inputs.get(Number(subject));
    const wasChanged = input?.before.text !== input?.after.text;
    // A test that was there before cannot expect a new error, though its data may hold new results.
    const asserted = origin === "head-test" && (kind === "value" || Boolean(probe.isNew));
    const finding = {
      kind,
      wasChanged,
      subject,
      hunk,
      before,
      after,
      asserted,
      guessed,
      oddness,
      size,
    };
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
      ...{ kind: "surface", subject: "result", before: "true", after: "false", asserted: false },
      ...{ hunk, guessed: false, wasChanged: false, oddness: 0, size: 0, traits, script },
    });
  }
}
