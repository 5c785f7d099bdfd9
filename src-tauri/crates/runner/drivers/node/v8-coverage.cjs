// Usage: v8-coverage.cjs FOLDER
// Reads what NODE_V8_COVERAGE left in FOLDER, and writes lcov.info there.
const { existsSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { join } = require("node:path");
const { fileURLToPath } = require("node:url");

/**
 * @typedef {{ startOffset: number, endOffset: number, count: number }} Range
 * @typedef {{ path: string, line: number, offset: number }} Spot Where a source line's code is.
 */

const COMMENT_OR_TEXT = /\/\/.*|\/\*[^]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\\./g;
const folder = process.argv[2] ?? "";
const root = `${process.cwd()}/`;
/** @type {Map<string, Map<number, number>>} */
const hits = new Map();
/** @type {Map<string, Map<number, number>>} */
const startsByPath = new Map();

/** @param {string} url */
function ownPath(url) {
  const path = url.startsWith("file:") ? fileURLToPath(url) : url;
  const isOwn = path.startsWith(root) && !path.includes("/node_modules/") && existsSync(path);
  return isOwn ? path : undefined;
}

/**
 * The offset of the first word on each line that has code.
 * @param {string} path
 */
function codeStarts(path) {
  const known = startsByPath.get(path);
  if (known) return known;
  const code = readFileSync(path, "utf8").replace(COMMENT_OR_TEXT, (text) =>
    text.startsWith("/") ? text.replace(/[^\n]/g, " ") : text,
  );
  /** @type {Map<number, number>} */
  const starts = new Map();
  let offset = 0;
  for (const [index, line] of code.split("\n").entries()) {
    const column = line.search(/[^\s{}()[\];,]/);
    if (column >= 0 && !/^\W*(else|finally)\W*$/.test(line)) starts.set(index + 1, offset + column);
    offset += line.length + 1;
  }
  startsByPath.set(path, starts);
  return starts;
}

/**
 * @param {{ data: any, lineLengths: number[] }} cached A script's source map.
 * @returns {Spot[]}
 */
function mappedSpots({ data, lineLengths }) {
  const map = new SourceMap(data);
  const paths = new Map(data.sources.map((/** @type {string} */ it) => [it, ownPath(it)]));
  /** @type {Map<string, Spot & { column: number }>} The leftmost of each source line. */
  const spots = new Map();
  let start = 0;
  for (const [row, length] of lineLengths.entries()) {
    // From the right, as a look-up finds the nearest mapping to the left.
    for (let column = length - 1; column >= 0; column -= 1) {
      /** @type {any} */
      const entry = map.findEntry(row, column);
      if (entry.generatedLine !== row) break;
      column = entry.generatedColumn;
      const [path, line] = [paths.get(entry.originalSource), entry.originalLine + 1];
      if (!path || !codeStarts(path).has(line)) continue;
      const key = `${line} ${path}`;
      if (entry.originalColumn <= (spots.get(key)?.column ?? Infinity)) {
        spots.set(key, { path, line, offset: start + column, column: entry.originalColumn });
      }
    }
    start += length + 1;
  }
  return [...spots.values()];
}

/** @type {(script: { url: string, functions: { ranges: Range[] }[] }, cached: any) => void} */
function addScript({ url, functions }, cached) {
  const path = ownPath(url);
  if (!path) return;
  const ranges = functions.flatMap((it) => it.ranges);
  const length = ranges.reduce((longest, it) => Math.max(longest, it.endOffset), 0);
  const isMapped = cached?.data?.mappings && cached.lineLengths;
  // Code that was transformed with no map says nothing about the file's lines.
  if (!isMapped && length !== readFileSync(path, "utf8").length) return;
  const counts = new Float64Array(length);
  ranges.sort((a, b) => b.endOffset - b.startOffset - (a.endOffset - a.startOffset));
  for (const it of ranges) counts.fill(it.count, it.startOffset, it.endOffset);
  const spots = isMapped
    ? mappedSpots(cached)
    : [...codeStarts(path)].map(([line, offset]) => ({ path, line, offset }));
  for (const spot of spots) {
    const lines = hits.get(spot.path) ?? new Map();
    lines.set(spot.line, (lines.get(spot.line) ?? 0) + (counts[spot.offset] ?? 0));
    hits.set(spot.path, lines);
  }
}

for (const name of readdirSync(folder).filter((it) => it.endsWith(".json"))) {
  const report = JSON.parse(readFileSync(join(folder, name), "utf8"));
  for (const script of report.result) addScript(script, report["source-map-cache"]?.[script.url]);
}
const records = [...hits].map(([path, lines]) => {
  const counts = [...lines].map(([line, count]) => `DA:${line},${count}\n`);
  return `SF:${path}\n${counts.join("")}end_of_record\n`;
});
writeFileSync(join(folder, "lcov.info"), records.join(""));
