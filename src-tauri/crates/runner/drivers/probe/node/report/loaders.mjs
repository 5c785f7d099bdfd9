// The ways in which a reproducer can load a checkout's source, with only Node and what the repo
// installs. The plainest one that works is used.

/**
 * @typedef {import("./script.mjs").Script["loading"]} Loading
 * @typedef {{ name: string, style: "import" | "require", preamble: string[] }} Loader
 */

/** Code that turns `source`, the text of `file`, into CommonJS, by the package that does it. */
const TRANSPILERS = {
  typescript: `transpileModule(source, {
    fileName: file.replace(/\\.[cm](?=[jt]s$)/, "."),
    compilerOptions: { module: "commonjs", target: "es2021", jsx: "react-jsx", esModuleInterop: true },
  }).outputText`,
  esbuild: `transformSync(source, {
    loader: /\\.[cm]?ts$/.test(file) ? "ts" : "tsx", format: "cjs", jsx: "automatic",
  }).code`,
  "@babel/core": `transformSync(source, { filename: file, envName: "test" }).code`,
  sucrase: `transform(source, { transforms: ["typescript", "imports"] }).code`,
};

/** @param {Loading} loading @param {string} toPath code that makes `to` absolute */
function aliasLines({ aliases }, toPath) {
  if (!aliases.length) return [];
  return [
    `  for (const [from, to] of ${JSON.stringify(aliases)})`,
    `    if (from.endsWith("/") ? name.startsWith(from) : name === from) name = ${toPath} + name.slice(from.length);`,
  ];
}

/** Teaches `require` the aliases, and that "./a.js" may mean "./a.ts". @param {Loading} loading */
const resolving = (loading) => [
  "const find = Module._resolveFilename;",
  "Module._resolveFilename = (name, ...rest) => {",
  ...aliasLines(loading, "decodeURI(new URL(to, import.meta.url).pathname)"),
  '  try { return find(name, ...rest); } catch { return find(name.replace(/\\.m?js$/, ""), ...rest); }',
  "};",
];

/** Node alone could take an alias to a stale build. @param {Loading} loading @returns {Loader} */
function plain(loading) {
  if (loading.aliases.every(([from]) => from.startsWith("#")))
    return { name: "Node", style: "import", preamble: [] };
  const preamble = [
    'import Module, { createRequire } from "node:module";',
    "",
    "const require = createRequire(import.meta.url);",
    ...resolving(loading),
  ];
  return { name: "aliases", style: "require", preamble };
}

/** For ES modules as bundlers read them. @param {Loading} loading @returns {Loader} */
function looseModules(loading) {
  const preamble = [
    'import { register } from "node:module";',
    "",
    "// Loads the source as a bundler would: imports need no file extension.",
    'register("data:text/javascript," + encodeURIComponent(`',
    "export async function resolve(name, context, next) {",
    ...aliasLines(loading, 'new URL(to, "${import.meta.url}")'),
    '  for (const ending of [".js", "/index.js"])',
    "    try { if (/^(file:|[.])/.test(name)) return await next(name + ending, context); } catch {}",
    "  return next(name, context);",
    "}",
    "export const load = (url, context, next) =>",
    '  next(url, /^file:(?!.*node_modules).*[.]js$/.test(url) ? { format: "module" } : context);',
    "`));",
  ];
  return { name: "loose modules", style: "import", preamble };
}

/** @param {Loading} loading @param {string} tool @param {string} call @param {string} file
 * @returns {Loader} */
function transpiled(loading, tool, call, file) {
  const beside = `createRequire(new URL(${JSON.stringify(`./${file}`)}, import.meta.url))`;
  const preamble = [
    'import { readFileSync } from "node:fs";',
    'import Module, { createRequire } from "node:module";',
    "",
    `// Loads the source through the repo's own ${tool}.`,
    "const require = createRequire(import.meta.url);",
    `const tool = ${beside}(${JSON.stringify(tool)});`,
    'const loadPlain = require.extensions[".js"];',
    'for (const ending of [".js", ".jsx", ".ts", ".tsx", ".mts"]) require.extensions[ending] = (module, file) => {',
    '  if (file.includes("node_modules")) return loadPlain(module, file);',
    '  const source = readFileSync(file, "utf8").replaceAll("import.meta", `({ url: "file://${file}" })`);',
    `  module._compile(tool.${call}, file);`,
    "};",
    ...loading.assets.map((ending) => `require.extensions[${JSON.stringify(ending)}] = () => {};`),
    ...resolving(loading),
  ];
  return { name: tool, style: "require", preamble };
}

/** @param {import("./script.mjs").Script} script @returns {Loader[]} */
export function loadersFor({ loading, imports }) {
  const tools = Object.entries(TRANSPILERS).map(([tool, call]) =>
    transpiled(loading, tool, call, imports[0]?.file ?? "package.json"),
  );
  if (loading.typed) return tools;
  const direct = plain(loading);
  // `require` leaves the imports of an ES module to Node, which knows no aliases.
  const fits = direct.style === "import" || !imports.some(({ isModule }) => isModule);
  return [...(fits ? [direct] : []), looseModules(loading), ...tools];
}
