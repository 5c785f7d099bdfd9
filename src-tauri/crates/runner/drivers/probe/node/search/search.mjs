// The search: replays the tests' calls on both sides, then mutates those that reach a change.
import { calleeOf } from "../model.mjs";
import { drive, driveAll } from "../run/drive.mjs";
import { listFiles } from "../source/layout.mjs";
import { Corpus } from "./corpus.mjs";
import { Findings } from "./findings.mjs";
import { fixtureProbes } from "./fixtures.mjs";
import { Material } from "./material.mjs";
import { Mutator, ZONES } from "./mutate.mjs";
import { Pair } from "./pair.mjs";
import { Random } from "./random.mjs";
import { lostExports } from "./surface.mjs";
import { Untested } from "./untested.mjs";

/** @typedef {import("../model.mjs").Probe} Probe */
/** @typedef {import("../model.mjs").Seed} Seed */
/** @typedef {import("./findings.mjs").Origin} Origin */

const BATCH = 24;
const MOST_SETUPS = 120;
const MOST_NEW_SEEDS = 100;
/** Effort is about two for each quick call. */
const MOST_EFFORT = 500_000;
const DRY_EFFORT = 120_000;
/** A little code is soon exhausted: the search is dry after this much for each point in it. */
const DRY_EFFORT_PER_POINT = 1500;
const RELOAD_EFFORT = 15_000;
const STALL_MS = 1500;
const LOAD_MS = 10_000;

export class Search {
  /** The effort at which something new last turned up. */
  #progress = 0;

  /** @param {import("../job.mjs").Job} job @param {number} seed
   * @param {(share: number) => boolean} hasTime whether less than this share of the time is gone */
  constructor(job, seed, hasTime) {
    this.hasTime = hasTime;
    this.random = new Random(seed);
    this.pair = new Pair(job);
    this.material = new Material();
    this.corpus = new Corpus(this.pair, this.random, this.material);
    this.findings = new Findings(this.pair, this.material);
    this.mutator = new Mutator(this.material, this.random);
    this.files = listFiles(job.headDir);
  }

  /** @param {Seed[]} recorded */
  async run(recorded) {
    const { pair, material, findings } = this;
    for (const side of [pair.head, pair.base]) material.addDiff(side, this.random);
    for (const seed of recorded) {
      material.addSeed(seed);
      findings.tested.add(calleeOf(seed.call));
    }
    for (const origin of /** @type {const} */ (["head-test", "base-test"])) {
      const seeds = recorded.filter((seed) => seed.origin === origin);
      await this.#tryAll(seeds, origin, origin === "head-test" ? 0.4 : 0.45);
    }
    const fixtures = fixtureProbes(pair.head, this.files, recorded);
    for (const probe of fixtures) material.addSeed(probe);
    await this.#tryAll(fixtures, "head-test", 0.6);
    await this.#tryUntested();
    for (const zone of pair.head.dated ? ZONES : []) {
      const added = recorded.filter((seed) => seed.isNew).slice(0, MOST_NEW_SEEDS);
      await this.#tryAll(
        added.map((seed) => ({ ...seed, zone })),
        "head-test",
        0.8,
      );
      const moved = this.corpus.someSeeds().map((probe) => ({ ...probe, zone }));
      await this.#tryAll(moved, "mutant", 0.8);
    }
    await this.#tryAll(this.#crossedSetups(), "mutant", 0.85);
    for (const lost of (await this.#load(() => lostExports(pair))) ?? [])
      findings.addLostExport(lost);
    await this.#tryAll(this.#mutants(), "mutant", 1);
  }

  /** Loading runs the repo's code, which may never return. @template T @param {() => T} task */
  #load(task) {
    function* work() {
      yield Promise.resolve();
      try {
        return task();
      } catch {
        // An export's getter threw. The report says which functions went unprobed.
        return undefined;
      }
    }
    return drive(work(), LOAD_MS);
  }

  async #tryUntested() {
    const { pair, material } = this;
    const untested = new Untested(pair, this.random);
    /** @param {import("../model.mjs").Value[]} calls @param {Origin} origin */
    const tryCalls = (calls, origin) => {
      const probes = calls.map((call) => ({ setup: [], call }));
      for (const probe of probes) material.addSeed(probe);
      return this.#tryAll(probes, origin, 0.8);
    };
    for (const suggestion of pair.job.suggestions)
      await tryCalls((await this.#load(() => untested.suggested(suggestion))) ?? [], "suggestion");
    for (const guess of untested.guesses(this.files)) {
      const calls = (this.hasTime(0.7) && (await this.#load(guess))) || [];
      await tryCalls(
        calls.filter((call) => !this.findings.tested.has(calleeOf(call))),
        "signature",
      );
    }
  }

  /** Each way in which any test configures the code, under a few calls that reach the change.
   * @returns {Generator<Probe>} */
  *#crossedSetups() {
    const lists = [...this.material.setups.lists.values()];
    const steps = lists.flatMap((list) =>
      list.filter(({ form }) => form === "call").slice(0, MOST_SETUPS / 2),
    );
    const seeds = this.corpus.someSeeds().filter((probe) => !probe.alters);
    for (const step of seeds.length ? steps.slice(0, MOST_SETUPS) : [])
      for (let round = 0; round < 4; round++) {
        const probe = this.random.pick(seeds);
        yield { ...probe, setup: [...probe.setup, step] };
      }
  }

  /** Each parent gives a batch, as loading the copy for its set-up is the costly part.
   * @returns {Generator<Probe>} */
  *#mutants() {
    const { pair, random, mutator } = this;
    const start = pair.effort;
    const patience = Math.min(DRY_EFFORT, DRY_EFFORT_PER_POINT * (pair.head.points.length + 10));
    let reloaded = (this.#progress = start);
    while (pair.effort - start < MOST_EFFORT && pair.effort - this.#progress < patience) {
      let parent = this.corpus.choose();
      if (!parent) return;
      if (pair.effort - reloaded > RELOAD_EFFORT) {
        pair.forget();
        reloaded = pair.effort;
      }
      if (random.chance(0.35)) yield (parent = mutator.surroundings(parent, pair.head.dated));
      for (let left = parent.alters ? 4 : BATCH; left > 0; left--) yield mutator.mutate(parent);
    }
  }

  /** @param {Iterable<Probe>} probes @param {Origin} origin @param {number} share of the time */
  async #tryAll(probes, origin, share) {
    const source = probes[Symbol.iterator]();
    /** @type {import("./pair.mjs").Trial[]} */
    const worthwhile = [];
    const next = () => {
      const step = worthwhile.length || !this.hasTime(share) ? undefined : source.next();
      return step && !step.done ? this.#try(step.value, origin, worthwhile) : undefined;
    };
    for (;;) {
      // The tests' own calls may have much to load.
      await driveAll(next, origin === "mutant" ? STALL_MS : LOAD_MS, () => this.pair.forget());
      const trial = worthwhile.pop();
      if (!trial) return;
      const found = await drive(this.findings.examine(trial, origin), 3 * STALL_MS);
      if (found && origin === "head-test") this.corpus.intended.push(found.probe);
      if (found?.isNew) {
        this.#progress = this.pair.effort;
        this.corpus.differing.push(found.probe);
      }
    }
  }

  /** @param {Probe} probe @param {Origin} origin @param {import("./pair.mjs").Trial[]} worthwhile */
  *#try(probe, origin, worthwhile) {
    const trial = yield* this.pair.run(probe);
    if (this.corpus.add(trial, origin !== "mutant")) this.#progress = this.pair.effort;
    if (this.findings.isWorthExamining(trial, origin)) worthwhile.push(trial);
  }
}
