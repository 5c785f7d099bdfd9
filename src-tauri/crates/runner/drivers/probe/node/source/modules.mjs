// Loads a checkout's source into a registry of its own, so that both sides, and many fresh copies
// of each, live in one process. Dependencies are left to Node.
import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, extname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { compileFunction } from "node:vm";
import { CODE } from "./layout.mjs";

/**
 * @typedef {object} Loading
 * @property {import("./resolve.mjs").Resolver} resolver
 * @property {(path: string) => Function} compiled
 * @property {Map<string, string>} [renamed] its own path of each file that the other side names differently
 * @property {unknown} hooks what instrumented code knows as `__probe`
 * @property {(specifier: string, from: string, load: () => unknown) => unknown} [intercept]
 */

const PARAMETERS = "exports require module __filename __dirname __meta __probe".split(" ");

/** @param {string} source @param {string} filename @param {boolean} [mayAwait] */
export function compile(source, filename, mayAwait = false) {
  const body = `return (${mayAwait ? "async " : ""}function(){${source}\n}).call(exports)`;
  return compileFunction(body, PARAMETERS, { filename });
}

/** @type {Map<string, { native: NodeJS.Require, meta: Record<"url" | "filename" | "dirname", string> }>} */
const places = new Map();

/** Kept, as a file is loaded many times. @param {string} file */
function placeOf(file) {
  const place = places.get(file) ?? {
    native: createRequire(file),
    meta: { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) },
  };
  places.set(file, place);
  return place;
}

export class Modules {
  /** @type {Map<string, { exports: any, done?: unknown }>} */
  loaded = new Map();
  /** The aliases and kinds of asset that loading took, which a reproducer needs too. */
  aliases = /** @type {Map<string, string>} */ (new Map());
  assets = /** @type {Set<string>} */ (new Set());

  /** @param {Loading} loading */
  constructor(loading) {
    this.loading = loading;
    this.root = loading.resolver.root;
  }

  /** A probe may name a renamed file as the other side does. The code's own imports may not.
   * @param {string} path */
  ownPath(path) {
    return this.loading.renamed?.get(path) ?? path;
  }

  /** @param {string} path from the root @returns {any} */
  load(path) {
    const known = this.loaded.get(path);
    if (known) return known.exports;
    const file = join(this.root, path);
    /** @type {{ exports: any, done?: unknown }} */
    const module = { exports: {} };
    this.loaded.set(path, module);
    try {
      if (path.endsWith(".json")) module.exports = JSON.parse(readFileSync(file, "utf8"));
      else if (!CODE.test(path)) this.assets.add(extname(path));
      else {
        const { meta } = placeOf(file);
        const context = [
          this.#requireFrom(path),
          module,
          file,
          meta.dirname,
          meta,
          this.loading.hooks,
        ];
        module.done = this.loading.compiled(path)(module.exports, ...context);
      }
    } catch (error) {
      this.loaded.delete(path);
      throw error;
    }
    return module.exports;
  }

  /** @param {string} from */
  #requireFrom(from) {
    const { resolver, intercept } = this.loading;
    const file = join(this.root, from);
    const { native } = placeOf(file);
    /** @param {string} specifier */
    const load = (specifier) => {
      const found = isBuiltin(specifier) ? undefined : resolver.resolve(specifier, dirname(file));
      if (!found) return native(specifier);
      if (found.alias)
        this.aliases.set(found.alias[0], `.${found.alias[1].slice(this.root.length)}`);
      return this.load(found.file.slice(this.root.length + 1));
    };
    /** @param {string} specifier */
    const require = (specifier) =>
      intercept ? intercept(specifier, from, () => load(specifier)) : load(specifier);
    return Object.assign(require, { resolve: native.resolve, cache: {} });
  }
}
