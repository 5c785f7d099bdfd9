// Rewrites a test so that each call in it goes through the recorder.
import { boundNames, childrenOf, Edits, isFunction, walk } from "../source/syntax.mjs";

/** @typedef {import("../source/syntax.mjs").Node} Node */

const BUILT_INS = new Set(
  `undefined NaN Infinity arguments Array Boolean Date Error JSON Map Math Number Object Promise
  RangeError RegExp Set String Symbol TypeError isNaN parseFloat parseInt`.split(/\s+/),
);
const LONGEST_CALLBACK = 400;

/** Whether a function uses nothing from around it. @param {Node} fn */
function standsAlone(fn) {
  const [declared, used] = [new Set(BUILT_INS), new Set()];
  walk(fn, (node, parent) => {
    for (const pattern of [node.id, node.param, ...(node.params ?? [])])
      for (const name of boundNames(pattern)) declared.add(name);
    const isKey = !parent.computed && [parent.property, parent.key].includes(node);
    if (node.type === "Identifier" && (!isKey || parent.shorthand)) used.add(node.name);
  });
  return [...used].every((name) => declared.has(name));
}

/**
 * @param {string} source @param {Node} program
 * @param {string[]} callbacks gains the text of each function that can be copied into a probe.
 *   The function is marked with its index.
 */
export function rewriteTest(source, program, callbacks) {
  const edits = new Edits();
  /** @param {Node} node @param {Node} parent @param {boolean} inChain */
  const visit = (node, parent, inChain) => {
    if (node.meta?.name === "import") edits.replace(node.start, node.end, "__meta");
    const { callee } = node;
    const plain = callee && ![callee.type, callee.object?.type].includes("Super");
    const wrapped = plain && !inChain && callee.property?.type !== "PrivateIdentifier";
    const unused = [parent.type, parent.statement].includes("ExpressionStatement");
    if (node.type === "AwaitExpression") node.statement = parent.type;
    // `a.b(c)` becomes `__probe.on(a).b(c)`, and `f(c)` becomes `__probe.fn(f)(c)`.
    const isMethod = node.type === "CallExpression" && callee.type === "MemberExpression";
    const target = wrapped ? (isMethod ? callee.object : callee) : undefined;
    for (const child of childrenOf(node).sort((a, b) => a.start - b.start)) {
      const isHead = child === callee || child === node.object;
      if (target && child === callee)
        edits.insert(
          target.start,
          ` ${node.type === "NewExpression" ? "(" : ""}__probe.${isMethod ? "on" : "fn"}((`,
        );
      if (target && child === callee && isMethod) {
        visit(target, callee, false);
        edits.insert(target.end, `),${unused})`);
        if (callee.computed) visit(callee.property, callee, false);
        continue;
      }
      if (isFunction(node) && child === node.body) mark(node, parent);
      visit(child, node, node.type === "ChainExpression" || (inChain && isHead));
      if (child === target)
        edits.insert(target.end, `),${unused})${node.type === "NewExpression" ? ")" : ""}`);
    }
  };
  /** @param {Node} fn @param {Node} parent */
  const mark = (fn, parent) => {
    if (fn.end - fn.start > LONGEST_CALLBACK || !standsAlone(fn)) return;
    const isMethod = parent.method || parent.type === "MethodDefinition";
    const keyword = `${fn.async ? "async " : ""}function${fn.generator ? "*" : ""} `;
    callbacks.push((isMethod ? keyword : "") + source.slice(fn.start, fn.end));
    edits.insert(fn.body.start, `/*callback ${callbacks.length - 1}*/`);
  };
  visit(program, program, false);
  return edits.apply(source);
}
