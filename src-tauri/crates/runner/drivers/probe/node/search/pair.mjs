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

export class Pair {
  calls = 0;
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
   * Where the two runs part ways: the unchanged statements, in functions that a change bears on,
   * that one side ran more often. Whatever else the input does cancels out.
   * @param {import("../run/compare.mjs").Difference} difference
   */
  divergence({ base, head }) {
    /** @type {Map<string, number>} */
    const balance = new Map();
    /** @param {Side} side @param {import("../run/side.mjs").Run} run @param {Side} other @param {number} sign */
    const weigh = (side, { hits, counts }, other, sign) =>
      hits.forEach((id, at) => {
        const { key = "", owner = "" } = side.points[id] ?? {};
        if (other.keys.has(key) && (side.affected.has(owner) || other.affected.has(owner)))
          balance.set(key, (balance.get(key) ?? 0) + sign * (counts[at] ?? 0));
      });
    weigh(this.base, base, this.head, -1);
    weigh(this.head, head, this.base, 1);
    return [...balance].flatMap(([key, net]) => (net ? `${net > 0 ? "+" : "-"}${key}` : [])).sort();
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
    /** @type {Cause[]} */
    const causes = [];
    /** @param {Side} side @param {number[]} hits */
    const gather = (side, hits) => {
      for (const id of hits)
        for (const cause of side.points[id]?.causes ?? [])
          if (!causes.some(({ hunk, name }) => hunk === cause.hunk && name === cause.name))
            causes.push(cause);
    };
    gather(this.head, head.hits);
    gather(this.base, base.hits);
    for (const key of new Set(causes.map(({ path, name }) => `${path}#${name}`)))
      this.tally.set(key, (this.tally.get(key) ?? 0) + 1);
    return { probe, head, base, causes, difference: compare(base, head) };
  }
}
