// Calls for what no test runs, among the exports of changed files and of the files that use them.
import { basename, dirname, join, relative } from "node:path";
import { call, exported, fromJson } from "../model.mjs";
import { belongsToTests, CODE, nearestFirst } from "../source/layout.mjs";
import { shapesOf, valueFor } from "./shapes.mjs";

/**
 * @typedef {import("../model.mjs").Value} Value
 * @typedef {{ name: string, fn: Function, otherSide?: Function, make: (args: Value[]) => Value }} Callable
 */

const SCRIPTS = /(^|\/)(bin|scripts?|bench\w*|examples?|docs?)\//;
const MOST_READ = 1500;
const MOST_IMPORTERS = 8;
const MOST_CALLABLES = 60;
const GUESSES = 6;

export class Untested {
  /** @param {import("./pair.mjs").Pair} pair @param {import("./random.mjs").Random} random */
  constructor(pair, random) {
    this.pair = pair;
    this.random = random;
  }

  /** @param {string[]} changed @param {string[]} files */
  #importersOf(changed, files) {
    const { head } = this.pair;
    const stems = changed.map((path) => basename(path.replace(/(\/index)?\.\w+$/, "")));
    /** @param {string} file */
    const imports = (file) =>
      [...head.read(file).matchAll(/(?:from|require\()\s*["'](.+?)["']/g)].some(([, from = ""]) => {
        if (!stems.some((stem) => from.includes(stem))) return false;
        const found = head.resolver.resolve(from, dirname(join(head.root, file)));
        return found && changed.includes(relative(head.root, found.file));
      });
    /** Loading a script would run it. @param {string} file */
    const isLibrary = (file) =>
      CODE.test(file) && !belongsToTests(file) && !SCRIPTS.test(file) && !changed.includes(file);
    const nearest = nearestFirst(files.filter(isLibrary), changed).slice(0, MOST_READ);
    return nearest.filter(imports).slice(0, MOST_IMPORTERS);
  }

  /** @param {Function} fn @returns {import("../source/syntax.mjs").Node | undefined} */
  #parse(fn) {
    const text = Function.prototype.toString.call(fn).replace(/\(__probe\(\d+\),/g, "(");
    for (const source of [`(${text})`, `({${text}})`]) {
      try {
        const node = this.pair.tools.parse(source).body[0].expression;
        if (node.type !== "ClassExpression") return node.properties?.[0].value ?? node;
        return node.body.body.find((/** @type {any} */ part) => part.kind === "constructor")?.value;
      } catch {
        // A method's text parses only inside an object.
      }
    }
    return undefined;
  }

  /** @param {Function} fn @param {string} path */
  #guess(fn, path) {
    const node = this.#parse(fn);
    const source = this.pair.head.read(path);
    return node ? shapesOf(node).map((shape) => valueFor(shape, source, this.random)) : [];
  }

  /** @param {string} path @returns {Callable[]} */
  #callables(path) {
    /** @type {Callable[]} */
    const found = [];
    /** @param {any} value @param {any} old @param {string[]} keys */
    const visit = (value, old, keys) => {
      if (Object(value) !== value || Object(old) !== old) return;
      const target = exported(path, keys);
      /** @param {any} owner @param {any} oldOwner @param {() => Value} on */
      const methods = (owner, oldOwner, on) => {
        for (const [name, { value: fn }] of Object.entries(
          Object.getOwnPropertyDescriptors(owner),
        )) {
          if (typeof fn !== "function" || /^(constructor$|_)/.test(name)) continue;
          const otherSide = Object.getOwnPropertyDescriptor(oldOwner ?? {}, name)?.value;
          found.push({ name, fn, otherSide, make: (args) => call(on(), args, { name }) });
        }
      };
      if (typeof value === "function") {
        const isNew = /^class\b/.test(Function.prototype.toString.call(value));
        const make = (/** @type {Value[]} */ args) => call(target, args, { isNew });
        found.push({ name: keys.at(-1) ?? value.name, fn: value, otherSide: old, make });
        if (isNew) methods(value.prototype, old.prototype, () => make(this.#guess(value, path)));
      }
      if (keys.length) methods(value, old, () => target);
      else for (const key of Object.keys(value)) visit(value[key], old[key], [key]);
    };
    visit(this.pair.head.exportsOf(path), this.pair.base.exportsOf(path), []);
    return found;
  }

  /** Nothing has run it, or nothing has reached its change. @param {Callable} callable */
  #needsGuesses({ fn }) {
    const { head, tally } = this.pair;
    const id = /__probe\((\d+)\)/.exec(Function.prototype.toString.call(fn))?.[1];
    const entry = head.points[Number(id)];
    if (!entry) return false;
    const own = head.points.filter(
      ({ path, owner }) => path === entry.path && owner === entry.owner,
    );
    const causes = own.flatMap((point) => point.causes);
    return !entry.ran || causes.some(({ path, name }) => !tally.has(`${path}#${name}`));
  }

  /** A function whose parameters changed has a new contract, so only its callers can be compared.
   * @param {Callable} callable */
  #keepsParameters({ fn, otherSide }) {
    const [now, old] = [fn, otherSide].map((one) => {
      const node = typeof one === "function" ? this.#parse(one) : undefined;
      return node ? shapesOf(node).map((shape) => shape.name) : [];
    });
    const sameCount =
      old?.length === now?.length &&
      !old?.some((name, at) => now?.includes(name) && now[at] !== name);
    return Boolean(otherSide) && (sameCount || old?.every((name, at) => now?.[at] === name));
  }

  /**
   * @param {string[]} files all of the head's
   * @returns {Generator<() => Value[]>} for each file, a task that loads it and makes the calls
   */
  *guesses(files) {
    const changed = [...this.pair.head.programs.keys()];
    for (const file of [...changed, ...this.#importersOf(changed, files)])
      yield () =>
        this.#callables(file)
          .filter((callable) => this.#needsGuesses(callable) && this.#keepsParameters(callable))
          .slice(0, MOST_CALLABLES)
          .flatMap(({ fn, make }) =>
            Array.from({ length: GUESSES }, () => make(this.#guess(fn, file))),
          );
  }

  /** @param {import("../job.mjs").Job["suggestions"][number]} suggestion @returns {Value[]} */
  suggested({ path, function: name, arguments: args }) {
    if (!this.pair.head.changed.has(path) || !Array.isArray(args)) return [];
    const wanted = String(name).split(".").at(-1);
    return this.#callables(path)
      .filter((callable) => callable.name === wanted || callable.fn.name === wanted)
      .map(({ make }) => make(args.map(fromJson)));
  }
}
