// Finds the source file that an import means: never a bundle that was built from it.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { parseJson, readText } from "../job.mjs";

export const EXTENSIONS = [".js", ".ts", ".tsx", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".json"];
/** The wrapper that bundlers write. */
const UMD = /\bdefine\.amd\b/;
const BUILT = /^(dist|lib|build|out|esm?|cjs|umd)\/((esm?|cjs|umd|src)\/)?/;

/** @param {string} path */
function isFile(path) {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}

/** @param {string} path */
function withExtension(path) {
  const stem = path.replace(/\.[cm]?jsx?$/, "");
  const endings = [...EXTENSIONS, ...EXTENSIONS.map((ending) => `/index${ending}`)];
  if (isFile(path)) return path;
  return endings.map((ending) => (ending[0] === "/" ? path : stem) + ending).find(isFile);
}

/** @param {unknown} field @returns {string[]} the files that a package's `exports` names */
function filesIn(field) {
  if (typeof field === "string") return /\.d\.[cm]?ts$|\.json$/.test(field) ? [] : [field];
  return field && typeof field === "object" ? Object.values(field).flatMap(filesIn) : [];
}

/** JSON with comments and trailing commas. @param {string} file */
const readConfig = (file) =>
  parseJson(
    readText(file)
      ?.replace(/("(?:\\.|[^"\\])*")|\/\/.*|\/\*[^]*?\*\//g, "$1")
      .replace(/,(\s*[}\]])/g, "$1"),
  );

export class Resolver {
  /** @type {Map<string, { file: string, alias?: [string, string] } | undefined>} */
  #found = new Map();

  /** @param {string} root @param {Set<string>} changed paths that are source for certain */
  constructor(root, changed) {
    this.root = root;
    this.changed = changed;
  }

  /**
   * @param {string} specifier @param {string} folder the importer's
   * @returns undefined for a dependency. `alias` is the rewriting that Node would not do.
   */
  resolve(specifier, folder) {
    const key = `${folder}\0${specifier}`;
    if (!this.#found.has(key)) {
      const found = this.#search(specifier, folder);
      const inside = found && !/^\.\.|node_modules/.test(relative(this.root, found.file));
      this.#found.set(key, inside ? found : undefined);
    }
    return this.#found.get(key);
  }

  /** The source of the main file of the package that holds `folder`. @param {string} folder */
  entry(folder) {
    const home = this.packageOf(folder);
    const { source, exports, main, module, name } = readConfig(join(home, "package.json")) ?? {};
    const named = [source, ...filesIn(exports?.["."] ?? exports), main, module, "index.js"];
    for (const path of named.filter((path) => typeof path === "string")) {
      const file = this.#sourceOf(join(home, path), true);
      if (file) return file;
    }
    return withExtension(join(home, "src", basename(String(name))));
  }

  /** @param {string} folder */
  packageOf(folder) {
    return this.#above(folder).find((dir) => isFile(join(dir, "package.json"))) ?? this.root;
  }

  /** @param {string} folder @returns {string[]} it and its parents, up to the root */
  #above(folder) {
    return folder.length > this.root.length
      ? [folder, ...this.#above(dirname(folder))]
      : [this.root];
  }

  /** @param {string} specifier @param {string} folder
   * @returns {{ file: string, alias?: [string, string] } | undefined} */
  #search(specifier, folder) {
    if (/^(\.\.?(\/|$)|\/)/.test(specifier)) {
      const path = resolve(folder, specifier);
      const isPackage = isFile(join(path, "package.json"));
      const file = isPackage ? this.entry(path) : this.#sourceOf(path, false);
      return file ? { file } : undefined;
    }
    for (const [prefix, target] of this.#aliases(folder)) {
      if (prefix.endsWith("/") ? !specifier.startsWith(prefix) : specifier !== prefix) continue;
      const file = withExtension(target + specifier.slice(prefix.length));
      if (file) return { file, alias: [prefix, target] };
    }
    const [, name = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const home = this.#ownPackage(name, folder);
    const file = home && (rest ? this.#sourceOf(home + rest, false) : this.entry(home));
    return file ? { file, alias: [specifier, file] } : undefined;
  }

  /** The package of this name, if it is in the repo. @param {string} name @param {string} folder */
  #ownPackage(name, folder) {
    for (const dir of this.#above(folder)) {
      if (readConfig(join(dir, "package.json"))?.name === name) return dir;
      const installed = join(dir, "node_modules", name);
      if (!existsSync(installed)) continue;
      const real = realpathSync(installed);
      return real.includes("node_modules") || !real.startsWith(this.root) ? undefined : real;
    }
    return undefined;
  }

  /** From `paths` in the nearest TypeScript settings and `imports` in package.json.
   * @param {string} folder @returns {[string, string][]} */
  #aliases(folder) {
    /** @type {[string, string][]} */
    const aliases = [];
    /** @param {object | undefined} table @param {string} dir */
    const add = (table, dir) => {
      for (const [pattern, targets] of Object.entries(table ?? {}))
        for (const target of filesIn(targets))
          aliases.push([pattern.replace(/\*$/, ""), join(dir, target.replace(/\*.*$/, ""))]);
    };
    for (const dir of this.#above(folder)) {
      for (const name of ["tsconfig", "tsconfig.app", "tsconfig.base", "jsconfig"]) {
        const options = readConfig(join(dir, `${name}.json`))?.compilerOptions;
        add(options?.paths, join(dir, options?.baseUrl ?? "."));
      }
      add(readConfig(join(dir, "package.json"))?.imports, dir);
    }
    return aliases;
  }

  /** @param {string} path @param {boolean} isMain */
  #sourceOf(path, isMain) {
    const file = withExtension(path);
    if (file && (file.endsWith(".json") || this.changed.has(relative(this.root, file))))
      return file;
    const home = this.packageOf(dirname(path));
    const inner = relative(home, path);
    const isBundle = !inner.includes("/") && UMD.test(readText(file ?? "")?.slice(0, 4000) ?? "");
    const built = BUILT.test(inner) || /\.min\.js$/.test(inner) || isBundle || !file;
    // A file beside package.json with a twin in src/ is built from it, unless it only points there.
    const twin = !inner.includes("/") && !/["']\.\/src\b/.test(readText(file ?? "") ?? "");
    if (!built && !twin) return file;
    const stem = inner.replace(BUILT, "").replace(/\.[^/]*$/, "");
    const candidates = [join("src", stem), join("source", stem), join("src", inner)];
    if (built && (isMain || isBundle || /\.(min|esm|umd|cjs|bundle)\b/.test(inner)))
      candidates.push("src");
    return candidates.map((name) => withExtension(join(home, name))).find(Boolean) ?? file;
  }
}
