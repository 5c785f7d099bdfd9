// Keeps the smallest probe for each way through the code that passes a changed line.
import { calleeOf } from "../model.mjs";

/** @typedef {import("../model.mjs").Probe} Probe */

const MOST_PATHS = 2000;
const SAMPLE = 200;

/** A collection that can be drawn from at random. */
class Champions {
  /** @type {Map<string | number, { probe: Probe, cost: number }>} */
  #byFeature = new Map();
  /** @type {{ probe: Probe, cost: number }[]} */
  entries = [];

  /** @param {string | number} feature @param {Probe} probe @param {number} cost
   * @returns whether the feature is new */
  offer(feature, probe, cost, limit = Infinity) {
    const entry = this.#byFeature.get(feature);
    if (entry && cost < entry.cost) Object.assign(entry, { probe, cost });
    if (entry || this.entries.length >= limit) return false;
    const added = { probe, cost };
    this.#byFeature.set(feature, added);
    this.entries.push(added);
    return true;
  }
}

export class Corpus {
  /** By the changed points that ran. */
  #paths = new Champions();
  /** By any point that ran, and roughly how often. */
  #points = new Champions();
  /** The tests' own calls, by what they call. @type {Map<string, Probe[]>} */
  #seeds = new Map();
  /** Those that reach no change. They are mutated when there is nothing better. @type {Probe[]} */
  #distant = [];
  /** The calls that the change adds to the tests. @type {Probe[]} */
  #added = [];
  /** @type {Probe[]} */
  differing = [];
  /** Differences that the tests assert. A change most often goes too far just beside these.
   * @type {Probe[]} */
  intended = [];

  /** @param {import("./pair.mjs").Pair} pair @param {import("./random.mjs").Random} random
   * @param {import("./material.mjs").Material} material */
  constructor(pair, random, material) {
    this.pair = pair;
    this.random = random;
    this.material = material;
  }

  /** @param {import("./pair.mjs").Trial} trial @param {boolean} isSeed
   * @returns whether it found a new way through the changed lines */
  add({ probe, head, base, causes }, isSeed) {
    if (!base || base.end === "hung" || head.end === "hung") return false;
    if (!causes.length) {
      const { changed, points } = this.pair.head;
      const near = isSeed && head.hits.some((id) => changed.has(points[id]?.path ?? ""));
      if (near || (isSeed && this.#distant.length < 200)) this.#distant.push(probe);
      return false;
    }
    if (isSeed) {
      const callee = calleeOf(probe.call);
      if (!this.#seeds.get(callee)?.push(probe)) this.#seeds.set(callee, [probe]);
      if (probe.isNew) this.#added.push(probe);
    }
    const penalty = 100 * this.material.oddness(probe.call) + (probe.alters ? 150 : 0);
    const cost = this.material.cost(probe) + penalty + (base.error ? 50 : 0);
    // Else the shortest input for each way would be one that is turned down.
    const refused = Number(/^(false|null|undefined)$/.test(base.result?.text ?? ""));
    let path = base.error ? 2 : refused;
    for (const [sign, run] of /** @type {const} */ ([
      [1, head],
      [-1, base],
    ])) {
      const { points } = sign > 0 ? this.pair.head : this.pair.base;
      run.hits.forEach((id, at) => {
        const often = Math.min(32 - Math.clz32(run.counts[at] ?? 1), 4);
        const feature = sign * (id * 16 + often * 2 + refused);
        const changed = points[id]?.causes.length;
        if (changed) path = (path + Math.imul(feature, feature ^ 0x5bd1e995)) | 0;
        if (changed || sign > 0) this.#points.offer(feature, probe, cost);
      });
    }
    return this.#paths.offer(path, probe, cost, MOST_PATHS);
  }

  /** A spread of the tests' calls that reach a change. */
  someSeeds() {
    const seeds = [...this.#seeds.values()].flat();
    return seeds.filter((_, at) => at % Math.ceil(seeds.length / SAMPLE) === 0);
  }

  /** The next probe to mutate. @returns {Probe | undefined} */
  choose() {
    const { random } = this;
    const seeds = [...this.#seeds.values()];
    // A function that the tests call often gets more turns, though not in proportion.
    const turns = seeds.flatMap((list) => Array(Math.ceil(Math.sqrt(list.length))).fill(list));
    const sources = [
      ...Array(3).fill(() => random.any(this.#paths.entries)?.probe),
      ...Array(3).fill(() => random.any(this.#points.entries)?.probe),
      ...Array(5).fill(() => random.any(random.any(turns) ?? [])),
      ...Array(2).fill(() => random.any(this.differing)),
      ...Array(2).fill(() => random.any(this.intended)),
      () => random.any(this.#added),
      () => (random.chance(0.5) ? random.any(this.#distant) : undefined),
    ];
    const source = random.pick(sources);
    /** @type {Probe[]} */
    const drawn = [source(), source()].filter(Boolean);
    // Short inputs to much-used functions are quick to run, and their mutants stay natural.
    const [plainest] = drawn
      .map((probe) => ({ probe, cost: this.material.cost(probe) * (50 + random.below(100)) }))
      .sort((a, b) => a.cost - b.cost);
    return plainest?.probe ?? random.any(this.#paths.entries)?.probe ?? random.any(this.#distant);
  }
}
