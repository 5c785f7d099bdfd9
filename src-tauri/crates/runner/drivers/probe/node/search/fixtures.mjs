// The texts in the tests' data files. Tests often feed these to the code through a tool that the
// recorder cannot see into.
import { extname, join } from "node:path";
import { parseJson, readText } from "../job.mjs";
import { calleeOf, first, literal, replaceAt, sizeOf } from "../model.mjs";
import { belongsToTests, CODE } from "../source/layout.mjs";

/** @typedef {import("../model.mjs").Probe} Probe */

const LONGEST = 1500;
const MOST_FILES = 1500;
const MOST_TEXTS = 2500;
const MOST_PARAGRAPHS = 10;
/** The keys and file endings of what tests expect, unless there is little else. */
const RESULT = /^(expect|out(put)?$|result|golden|html$)/i;

/** @param {unknown} data @param {string} key @returns {[string, string][]} each text, after its key */
function textsIn(data, key) {
  if (typeof data === "string") return [[key, data]];
  return Object.entries(data ?? {}).flatMap(([name, item]) =>
    textsIn(item, Array.isArray(data) ? key : name),
  );
}

/** @param {string} root @param {string[]} files */
function fixtureTexts(root, files) {
  const data = files.filter(
    (path) => belongsToTests(path) && !CODE.test(path) && !/\.(snap|ts|png|jpe?g|gif)$/.test(path),
  );
  const labelled = data.slice(0, MOST_FILES).flatMap((path) => {
    const text = readText(join(root, path)) ?? "";
    return textsIn(path.endsWith(".json") ? parseJson(text) : text, extname(path).slice(1));
  });
  const inputs = labelled.filter(([label]) => !RESULT.test(label));
  const texts = (inputs.length > labelled.length / 4 ? inputs : labelled).flatMap(([, text]) =>
    text.length > LONGEST ? text.split(/(?<=\n\n)(?=\S)/).slice(0, MOST_PARAGRAPHS) : text,
  );
  const usable = [...new Set(texts)].filter(
    (text) => text && text.length <= LONGEST && !text.includes("\ufffd"),
  );
  const stride = Math.max(1, usable.length / MOST_TEXTS);
  return usable.filter((_, at) => at % stride < 1);
}

/**
 * Puts each text in the plainest call of the export that the tests most often give text to. The
 * package's main file counts for more.
 * @param {import("../run/side.mjs").Side} head @param {string[]} files @param {Probe[]} recorded
 * @returns {Probe[]}
 */
export function fixtureProbes(head, files, recorded) {
  const entry = head.resolver.entry(head.root);
  /** @type {Map<string, { probe: Probe, rest: number, weight: number }>} */
  const takers = new Map();
  for (const probe of recorded) {
    const [target, text] = [first(probe.call), probe.call.items[1]];
    if (probe.alters || !target.file || text?.form !== "literal" || typeof text.value !== "string")
      continue;
    const rest = sizeOf(probe.call) - text.value.length;
    const taker = takers.get(calleeOf(probe.call)) ?? { probe, rest, weight: 0 };
    if (rest < taker.rest) Object.assign(taker, { probe, rest });
    taker.weight += join(head.root, target.file) === entry ? 20 : 1;
    takers.set(calleeOf(probe.call), taker);
  }
  const texts = takers.size ? fixtureTexts(head.root, files) : [];
  const [best] = [...takers.values()].sort((a, b) => b.weight - a.weight);
  const setup = best?.probe.setup.filter((step) => step.form === "export") ?? [];
  return texts.flatMap((text) =>
    best ? { setup, call: replaceAt(best.probe.call, [1], literal(text)) } : [],
  );
}
