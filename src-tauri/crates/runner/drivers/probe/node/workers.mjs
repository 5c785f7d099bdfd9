// Runs the recording and searching workers, and starts another when one dies.
import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseJson, readText } from "./job.mjs";
import { runNode } from "./processes.mjs";
import { CODE, isTest, listFiles, nearestFirst } from "./source/layout.mjs";

/** @typedef {import("./search/main.mjs").Progress} Progress */

const MOST_TEST_FILES = 120;
const MOST_WORKERS = 4;
const MOST_RESTARTS = 3;
const SILENCE_MS = 20_000;
/** A worker is told to stop this long before it is made to. */
const GRACE_MS = 700;

export class Workers {
  /** What the last worker to fail said. */
  lastError = "";
  #started = 0;

  /** @param {import("./job.mjs").Job} job @param {string} jobFile */
  constructor(job, jobFile) {
    this.job = job;
    this.jobFile = jobFile;
    this.count = Math.max(1, Math.min(job.workers, MOST_WORKERS));
  }

  /** @param {string} script @param {object} task @param {string} cwd @param {number} until
   * @returns the worker's output file */
  async #start(script, task, cwd, until) {
    const name = join(this.job.workDir, `worker-${this.#started++}`);
    const out = `${name}.out`;
    writeFileSync(`${name}.json`, JSON.stringify({ ...task, job: this.jobFile, out }));
    const flags = [
      "--max-old-space-size=1024",
      ...(this.job.toolsDir ? [] : ["--expose-internals"]),
    ];
    const args = [...flags, fileURLToPath(new URL(script, import.meta.url)), `${name}.json`];
    const isStuck = () => existsSync(out) && Date.now() - statSync(out).mtimeMs > SILENCE_MS;
    const { ok, errors } = await runNode(args, cwd, until - performance.now(), isStuck);
    if (!ok) this.lastError = /^\w*Error.*/m.exec(errors)?.[0] ?? this.lastError;
    return { ok, text: readText(out) ?? "" };
  }

  /** @param {import("./job.mjs").SideName} side @param {string[]} tests @param {number} until
   * @returns {Promise<import("./model.mjs").Seed[]>} */
  async #record(side, tests, until) {
    if (!tests.length || performance.now() >= until) return [];
    const root = side === "head" ? this.job.headDir : this.job.baseDir;
    const { ok, text } = await this.#start("record/main.mjs", { side, tests }, root, until);
    const entries = text.split("\n").flatMap((line) => parseJson(line) ?? []);
    const begun = entries.filter((entry) => entry.started).length;
    const rest = ok || !begun ? [] : await this.#record(side, tests.slice(begun), until);
    const far = new Set(entries.filter((entry) => entry.isFar).map((entry) => entry.ended));
    let test = "";
    const seeds = entries.flatMap((entry) => {
      test = entry.started ?? test;
      const isNew = side === "head" && this.job.changedTests.includes(test);
      return entry.call ? { ...entry, isNew, isFar: far.has(test) } : [];
    });
    return [...seeds, ...rest];
  }

  /** The calls of the head's tests, then those that only the base's make. @param {number} until */
  async record(until) {
    const { job } = this;
    const changedTests = job.changedTests.filter((path) => CODE.test(path));
    const others = nearestFirst(
      listFiles(job.headDir).filter(isTest),
      job.files.map(({ path }) => path),
    );
    /** @param {string} root @param {string[]} paths */
    const present = (root, paths) =>
      [...new Set(paths)].filter((path) => CODE.test(path) && existsSync(join(root, path)));
    const tests = present(job.headDir, [...changedTests, ...job.tests, ...others]).slice(
      0,
      MOST_TEST_FILES,
    );
    const shares = Array.from({ length: this.count }, (_, worker) =>
      this.#record(
        "head",
        tests.filter((_, at) => at % this.count === worker),
        until,
      ),
    );
    const old = this.#record("base", present(job.baseDir, changedTests), until);
    const seeds = new Map();
    for (const seed of (await Promise.all([...shares, old])).flat()) {
      const key = JSON.stringify([seed.setup, seed.call]);
      if (!seeds.has(key)) seeds.set(key, seed);
      else if (seed.origin === "base-test") seeds.get(key).isNew = false;
      if (!seed.isFar) seeds.get(key).isFar = false;
    }
    return [...seeds.values()];
  }

  /** @param {import("./model.mjs").Seed[]} recorded @param {number} until
   * @returns {Promise<Progress[]>} */
  async search(recorded, until) {
    const seeds = join(this.job.workDir, "seeds.json");
    writeFileSync(seeds, JSON.stringify(recorded));
    // Whatever a module writes as it loads stays out of the checkouts.
    const cwd = join(this.job.workDir, "current");
    mkdirSync(cwd, { recursive: true });
    const searches = Array.from({ length: this.count }, async (_, worker) => {
      const results = [];
      for (let attempt = 0; attempt <= MOST_RESTARTS; attempt++) {
        const ms = until - performance.now() - GRACE_MS;
        if (ms < 0) break;
        const seed = (this.job.seed % 1_000_003) * 64 + worker * 8 + attempt;
        const { ok, text } = await this.#start("search/main.mjs", { seeds, seed, ms }, cwd, until);
        results.push(parseJson(text) ?? []);
        if (ok) break;
      }
      return results.flat();
    });
    return (await Promise.all(searches)).flat();
  }
}
