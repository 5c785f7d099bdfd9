// Puts a counter on each statement and branch, and works out which of them a change bears on.
import { childrenOf, Edits, givenName, isFunction, walk } from "./syntax.mjs";

/**
 * @typedef {import("./syntax.mjs").Node} Node
 * @typedef {{ hunk: number, path: string, name: string, key?: string }} Cause a changed function or constant
 * @typedef {object} Point
 * @property {string} path
 * @property {number} from its first line
 * @property {number} to its last line
 * @property {string} owner the function that it is in, or "" at the top of a module
 * @property {number[]} lines the changed lines that it stands for
 * @property {Cause[]} causes
 * @property {boolean} ran
 * @property {string} key the same on both sides, unless its code changed
 * @property {number} [hash] of the key
 */

const LISTS = new Set(["Program", "BlockStatement", "SwitchCase", "StaticBlock"]);

/** @param {Node} node @param {Node} parent @returns {[string, string] | undefined} */
function wrapping(node, parent) {
  const { type } = parent;
  if (/Statement$|^VariableDeclaration$/.test(node.type) && !node.directive) {
    if (LISTS.has(type)) return ["#;", ""];
    const isBody = parent.body === node || type === "IfStatement";
    if (!isBody || type === "LabeledStatement" || isFunction(parent)) return undefined;
    const filled = node.type === "BlockStatement" && node.body.length;
    return filled || type === "CatchClause" ? undefined : ["{#;", "}"];
  }
  const isBranch =
    (type === "ConditionalExpression" && parent.test !== node) ||
    (type === "LogicalExpression" && parent.right === node) ||
    (type === "ArrowFunctionExpression" && parent.body === node);
  return isBranch ? ["(#,", ")"] : undefined;
}

/**
 * @param {string} source @param {Node} program @param {string} path
 * @param {number} firstId
 * @param {Map<string, Cause>} constants a point that reads one of these is changed as well
 */
export function instrument(source, program, path, firstId, constants) {
  const edits = new Edits();
  /** @type {Point[]} */
  const points = [];
  /** @type {Map<string, number>} */
  const seen = new Map();
  /** @param {Node} node @param {string} owner */
  const add = (node, owner) => {
    const [from, to] = [node.loc.start.line, node.loc.end.line];
    const [start = ""] = source.slice(node.start, Math.min(node.end, node.start + 60)).split("\n");
    const repeats = (seen.get(owner + start) ?? 0) + 1;
    seen.set(owner + start, repeats);
    const key = `${owner} ${repeats} ${start}`;
    points.push({ path, from, to, owner, key, lines: [], causes: [], ran: false });
    return `__probe(${firstId + points.length - 1})`;
  };
  /** @param {Node} node @param {Node} parent @param {string} owner @param {string} inClass
   * @param {Point | undefined} point */
  const visit = (node, parent, owner, inClass, point) => {
    const around = wrapping(node, parent);
    if (around) {
      edits.insert(node.start, around[0].replace("#", add(node, owner)));
      point = points.at(-1);
    }
    if (/^Class(Declaration|Expression)/.test(node.type))
      inClass = givenName(node) ?? givenName(parent) ?? "";
    if (isFunction(node)) {
      const name = givenName(node) ?? givenName(parent);
      const isMember = parent.type.endsWith("Definition") && inClass;
      owner = isMember ? `${inClass}.${name}` : (name ?? (owner || "(anonymous)"));
      if (!node.expression) {
        const prologue = node.body.body.findLast((/** @type {Node} */ line) => line.directive);
        edits.insert(prologue?.end ?? node.body.start + 1, `;${add(node, owner)};`);
        point = points.at(-1);
      }
    }
    if (node.meta?.name === "import") edits.replace(node.start, node.end, "__meta");
    const cause = node.type === "Identifier" && owner && constants.get(node.name);
    if (cause && point?.owner && !point.causes.includes(cause)) point.causes.push(cause);
    for (const child of childrenOf(node)) visit(child, node, owner, inClass, point);
    if (around?.[1]) edits.insert(node.end, around[1]);
  };
  visit(program, program, "", "", undefined);
  return { code: edits.apply(source), points };
}

/** @param {Point[]} points of one file @param {Map<number, number>} hunkOfLine
 * @param {string} path the file's at the head */
export function markChanged(points, hunkOfLine, path) {
  for (const [line, hunk] of hunkOfLine) {
    const starting = points.filter((point) => point.from === line);
    const around = points.findLast((point) => point.from < line && line <= point.to);
    for (const point of starting.length || !around ? starting : [around]) {
      point.lines.push(line);
      if (point.owner && !point.causes.some((cause) => cause.hunk === hunk))
        point.causes.unshift({ hunk, path, name: point.owner });
    }
  }
}

/**
 * The names of the values that changed lines define as the module loads, and of those that are
 * built from them. Such lines always run, so what counts is who reads the value.
 * @param {Node} program @param {Map<number, number>} hunkOfLine @param {string} path
 */
export function changedConstants(program, hunkOfLine, path) {
  /** @type {Map<string, Cause>} */
  const constants = new Map();
  /** @type {[string, string][]} */
  const reads = [];
  /** @param {Node} node @param {string | undefined} holder */
  const visit = (node, holder) => {
    if (isFunction(node) || node.callee?.name?.match(/^(require|__import|_interop)/)) return;
    const name = givenName(node) ?? holder;
    const defines = givenName(node) ? [node.id, node.key, node.left] : [];
    if (name && /Literal$|^Identifier$/.test(node.type)) {
      if (node.name) reads.push([name, node.name]);
      for (let line = node.loc.start.line; line <= node.loc.end.line; line++) {
        const hunk = hunkOfLine.get(line);
        if (hunk !== undefined && !constants.has(name)) constants.set(name, { hunk, path, name });
      }
    }
    for (const child of childrenOf(node)) if (!defines.includes(child)) visit(child, name);
  };
  visit(program, undefined);
  for (const [reader, read] of [...reads, ...reads]) {
    const cause = constants.get(read);
    if (cause && !constants.has(reader)) constants.set(reader, cause);
  }
  for (const name of ["default", "exports"]) constants.delete(name);
  return constants;
}

/** The literals on some lines. @param {Node} program @param {(line: number) => boolean} wanted */
export function literalsOn(program, wanted) {
  /** @type {(string | number | RegExp)[]} */
  const found = [];
  walk(program, (node) => {
    if (node.callee?.name === "require" || node.directive) return false;
    const value = node.type === "TemplateElement" ? node.value.cooked : node.value;
    const usable = typeof value === "string" || typeof value === "number" || node.regex;
    if (usable && value !== null && wanted(node.loc.start.line)) found.push(value);
    return true;
  });
  return found;
}
