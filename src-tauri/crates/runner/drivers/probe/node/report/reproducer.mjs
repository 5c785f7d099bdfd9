// Writes a script that stands alone and prints one line.
import { FIRST_RANDOM, NOW } from "../run/environment.mjs";
import { IDENTIFIER } from "../run/observe.mjs";
import { quote } from "./print.mjs";

/** @typedef {import("./script.mjs").Script} Script */

export const FILE_NAME = "reproduce.mjs";
const HANG_MS = 1500;

/** A package's interface outlives the way it is written, and a fix may come much later. */
const LOAD_MAIN = [
  'import { existsSync, readFileSync } from "node:fs";',
  'import { createRequire } from "node:module";',
  "",
  "// Also works on a later commit, where the file has become TypeScript.",
  "function load(file) {",
  "  if (existsSync(new URL(file, import.meta.url))) return import(file);",
  "  const require = createRequire(import.meta.url);",
  '  require.extensions[".ts"] = (module, path) => module._compile(require("typescript")',
  '    .transpile(readFileSync(path, "utf8"), { module: "commonjs", target: "es2021" }), path);',
  '  return require(file.replace(/js$/, "ts"));',
  "}",
];

const EITHER_PATH = [
  'import { existsSync as fileExists } from "node:fs";',
  "",
  "// The change renames a file, so each side has it under one of two names.",
  "const eitherPath = (one, other) => (fileExists(new URL(one, import.meta.url)) ? one : other);",
];

/** @param {Script["imports"][number]} entry */
const isRenamed = ({ file, otherFile }) => file !== otherFile;

/** @param {Script["imports"][number]} entry @returns {string} code that gives its path */
function pathOf(entry) {
  const path = quote(`./${entry.file}`);
  return isRenamed(entry) ? `eitherPath(${path}, ${quote(`./${entry.otherFile}`)})` : path;
}

/** @param {Script["imports"][number]} entry @param {import("./loaders.mjs").Loader} loader */
const outlives = ({ isMain, file }, { preamble }) =>
  isMain && !preamble.length && /\.js$/.test(file);

/** @param {Script["imports"][number]} entry @param {import("./loaders.mjs").Loader} loader */
function importLine(entry, loader) {
  const [{ key, name, isModule }, { style }] = [entry, loader];
  const path = pathOf(entry);
  const isLasting = outlives(entry, loader);
  const load =
    style === "import" ? `await ${isLasting ? "load" : "import"}(${path})` : `require(${path})`;
  if (!name) return `${load};`;
  let exports = style === "import" && !isModule ? `(${load}).default` : load;
  // As an ES module, it may give by name what used to be the whole.
  if (isLasting && !isModule)
    exports = `((all) => all.default ?? ${key ? "all" : `all.${name} ?? all`})(${load})`;
  if (key === undefined) return `const ${name} = ${exports};`;
  const label = IDENTIFIER.test(key) ? key : quote(key);
  return `const { ${key === name ? name : `${label}: ${name}`} } = ${exports};`;
}

/** What makes each run the same. @param {Script["needs"]} needs */
function surroundings({ zone, clock, random, console: prints, spies }) {
  const lines = [];
  if (zone) lines.push(`process.env.TZ = ${quote(zone)};`);
  if (clock)
    lines.push(
      `Date.now = () => Date.parse(${JSON.stringify(new Date(NOW))});`,
      "globalThis.Date = new Proxy(Date, {",
      "  construct: (real, args, kind) => Reflect.construct(real, args.length ? args : [real.now()], kind),",
      "});",
    );
  if (random)
    lines.push(
      `let lastRandom = ${FIRST_RANDOM};`,
      "Math.random = () => (lastRandom = (lastRandom + 0.618034) % 1);",
    );
  if (prints) lines.push("console.log = console.info = console.debug = () => {};");
  if (spies)
    lines.push(
      "const calls = [];",
      "const spy = (name, result) => (...args) => (calls.push([name, ...args]), result);",
    );
  return lines;
}

/** @param {Script} script @param {import("./loaders.mjs").Loader} loader */
export function reproducerFor({ imports, lines, expression, needs }, loader) {
  const depth = needs.shallow ? 1 : 8;
  const options = `{ depth: ${depth}, sorted: true, breakLength: Infinity, compact: true }`;
  const limited = `runInNewContext("run()", { run: async () => ${expression} }, { timeout: ${HANG_MS} })`;
  const body = [
    ...lines,
    `const actual = ${needs.timeout ? `await ${limited}` : expression};`,
    `outcome = inspect(actual, ${options});`,
  ];
  const thrown =
    "error?.message ? `throws ${error.name}: ${error.message}` : `throws ${inspect(error)}`";
  const hangs = 'error?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? "does not finish" : ';
  const source = [
    `// Save this in the root of the repo, and run: node ${FILE_NAME}`,
    'import { inspect } from "node:util";',
    ...(needs.timeout ? ['import { runInNewContext } from "node:vm";'] : []),
    ...(imports.some((entry) => outlives(entry, loader)) ? LOAD_MAIN : loader.preamble),
    ...(imports.some(isRenamed) ? EITHER_PATH : []),
    "",
    ...surroundings(needs),
    ...imports.map((entry) => importLine(entry, loader)),
    "",
    "let outcome;",
    "try {",
    ...body.map((line) => `  ${line}`),
    "} catch (error) {",
    `  outcome = ${needs.timeout ? hangs : ""}${thrown};`,
    "}",
    "process.stdout.write(`${outcome}\\n`, () => process.exit());",
    "",
  ].join("\n");
  return { fileName: FILE_NAME, source, command: ["node", FILE_NAME] };
}
