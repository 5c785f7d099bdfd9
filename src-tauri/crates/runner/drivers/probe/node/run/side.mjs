// One version of the code, instrumented, with as many loaded copies as the probes' set-ups need.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compile, Modules } from "../source/modules.mjs";
import { changedConstants, instrument, markChanged } from "../source/points.mjs";
import { Resolver } from "../source/resolve.mjs";
import { resetUses, setGuard, setZone, uses } from "./environment.mjs";
import { Execution } from "./execute.mjs";

/**
 * @typedef {import("../model.mjs").Value} Value
 * @typedef {import("../source/points.mjs").Point} Point
 * @typedef {import("./execute.mjs").Outcome & { hits: number[], counts: number[], steps: number,
 *   uses: typeof uses, modules: Modules, dated: boolean }} Run
 * @typedef {{ modules: Modules, ready: boolean, awaited: Value[], runs: number }} Copy
 */
/** @template T @typedef {import("./drive.mjs").Work<T>} Work */

/** A call that takes more steps than this is taken to hang. */
const MOST_STEPS = 1_000_000;
const MOST_COPIES = 48;
/** Copies that share compiled code undo each other's optimizations, so a busy one gets its own. */
const [BUSY_RUNS, MOST_BUSY] = [300, 4];

/** @type {WeakMap<Value[], number>} */
const setupKeys = new WeakMap();
/** @type {Map<string, number>} */
const setupTexts = new Map();

/** The same for equal set-ups. @param {Value[]} setup */
function setupKey(setup) {
  let key = setupKeys.get(setup);
  if (key !== undefined) return key;
  const text = JSON.stringify(setup);
  setupTexts.set(text, (key = setupTexts.get(text) ?? setupTexts.size));
  setupKeys.set(setup, key);
  return key;
}

export class Side {
  /** @type {Point[]} */
  points = [];
  /** The keys of its points. @type {Set<string>} */
  keys = new Set();
  /** The functions that a change bears on. @type {Set<string>} */
  affected = new Set();
  /** Why a file did not load. @type {Map<string, string>} */
  failures = new Map();
  /** @type {Map<string, import("../source/points.mjs").Cause>} */
  constants = new Map();
  /** Whether any of the code loaded so far works with dates. */
  dated = false;
  /** A measure of the work done that does not depend on the clock. */
  effort = 0;
  /** @type {Map<string, Function | Error>} */
  #compiled = new Map();
  /** The instrumented text of each file. @type {Map<string, string>} */
  #code = new Map();
  /** The compiled files of each busy copy. @type {Map<string, Map<string, Function>>} */
  #busy = new Map();
  /** @type {Map<string, Copy>} */
  #copies = new Map();
  #counts = new Uint32Array(1 << 16);
  /** @type {number[]} */
  #hits = [];
  #steps = 0;
  /** A copy that is only looked at, never called. */
  #inspected;

  /** @param {import("../job.mjs").Job} job @param {import("../job.mjs").SideName} name
   * @param {import("../source/tools.mjs").Tools} tools */
  constructor(job, name, tools) {
    this.tools = tools;
    this.root = name === "head" ? job.headDir : job.baseDir;
    this.renamed = new Map(
      job.moves.map(({ oldPath, path }) => (name === "head" ? [oldPath, path] : [path, oldPath])),
    );
    /** @type {Map<string, { path: string, hunkOfLine: Map<number, number> }>} */
    this.changed = new Map();
    for (const { path, oldPath, deleted, hunks } of job.files) {
      const own = name === "head" ? !deleted && path : oldPath;
      const lines = hunks.flatMap((hunk) =>
        (name === "head" ? hunk.newLines : hunk.oldLines).map(
          (line) => /** @type {const} */ ([line, hunk.id]),
        ),
      );
      if (own) this.changed.set(own, { path, hunkOfLine: new Map(lines) });
    }
    this.resolver = new Resolver(this.root, new Set(this.changed.keys()));
    /** The changed files that can be parsed. @type {Map<string, import("../source/syntax.mjs").Node>} */
    this.programs = new Map();
    for (const [own, { path, hunkOfLine }] of this.changed) {
      try {
        const program = tools.parse(tools.transpile(this.read(own), own));
        this.programs.set(own, program);
        for (const entry of changedConstants(program, hunkOfLine, path))
          this.constants.set(...entry);
      } catch (error) {
        this.#noteFailure(own, error);
      }
    }
    for (const own of this.programs.keys()) this.#compile(own, "");
    this.#inspected = this.#newModules();
  }

  /** @param {string} path */
  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  /** Drops the loaded copies, with whatever state calls have left in them. */
  forget() {
    this.#copies.clear();
  }

  /** @param {string} path @returns {any} its exports, or undefined if it does not load */
  exportsOf(path) {
    const modules = this.modulesOf(path);
    return modules.loaded.get(modules.ownPath(path))?.exports;
  }

  /** @param {string} path @returns a copy that has it loaded, if it loads */
  modulesOf(path) {
    try {
      this.#load(this.#inspected, path);
    } catch {
      // The cause is in `failures`.
    }
    return this.#inspected;
  }

  /**
   * @param {import("../model.mjs").Probe} probe
   * @param {{ fresh?: boolean, edit?: { key: string, path: string, source: string } }} [options]
   *   `edit` puts other text in the place of one file
   * @returns {Work<Run>}
   */
  *run(probe, { fresh = false, edit } = {}) {
    setZone(probe.zone);
    const key = `${edit?.key}${probe.zone} ${setupKey(probe.setup)}`;
    const keep = !fresh && !probe.alters;
    resetUses();
    let copy = keep ? this.#copies.get(key) : undefined;
    if (copy && ++copy.runs === BUSY_RUNS && !this.#busy.has(key) && this.#busy.size < MOST_BUSY) {
      this.#busy.set(key, new Map());
      copy = undefined;
    }
    copy ??= yield* this.#prepare(probe.setup, this.#newModules(edit, keep ? key : ""));
    if (keep) this.#copies.set(key, copy);
    if (this.#copies.size > MOST_COPIES)
      this.#copies.delete([...this.#copies.keys()].find((old) => !this.#busy.has(old)) ?? "");
    const { modules } = copy;
    this.#collect();
    setGuard(true);
    const outcome = yield* new Execution((path) => this.#load(modules, path)).run(probe.call);
    setGuard(false);
    const steps = this.#steps;
    if (steps > MOST_STEPS) outcome.end = "hung";
    if (!copy.ready || uses.outside) outcome.end = "unusable";
    if (outcome.end === "hung") this.#copies.delete(key);
    for (const step of copy.awaited) outcome.awaited.add(step);
    this.effort += outcome.end === "unusable" ? 5 : 1;
    const { dated } = this;
    return Object.assign(outcome, this.#collect(), { steps, uses: { ...uses }, modules, dated });
  }

  /** @param {Value[]} setup @param {Modules} modules @returns {Work<Copy>} */
  *#prepare(setup, modules) {
    /** @type {Copy} */
    const copy = { modules, ready: true, awaited: [], runs: 0 };
    for (const step of setup) {
      this.#collect();
      setGuard(true);
      const outcome = yield* new Execution((path) => this.#load(copy.modules, path)).run(step);
      copy.ready &&= outcome.end === "returned" && !uses.outside;
      copy.awaited.push(...outcome.awaited);
    }
    return copy;
  }

  /** What a module does as it loads is no part of the call that first needs it.
   * @param {Modules} modules @param {string} named */
  #load(modules, named) {
    const path = modules.ownPath(named);
    const known = modules.loaded.get(path);
    if (known) return known.exports;
    const [steps, { outside }] = [this.#steps, uses];
    this.#steps = -20 * MOST_STEPS;
    const guarding = setGuard(false);
    const size = modules.loaded.size;
    try {
      return modules.load(path);
    } catch (error) {
      if (modules.loading.compiled === this.#original) this.#noteFailure(path, error);
      throw error;
    } finally {
      this.effort += 2 * (modules.loaded.size - size);
      this.#collect();
      [this.#steps, uses.outside] = [steps, outside];
      setGuard(guarding);
    }
  }

  /** @param {string} path @param {unknown} error */
  #noteFailure(path, error) {
    // A file that only the other side has is new or deleted, and not broken.
    if (!existsSync(join(this.root, path))) return;
    const [line = ""] = String(Object(error).message ?? error).split("\n");
    this.failures.set(path, line.replaceAll(`${this.root}/`, ""));
  }

  #collect() {
    const hits = this.#hits;
    const counts = hits.map((id) => this.#counts[id] ?? 0);
    for (const id of hits) {
      this.#counts[id] = 0;
      const point = this.points[id];
      if (point) point.ran = true;
    }
    this.effort += Math.max(this.#steps, 0) / 500;
    [this.#hits, this.#steps] = [[], 0];
    return { hits, counts };
  }

  /** @param {number} id */
  #hit = (id) => {
    const count = this.#counts[id] ?? 0;
    if (count === 0) this.#hits.push(id);
    this.#counts[id] = count + 1;
    if (++this.#steps > MOST_STEPS) throw new RangeError("too many steps");
  };

  /** @param {string} path */
  #original = (path) => orThrow(this.#compile(path, ""));

  /** @param {{ key: string, path: string, source: string }} [edit] */
  #newModules(edit, key = "") {
    const own = this.#busy.get(key);
    /** The comment keeps Node from sharing it. @param {string} path */
    const apart = (path) => {
      this.#original(path);
      const code = `${this.#code.get(path)}\n// ${[...this.#busy.keys()].indexOf(key)}`;
      const run = own?.get(path) ?? compile(code, join(this.root, path));
      own?.set(path, run);
      return run;
    };
    /** @param {string} path */
    const edited = (path) =>
      path === edit?.path
        ? orThrow(this.#compile(path, edit.key, edit.source))
        : this.#original(path);
    const compiled = edit ? edited : own ? apart : this.#original;
    const { resolver, renamed } = this;
    return new Modules({ resolver, renamed, compiled, hooks: this.#hit });
  }

  /** @param {string} path @param {string} variant @param {string} [text] */
  #compile(path, variant, text) {
    let result = this.#compiled.get(variant + path);
    if (result) return result;
    try {
      const source = this.tools.transpile(text ?? this.read(path), path);
      this.dated ||= /\bDate\b|DateTimeFormat|Temporal/.test(source);
      const constants = variant ? new Map() : this.constants;
      const program = this.tools.parse(source);
      const { code, points } = instrument(source, program, path, this.points.length, constants);
      const change = !variant && this.changed.get(path);
      if (change) markChanged(points, change.hunkOfLine, change.path);
      for (const point of points) {
        this.points.push(point);
        if (!variant) this.keys.add(point.key);
        if (point.causes.length) this.affected.add(point.owner);
      }
      if (this.points.length > this.#counts.length) {
        const counts = new Uint32Array(2 * this.points.length);
        counts.set(this.#counts);
        this.#counts = counts;
      }
      if (!variant) this.#code.set(path, code);
      result = compile(code, join(this.root, path));
    } catch (error) {
      result = new Error(`${path}: ${Object(error).message}`);
    }
    this.#compiled.set(variant + path, result);
    return result;
  }
}

/** @param {Function | Error} compiled */
function orThrow(compiled) {
  if (compiled instanceof Error) throw compiled;
  return compiled;
}
