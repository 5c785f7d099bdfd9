// Runs a finding's reproducer in fresh processes, as a user would.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runNode } from "../processes.mjs";
import { loadersFor } from "./loaders.mjs";
import { reproducerFor } from "./reproducer.mjs";

const RUN_MS = 15_000;

export class Confirmer {
  /** The loader that worked for each set of imports, or null if none did.
   * @type {Map<string, string | null>} */
  #loaders = new Map();

  /** @param {import("../job.mjs").Job} job @param {() => number} msLeft */
  constructor(job, msLeft) {
    this.job = job;
    this.msLeft = msLeft;
  }

  /** @param {string} source @param {string} root @returns what it printed: undefined if it failed, null if it took too long */
  async #run(source, root) {
    const file = join(root, `localdost-probe-${process.pid}.mjs`);
    writeFileSync(file, source);
    try {
      const { ok, late, output } = await runNode([file], root, Math.min(RUN_MS, this.msLeft()));
      return late ? null : ok && output ? output : undefined;
    } finally {
      rmSync(file, { force: true });
    }
  }

  /** @param {string} source */
  #runBoth(source) {
    return Promise.all([this.job.baseDir, this.job.headDir].map((root) => this.#run(source, root)));
  }

  /**
   * @param {import("../search/findings.mjs").Finding} finding
   * @returns the reproducer, or why there is none
   */
  async confirm({ script, before, after }) {
    const key = script.imports
      .map(({ file }) => file)
      .sort()
      .join();
    const known = this.#loaders.get(key);
    for (const loader of loadersFor(script)) {
      if (known !== undefined && known !== loader.name) continue;
      if (this.msLeft() <= 0) return "late";
      const reproducer = reproducerFor(script, loader);
      const [old, now] = await this.#runBoth(reproducer.source);
      if (old === null || now === null) return "late";
      if (old === undefined || now === undefined) continue;
      this.#loaders.set(key, loader.name);
      const agrees = [
        [old, before],
        [now, after],
      ].every(
        ([printed, expected]) => printed?.startsWith("throws ") === expected?.startsWith("throws "),
      );
      const namesCheckout = old.includes(this.job.baseDir) || now.includes(this.job.headDir);
      return old === now || !agrees || namesCheckout ? "unsteady" : reproducer;
    }
    if (known === undefined) this.#loaders.set(key, null);
    return known ? "unsteady" : "unloadable";
  }
}
