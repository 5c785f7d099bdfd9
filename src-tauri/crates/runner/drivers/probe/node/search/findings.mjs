// Turns raw differences into findings: checked in fresh copies, shrunk, blamed and written as code.
import { calleeOf, exported, placesIn } from "../model.mjs";
import { priorOf } from "../report/rank.mjs";
import { scriptFor, surfaceScript } from "../report/script.mjs";
import { onlyAddsFields, summary } from "../run/compare.mjs";
import { Blame } from "./blame.mjs";
import { shrink } from "./shrink.mjs";
import { chainOf, formOf, inputTraits, outcomeTraits } from "./traits.mjs";

/**
 * @typedef {import("./pair.mjs").Trial} Trial
 * @typedef {import("../model.mjs").Probe} Probe
 * @typedef {import("../run/compare.mjs").Difference} Difference
 * @typedef {object} Finding
 * @property {import("../run/compare.mjs").Kind} kind
 * @property {"result" | "spied" | number} subject
 * @property {number} hunk
 * @property {string} before
 * @property {string} after
 * @property {boolean} asserted the head's tests seem to expect it
 * @property {boolean} guessed no test calls this function
 * @property {boolean} wasChanged the base changed the same argument too, or it only gains fields
 * @property {number} oddness
 * @property {number} cost how long and unusual its input is
 * @property {number} support how many differences shrank to it
 * @property {string} callee
 * @property {string} form of its texts
 * @property {boolean} goesAssertedWay one that is asserted has the same outcome and statements
 * @property {{ outcome: string[], path: number[], footprint: number[], input: string[] }} traits
 * @property {import("../report/script.mjs").Script} script
 */
/** @template T @typedef {import("../run/drive.mjs").Work<T>} Work */

const MOST_FINDINGS = 1000;
const MOST_UNSTEADY = 5;
const LOST_EXPORT_COST = 20;
const PRIVATE = /^[_$]/;
const BROKE = /^\+(half a|NaN|undefined|Infinity|Invalid)/;

export class Findings {
  /** @type {Map<string, Finding>} */
  all = new Map();
  /** The effort that went into examining, as opposed to searching. */
  effort = 0;
  /** @type {Map<Finding, Probe>} */
  #probes = new Map();
  /** The signatures and forms of the differences that the head's own tests show.
   * @type {Set<string>} */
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

  /** @param {Probe} probe @param {Difference} difference */
  #describe(probe, difference) {
    const traits = outcomeTraits(difference, probe);
    const { footprint, parting } = this.pair.trace(difference);
    const outcome = `${calleeOf(probe.call)} ${traits} `;
    const signature = outcome + chainOf(probe) + footprint.reduce((sum, hash) => sum + hash, 0);
    return { traits, parting, footprint, outcome, signature, form: outcome + formOf(probe) };
  }

  /** @param {Trial} trial @returns {import("./leads.mjs").Lead | undefined} */
  leadFor({ probe, difference }) {
    if (!difference || this.all.size >= MOST_FINDINGS) return undefined;
    if (PRIVATE.test(probe.call.name ?? "")) return undefined;
    const callee = calleeOf(probe.call);
    if (this.#unsteady.filter((name) => name === callee).length >= MOST_UNSTEADY) return undefined;
    const { outcome, signature, form } = this.#describe(probe, difference);
    const oddness = this.material.oddness(probe.call);
    const isPart = /\?\./.test(difference.access);
    const doubts = 1.5 * oddness + 2 * Number(isPart) + Number(this.#asserted.has(signature));
    const weight = priorOf(difference) * 0.5 ** doubts;
    const around = `${oddness > 0} ${probe.zone !== undefined} ${probe.setup.length} `;
    const cost = this.material.cost(probe);
    return { probe, cost, weight, form, outcome: around + outcome, signature: around + signature };
  }

  /** @param {Probe} probe @param {boolean} isTested the head's tests make this very call
   * @returns {Work<{ probe: Probe, isNew: boolean } | undefined>} */
  *examine(probe, isTested) {
    const { pair } = this;
    const started = pair.effort;
    try {
      const start = yield* this.#innermost(probe);
      if (!start.difference) return undefined;
      const small = yield* this.#shrink(start.probe, start.difference, isTested);
      return yield* this.#keep(yield* pair.run(small), isTested);
    } finally {
      this.effort += pair.effort - started;
    }
  }

  /** What is done with a result that already differs is beside the point.
   * @param {Probe} probe @returns {Work<Trial>} */
  *#innermost(probe) {
    for (const { value, route } of placesIn(probe.call).reverse()) {
      if (!route.length || value.form !== "call" || value.items[0]?.form === "it") continue;
      const trial = yield* this.pair.run({ ...probe, call: value });
      const { difference, head } = trial;
      if (difference?.subject === "result" && head.result?.kind !== "instance") return trial;
    }
    return yield* this.pair.run(probe);
  }

  /** @param {Probe} start @param {Difference} difference @param {boolean} isTested */
  #shrink(start, difference, isTested) {
    const { pair, material } = this;
    const [asserted, describe] = [this.#asserted, this.#describe.bind(this)];
    const was = describe(start, difference);
    const parting = new Set(was.parting);
    const oddness = material.oddness(start.call);
    const broke = was.traits.filter((trait) => BROKE.test(trait));
    if (isTested) asserted.add(was.signature).add(was.form);
    // A difference that the tests do not show must not shrink into one that they do.
    const [ownWay, ownForm] = [!asserted.has(was.signature), !asserted.has(was.form)];
    /** @param {Probe} probe @param {boolean} isBesidePoint */
    function* holds(probe, isBesidePoint) {
      if (material.oddness(probe.call) > oddness) return false;
      const changed = (yield* pair.run(probe)).difference;
      if (changed?.kind !== difference.kind) return false;
      const now = describe(probe, changed);
      if (!now.parting.every((hash) => parting.has(hash))) return false;
      if (!now.traits.every((trait) => was.traits.includes(trait) || /^trend/.test(trait)))
        return false;
      if (!broke.every((trait) => now.traits.includes(trait))) return false;
      if (isTested) asserted.add(now.signature).add(now.form);
      if (isBesidePoint) return true;
      return ownWay ? !asserted.has(now.signature) : !ownForm || !asserted.has(now.form);
    }
    return shrink(start, holds, material);
  }

  /** Whether fresh copies show it too. @param {Trial} seen @returns {Work<Trial | undefined>} */
  *#recheck(seen) {
    const { pair } = this;
    const trial = yield* pair.run(seen.probe, true);
    if (!trial.difference) {
      // An earlier call left state behind.
      pair.forget();
      return undefined;
    }
    if (summary(trial.head) === summary(seen.head)) return trial;
    const again = yield* pair.head.run(seen.probe, { fresh: true });
    if (summary(again) === summary(trial.head)) return trial;
    this.#unsteady.push(calleeOf(seen.probe.call));
    return undefined;
  }

  /** @param {Trial} seen @param {boolean} isTested
   * @returns {Work<{ probe: Probe, isNew: boolean } | undefined>} */
  *#keep(seen, isTested) {
    const { probe } = seen;
    const known = seen.difference && this.all.get(scriptFor(probe, seen.difference).input);
    if (known) known.support++;
    const trial = known || !seen.difference ? undefined : yield* this.#recheck(seen);
    const hunk = trial && this.blame.suspects(trial)[0];
    if (!trial?.difference || hunk === undefined) return undefined;
    const { difference } = trial;
    const { kind, subject, before, after } = difference;
    const { traits, parting, footprint, signature } = this.#describe(probe, difference);
    const isNew = ![...this.all.values()].some(
      (other) => String(other.traits.outcome) === String(traits),
    );
    const input = difference.base.inputs.get(Number(subject));
    const callee = calleeOf(probe.call);
    /** @type {Finding} */
    const finding = {
      ...{ kind, subject, hunk, before, after, callee, form: formOf(probe), support: 1 },
      wasChanged: input?.before.text !== input?.after.text || onlyAddsFields(difference),
      // A test that was there before cannot expect a new error, though its data may hold new results.
      asserted: isTested && (kind === "value" || Boolean(probe.isNew)),
      goesAssertedWay: this.#asserted.has(signature),
      guessed: !this.tested.has(callee),
      oddness: this.material.oddness(probe.call),
      cost: this.material.cost(probe),
      traits: { outcome: traits, path: parting, footprint, input: inputTraits(probe) },
      script: scriptFor(probe, difference),
    };
    this.all.set(finding.script.input, finding);
    this.#probes.set(finding, probe);
    return { probe, isNew };
  }

  /** Until this is done, which is costly, its hunk is the first that it reached.
   * @param {Finding} finding @returns {Work<void>} */
  *settleHunk(finding) {
    const probe = this.#probes.get(finding);
    this.#probes.delete(finding);
    const trial = probe && (yield* this.pair.run(probe));
    if (trial?.difference)
      finding.hunk = (yield* this.blame.hunkOf(trial, trial.difference)) ?? finding.hunk;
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
    const traits = { outcome: ["surface"], path: [], footprint: [], input: [] };
    this.all.set(script.input, {
      ...{ kind: "surface", subject: "result", before: "true", after: "false", asserted: false },
      ...{ hunk, guessed: false, wasChanged: false, oddness: 0, traits, script },
      ...{ callee: "", form: "", cost: LOST_EXPORT_COST, support: 1, goesAssertedWay: false },
    });
  }
}
