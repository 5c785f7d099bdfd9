// The search: replays the tests' calls on both sides, then mutates those that reach a change.
import { join } from "node:path";
import { readText } from "../job.mjs";
import { calleeOf } from "../model.mjs";
import { Ranking } from "../report/rank.mjs";
import { drive, driveAll } from "../run/drive.mjs";
import { listFiles } from "../source/layout.mjs";
import { Corpus } from "./corpus.mjs";
import { Findings } from "./findings.mjs";
import { fixtureProbes } from "./fixtures.mjs";
import { Leads } from "./leads.mjs";
import { Material } from "./material.mjs";
import { Mutator, ZONES } from "./mutate.mjs";
import { Pair } from "./pair.mjs";
import { Random } from "./random.mjs";
import { lostExports } from "./surface.mjs";
import { formOf } from "./traits.mjs";
import { Untested } from "./untested.mjs";

/** @typedef {import("../model.mjs").Probe} Probe */
/** @typedef {import("../model.mjs").Seed} Seed */
/** @typedef {import("../model.mjs").Origin | "mutant"} Origin */

const BATCH = 24;
const MOST_SETUPS = 120;
const MOST_NEW_SEEDS = 100;
/** Effort is about two for each quick call. */
const MOST_EFFORT = 500_000;
const DRY_EFFORT = 120_000;
/** A little code is soon exhausted: the search is dry after this much for each point in it. */
const DRY_EFFORT_PER_POINT = 1500;
const RELOAD_EFFORT = 60_000;
/** The share of the effort that goes into examining differences, and how often they get a turn. */
const [EXAMINING, TURN_EFFORT] = [0.4, 2000];
const MOST_EXAMINED_AT_ONCE = 60;
const MOST_BLAMED = 12;
/** The share of the time after which the best findings are traced to their hunks. */
const SEARCHED = 0.93;
/** What a function's calls may take in all, such as to hash passwords, while none reaches a change. */
const MOST_WASTED_MS = 400;
const SLOW_MS = 10;
const STALL_MS = 1500;
const LOAD_MS = 10_000;
const now = performance.now.bind(performance);

export class Search {
  /** The effort at which something new last turned up. */
  #progress = 0;
  /** The time that the slow calls of each function took for nothing, but for its first.
   * @type {Map<string, number>} */
  #wasted = new Map();
  /** Differences on the very calls of the head's tests, and all others. */
  #leads = { tested: new Leads(), others: new Leads() };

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
    material.addDiff(pair, this.random);
    for (const seed of recorded) {
      material.addSeed(seed);
      findings.tested.add(calleeOf(seed.call));
    }
    const fixtures = fixtureProbes(pair.head, this.files, recorded);
    for (const probe of fixtures) material.addSeed(probe);
    /** @param {Origin} origin */
    const from = (origin) => recorded.filter((seed) => seed.origin === origin && !seed.isFar);
    const newFirst = from("head-test").sort((a, b) => Number(!a.isNew) - Number(!b.isNew));
    await this.#tryAll(newFirst, "head-test", 0.45);
    await this.#tryAll(fixtures, "head-test", 0.55);
    const zones = () => (pair.usesDates ? ZONES : []);
    // Where the tests are run in other zones, the new ones hold there too.
    if (/\bTZ=/.test(readText(join(pair.head.root, "package.json")) ?? "")) {
      const added = recorded.filter((seed) => seed.isNew).slice(0, MOST_NEW_SEEDS);
      const moved = zones().flatMap((zone) => added.map((seed) => ({ ...seed, zone })));
      await this.#tryAll(moved, "head-test", 0.6);
    }
    await this.#examine(this.#leads.tested, () => this.hasTime(0.7));
    await this.#tryAll(from("base-test"), "base-test", 0.75);
    await this.#tryUntested();
    for (const zone of zones()) {
      const moved = this.corpus.someSeeds().map((probe) => ({ ...probe, zone }));
      await this.#tryAll(moved, "mutant", 0.8);
    }
    await this.#tryAll(this.#crossedSetups(), "mutant", 0.85);
    for (const lost of (await this.#load(() => lostExports(pair))) ?? [])
      findings.addLostExport(lost);
    await this.#mutateAndExamine();
    await this.#blameBest();
  }

  async #mutateAndExamine() {
    const { pair, findings } = this;
    const [start, examined] = [pair.effort, findings.effort];
    const patience = Math.min(DRY_EFFORT, DRY_EFFORT_PER_POINT * (pair.head.points.length + 10));
    let reloaded = (this.#progress = start);
    const isDue = () => findings.effort - examined < EXAMINING * (pair.effort - start);
    for (let last = -1; pair.effort > last && this.hasTime(SEARCHED);) {
      if (pair.effort - start > MOST_EFFORT || pair.effort - this.#progress > patience) break;
      if (pair.effort - reloaded > RELOAD_EFFORT) {
        pair.forget();
        reloaded = pair.effort;
      }
      last = pair.effort;
      await this.#tryAll(this.#mutants(), "mutant", SEARCHED);
      await this.#examine(this.#leads.others, () => isDue() && this.hasTime(SEARCHED));
    }
    await this.#examine(this.#leads.others, () => this.hasTime((SEARCHED + 1) / 2));
  }

  /** @param {Leads} leads @param {() => boolean} mayGoOn */
  async #examine(leads, mayGoOn) {
    const isTested = leads === this.#leads.tested;
    for (let count = 0, lead; count < MOST_EXAMINED_AT_ONCE; count++) {
      if (!mayGoOn() || !(lead = leads.take())) return;
      const found = await drive(this.findings.examine(lead.probe, isTested), 3 * STALL_MS);
      if (found && isTested) {
        this.corpus.intended.push(found.probe);
        this.material.addMarks(formOf(found.probe));
      } else if (found?.isNew) this.corpus.differing.push(found.probe);
      if (found?.isNew) this.#progress = this.pair.effort;
    }
  }

  async #blameBest() {
    const ranking = new Ranking([...this.findings.all.values()], this.pair.job);
    for (let count = 0, next; count < MOST_BLAMED && this.hasTime(1); count++) {
      if (!(next = ranking.next())) return;
      await drive(this.findings.settleHunk(next.finding), 3 * STALL_MS);
      ranking.show(next.finding);
    }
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
    for (const end = pair.effort + TURN_EFFORT; pair.effort < end;) {
      let parent = this.corpus.choose();
      if (!parent) return;
      if (random.chance(0.2)) yield (parent = mutator.surroundings(parent, pair.usesDates));
      for (let left = parent.alters ? 4 : BATCH; left > 0; left--) yield mutator.mutate(parent);
    }
  }

  /** @param {Iterable<Probe>} probes @param {Origin} origin @param {number} share of the time */
  async #tryAll(probes, origin, share) {
    const source = probes[Symbol.iterator]();
    const next = () => {
      const step = this.hasTime(share) ? source.next() : undefined;
      return step && !step.done ? this.#try(step.value, origin) : undefined;
    };
    // The tests' own calls may have much to load.
    await driveAll(next, origin === "mutant" ? STALL_MS : LOAD_MS, () => this.pair.forget());
  }

  /** @param {Probe} probe @param {Origin} origin */
  *#try(probe, origin) {
    const [callee, started] = [calleeOf(probe.call), now()];
    const wasted = this.#wasted.get(callee);
    if (wasted && wasted > MOST_WASTED_MS) return;
    const trial = yield* this.pair.run(probe);
    const ms = now() - started;
    if (trial.causes.length) this.#wasted.set(callee, -Infinity);
    else if (ms > SLOW_MS) this.#wasted.set(callee, wasted === undefined ? 0 : wasted + ms);
    if (this.corpus.add(trial, origin !== "mutant")) this.#progress = this.pair.effort;
    const lead = this.findings.leadFor(trial);
    if (lead) this.#leads[origin === "head-test" ? "tested" : "others"].add(lead);
  }
}
