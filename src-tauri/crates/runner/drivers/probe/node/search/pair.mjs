// Both sides together.
import { compare } from "../run/compare.mjs";
import { Side } from "../run/side.mjs";
import { Tools } from "../source/tools.mjs";

/**
 * @typedef {import("../source/points.mjs").Cause} Cause
 * @typedef {object} Trial
 * @property {import("../model.mjs").Probe} probe
 * @property {import("../run/side.mjs").Run} head
 * @property {import("../run/side.mjs").Run} [base] not run if the head could not be
 * @property {Cause[]} causes the changes that it reached
 * @property {import("../run/compare.mjs").Difference} [difference]
 */

/** Positive, and the same in every worker. @param {string} text */
const hashOf = (text) =>
  ([...text].reduce((hash, one) => Math.imul(hash ^ one.charCodeAt(0), 16777619), 1) >>> 2) + 1;

export class Pair {
  calls = 0;
  /** Whether a call that reached a change has made a date. */
  usesDates = false;
  /** Calls that reached each changed function, by `path#name`. @type {Map<string, number>} */
  tally = new Map();

  /** @param {import("../job.mjs").Job} job */
  constructor(job) {
    this.job = job;
    this.tools = new Tools(job.toolsDir);
    this.base = new Side(job, "base", this.tools);
    this.head = new Side(job, "head", this.tools);
  }

  get effort() {
    return this.base.effort + this.head.effort;
  }

  /**
   * What two runs did in the functions that a change bears on, as hashes of statements.
   * `footprint` is what either ran. `parting` is where they part ways: the unchanged statements
   * that one side ran more often, so whatever else the input does cancels out.
   * @param {import("../run/compare.mjs").Difference} difference
   */
  trace({ base, head }) {
    /** @type {Map<number, number>} */
    const balance = new Map();
    /** @type {number[]} */
    const footprint = [];
    /** @param {Side} side @param {import("../run/side.mjs").Run} run @param {Side} other @param {number} sign */
    const weigh = (side, { hits, counts }, other, sign) =>
      hits.forEach((id, at) => {
        const point = side.points[id];
        if (!point || !(side.affected.has(point.owner) || other.affected.has(point.owner))) return;
        const hash = (point.hash ??= hashOf(point.key));
        footprint.push(sign * hash);
        if (other.keys.has(point.key))
          balance.set(hash, (balance.get(hash) ?? 0) + sign * (counts[at] ?? 0));
      });
    weigh(this.base, base, this.head, -1);
    weigh(this.head, head, this.base, 1);
    /** @type {number[]} */
    const parting = [];
    balance.forEach((net, hash) => net && parting.push(Math.sign(net) * hash));
    return { footprint, parting };
  }

  forget() {
    this.base.forget();
    this.head.forget();
  }

  /** @param {import("../model.mjs").Probe} probe
   * @returns {import("../run/drive.mjs").Work<Trial>} */
  *run(probe, fresh = false) {
    const head = yield* this.head.run(probe, { fresh });
    if (head.end === "unusable") return { probe, head, causes: [] };
    const base = yield* this.base.run(probe, { fresh });
    if (base.end === "unusable") return { probe, head, causes: [] };
    this.calls++;
    /** @type {Set<Cause>} */
    const reached = new Set();
    /** @param {Side} side @param {number[]} hits */
    const gather = ({ points }, hits) => {
      for (const id of hits) for (const cause of points[id]?.causes ?? []) reached.add(cause);
    };
    gather(this.head, head.hits);
    gather(this.base, base.hits);
    const causes = [...reached];
    this.usesDates ||= causes.length > 0 && (head.uses.dates || base.uses.dates);
    for (const key of new Set(causes.map((cause) => (cause.key ??= `${cause.path}#${cause.name}`))))
      this.tally.set(key, (this.tally.get(key) ?? 0) + 1);
    return { probe, head, base, causes, difference: compare(base, head) };
  }
}
