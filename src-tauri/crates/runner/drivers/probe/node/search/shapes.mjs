// Guesses a function's arguments from their declared types, defaults, uses and names.
import { array, code, literal, number, object, UNDEFINED } from "../model.mjs";
import { isFunction, lastName, walk } from "../source/syntax.mjs";

/**
 * @typedef {import("../source/syntax.mjs").Node} Node
 * @typedef {import("../model.mjs").Value} Value
 * @typedef {object} Shape
 * @property {string} name
 * @property {string} [type]
 * @property {Map<string, Shape>} fields an array's items are under "[]"
 * @property {(string | number | boolean)[]} constants that it is compared with
 * @property {boolean} [isMethod] it is called, and its fields are those of the result
 */

const TEXT_METHODS =
  /^(trim\w*|to\w+Case|split|replace\w*|\w+sWith|match\w*|char\w*At|pad\w+|substr\w*)$/;
const ARRAY_METHODS =
  /^(map|filter|reduce|forEach|some|every|find\w*|flat\w*|sort|join|push|reverse)$/;
/** @type {[RegExp, string][]} */
const NAME_HINTS = [
  [/^(is|has|should|can|allow|use)[A-Z]|enabled$/i, "boolean"],
  [/date$|At$|^(now|when)$/, "Date"],
  [
    /(count|index|size|length|amount|price|total|limit|offset|max|min|ms|num\w*|quantity)$|^[nixy]$/i,
    "number",
  ],
  [/^(opt(ion)?s|config|settings|params|props)$/, "object"],
  [/^(cb|callback|fn|next|on[A-Z]\w*)$/, "function"],
  [/(items|list|rows|ids|values)$/i, "array"],
];
/** @type {[RegExp, string][]} */
const TEXT_HINTS = [
  [/url|href|link/i, "https://example.com/a/b?c=1"],
  [/mail/i, "ann@example.com"],
  [/path|file|dir/i, "docs/notes.txt"],
  [/date|time/i, "2024-03-10T12:30:00Z"],
];

/** @param {string} name @returns {Shape} */
const newShape = (name) => ({ name, fields: new Map(), constants: [] });

/** @param {Shape} shape @param {string} name */
function field(shape, name) {
  const known = shape.fields.get(name) ?? newShape(name === "[]" ? "item" : name);
  shape.fields.set(name, known);
  return known;
}

/** @param {Node} fn @returns {Shape[]} one for each parameter */
export function shapesOf(fn) {
  /** @type {Map<string, Shape>} */
  const scope = new Map();
  /** @param {Node | null} pattern @param {Shape | undefined} shape */
  const bind = (pattern, shape) => {
    if (!pattern || !shape) return;
    if (pattern.type === "Identifier") scope.set(pattern.name, shape);
    if (pattern.type === "AssignmentPattern") {
      bind(pattern.left, shape);
      compared(shape, pattern.right);
    }
    for (const { key, value } of pattern.properties ?? [])
      if (key) bind(value, field(shape, lastName(key) ?? ""));
    for (const element of pattern.elements ?? []) bind(element, field(shape, "[]"));
  };
  /** @param {Shape | undefined} shape @param {Node} other */
  const compared = (shape, other) => {
    if (shape && /^(string|number|boolean)$/.test(typeof other.value))
      shape.constants.push(other.value);
  };
  /** @param {Node | null} node @returns {Shape | undefined} */
  const shapeOf = (node) => {
    if (!node || node.type === "Identifier") return scope.get(node?.name);
    if (node.type !== "MemberExpression") {
      const inner =
        node.expression ?? node.callee ?? (node.type === "LogicalExpression" && node.left);
      return shapeOf(node.type === "AwaitExpression" ? node.argument : inner?.type ? inner : null);
    }
    const owner = shapeOf(node.object);
    const name = node.computed ? "[]" : node.property.name;
    if (!owner || /^(length|slice|includes|indexOf|concat|toString)$/.test(name)) return undefined;
    if (TEXT_METHODS.test(name)) return Object.assign(owner, { type: "string" });
    if (ARRAY_METHODS.test(name)) return Object.assign(owner, { type: "array" });
    if (/^(getTime|getFullYear|getDay|toISOString)$/.test(name)) owner.type = "Date";
    else if (name === "toFixed") owner.type = "number";
    else return field(owner, name);
    return undefined;
  };
  const shapes = fn.params.map((/** @type {Node} */ param) => {
    const shape = newShape(lastName(param.left ?? param.argument ?? param) ?? "options");
    bind(param.argument ?? param, shape);
    return shape;
  });
  walk(fn.body, (node) => {
    const shape = shapeOf(node);
    if (node.type === "VariableDeclarator") bind(node.id, shapeOf(node.init));
    if (node.type === "ForOfStatement") {
      const list = shapeOf(node.right);
      bind(node.left.declarations?.[0].id, list && field(list, "[]"));
    }
    if (node.type === "CallExpression" && shape) {
      const callback = node.arguments.find(isFunction);
      const position = lastName(node.callee) === "reduce" ? 1 : 0;
      if (shape.type === "array") bind(callback?.params[position], field(shape, "[]"));
      else if (!shape.type) shape.isMethod = true;
    }
    if (node.type === "SwitchStatement")
      for (const { test } of node.cases) if (test) compared(shapeOf(node.discriminant), test);
    if (node.type === "BinaryExpression")
      for (const [one, other] of [
        [node.left, node.right],
        [node.right, node.left],
      ]) {
        const operand = shapeOf(one);
        compared(operand, other);
        if (operand && /^([-*/%]|[<>]=?)$/.test(node.operator)) operand.type ??= "number";
      }
  });
  return shapes;
}

/** @param {string} name @param {string} source TypeScript, or JavaScript with JSDoc */
function declaredType(name, source) {
  const word = name.replace(/\W/g, "");
  const found = new RegExp(
    `\\b${word}\\??:\\s*((?:readonly )?(?:string|number|boolean|Date|Array<|Record<|\\w+\\[\\])(?:\\[\\])?)|@param \\{([\\w[\\]]+)\\} \\[?${word}\\b`,
  ).exec(source);
  return (found?.[1] ?? found?.[2])?.replace(/^Record<$/, "object");
}

/**
 * @param {Shape} shape @param {string} source of the function's file
 * @param {import("./random.mjs").Random} random
 * @returns {Value}
 */
export function valueFor(shape, source, random) {
  const declared = declaredType(shape.name, source);
  const members = () =>
    object([...shape.fields].map(([name, inner]) => [name, valueFor(inner, source, random)]));
  if (shape.isMethod)
    return { form: "spy", name: shape.name, items: [shape.fields.size ? members() : UNDEFINED] };
  const isText = (declared ?? shape.type) === "string";
  if (
    shape.type === "array" ||
    (shape.fields.has("[]") && !isText) ||
    /\[\]|Array/.test(declared ?? "")
  ) {
    const item = field(shape, "[]");
    item.type ??= /string|number/.exec(declared ?? "")?.[0];
    return array(Array.from({ length: 1 + random.below(3) }, () => valueFor(item, source, random)));
  }
  if (shape.fields.size && !isText) return members();
  const constant = random.any(shape.constants);
  if (constant !== undefined && random.chance(0.7)) return literal(constant);
  const hinted = NAME_HINTS.find(([pattern]) => pattern.test(shape.name))?.[1];
  switch (declared ?? shape.type ?? (constant === undefined ? hinted : typeof constant)) {
    case "number":
      return number(random.pick([1, 2, 3, 10, 25, 100, 1500, 10_000]));
    case "boolean":
      return literal(random.chance(0.5));
    case "Date":
      return {
        form: "date",
        value: Date.UTC(2024, random.below(12), 1 + random.below(28)),
        items: [],
      };
    case "object":
      return object([]);
    case "array":
      return array([literal("a"), literal("b")]);
    case "function":
      return code("(value) => value", "function");
    default: {
      const text = TEXT_HINTS.find(([pattern]) => pattern.test(shape.name))?.[1];
      return literal(text ?? random.pick(["a", "Two words", "abc-123", "one\ntwo\n", "12"]));
    }
  }
}
