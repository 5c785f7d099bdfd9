// What the engine is asked to do, and how its processes hand results to each other.
import { readFileSync, realpathSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * @typedef {{ id: number, newLines: number[], oldLines: number[], line: number }} Hunk
 * @typedef {{ path: string, oldPath: string | null, deleted: boolean, hunks: Hunk[] }} ChangedFile
 * @typedef {"base" | "head"} SideName
 * @typedef {object} Job
 * @property {string} baseDir
 * @property {string} headDir
 * @property {string} workDir
 * @property {string | null} toolsDir
 * @property {string} out
 * @property {number} seed
 * @property {number} seconds
 * @property {number} workers
 * @property {ChangedFile[]} files
 * @property {{ oldPath: string, path: string }[]} moves each renamed file, edited or not
 * @property {string[]} generated changed files that are left out, as their source is probed
 * @property {string[]} tests
 * @property {string[]} changedTests
 * @property {{ path: string, function: string, arguments: unknown[] }[]} suggestions
 */

const GENERATED = /^\s*(\/\/|\/?\*).*(do not edit|@generated)/im;

/** @param {string} file @returns {Job} */
export function readJob(file) {
  const job = JSON.parse(readFileSync(file, "utf8"));
  const [baseDir, headDir] = [realpathSync(job.baseDir), realpathSync(job.headDir)];
  /** @type {ChangedFile[]} */
  const all = job.files;
  const written = all.filter(
    ({ path }) => !GENERATED.test(readText(join(headDir, path))?.slice(0, 1000) ?? ""),
  );
  const files = written.length ? written : all;
  const generated = all.filter((one) => !files.includes(one)).map(({ path }) => path);
  return {
    moves: [],
    tests: [],
    changedTests: [],
    suggestions: [],
    ...job,
    baseDir,
    headDir,
    files,
    generated,
  };
}

/** @param {string} file @returns {string | undefined} */
export function readText(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return undefined;
  }
}

/** @param {string | undefined} text @returns {any} undefined unless the text is JSON */
export function parseJson(text) {
  try {
    return JSON.parse(text ?? "");
  } catch {
    return undefined;
  }
}

/** A reader never sees half of it. @param {string} file @param {unknown} value */
export function replaceJson(file, value) {
  writeFileSync(`${file}.part`, JSON.stringify(value));
  renameSync(`${file}.part`, file);
}
