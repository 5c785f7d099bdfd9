// Which files of a checkout are code, tests or the tests' data.
import { readdirSync } from "node:fs";
import { join } from "node:path";

export const CODE = /(?<!\.d)\.[cm]?[jt]sx?$/;
const TEST_FOLDER = /(^|\/)(tests?|specs?|__\w+__|fixtures|testdata|e2e)\//;
const TEST_NAME = /([._-]|^|\/)(test|spec)s?\.[cm]?[jt]sx?$/;
const SUPPORT = /\/(helpers?|support|\w*mocks\w*|specs|types)\//;
const SKIPPED = /^(\.|node_modules$|coverage$|dist$|vendor$)/;
const MOST_FILES = 30_000;

/** A test, or something that only tests use. @param {string} path */
export const belongsToTests = (path) => TEST_FOLDER.test(path) || TEST_NAME.test(path);

/** @param {string} path */
export const isTest = (path) =>
  CODE.test(path) &&
  (TEST_NAME.test(path) || (/(^|\/)(tests?|spec|__tests__)\//.test(path) && !SUPPORT.test(path))) &&
  !/bench|perf|e2e|fixtures/.test(path);

/** @param {string} root @returns {string[]} paths from the root, in a fixed order */
export function listFiles(root) {
  const files = [];
  const folders = [""];
  for (const folder of folders) {
    if (files.length > MOST_FILES) break;
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (SKIPPED.test(entry.name)) continue;
      if (entry.isDirectory()) folders.push(`${folder}${entry.name}/`);
      else if (entry.isFile()) files.push(folder + entry.name);
    }
  }
  return files.sort();
}

/** Sorts paths by how many words they share with a changed path.
 * @param {string[]} paths @param {string[]} changed */
export function nearestFirst(paths, changed) {
  /** @param {string} path */
  const words = (path) =>
    path
      .toLowerCase()
      .replace(/\.\w+$/, "")
      .split(/[/._-]/);
  const wanted = new Set(changed.flatMap(words));
  return paths
    .map((path) => ({ path, shared: words(path).filter((word) => wanted.has(word)).length }))
    .sort((a, b) => b.shared - a.shared)
    .map(({ path }) => path);
}
