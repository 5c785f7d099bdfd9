// Walking a syntax tree, and editing the text that it came from.

/** @typedef {{ type: string, start: number, end: number, [field: string]: any }} Node */

/** @param {Node} node @returns {Node[]} */
export function childrenOf(node) {
  const children = [];
  for (const field in node) {
    const child = node[field];
    if (Array.isArray(child)) {
      for (const item of child) if (item?.type) children.push(item);
    } else if (child?.type) children.push(child);
  }
  return children;
}

/**
 * @param {Node} node
 * @param {(node: Node, parent: Node) => boolean | void} visit false skips the node's children
 */
export function walk(node, visit, parent = node) {
  if (visit(node, parent) !== false) for (const child of childrenOf(node)) walk(child, visit, node);
}

/** @param {Node} node */
export const isFunction = (node) => /Function(Expression|Declaration)$/.test(node.type);

/** The last name in `a`, `a.b` or `"a"`. @param {Node | null} node @returns {string | undefined} */
export function lastName(node) {
  if (node?.type === "MemberExpression") return node.computed ? undefined : node.property.name;
  return node?.type === "Literal" ? String(node.value) : node?.name;
}

/** The name that a declaration, property or assignment gives. @param {Node} node */
export function givenName(node) {
  if (node.type === "AssignmentExpression") return lastName(node.left);
  return lastName(node.id ?? node.key ?? null);
}

/** The names that a pattern binds. @param {Node | null} node @returns {string[]} */
export function boundNames(node) {
  if (!node) return [];
  if (node.type === "Identifier") return [node.name];
  const parts = node.properties ?? node.elements ?? [node.argument ?? node.left ?? node.value];
  return parts.flatMap(boundNames);
}

/** Edits at one position apply in the order in which they were made. */
export class Edits {
  /** @type {{ start: number, end: number, text: string }[]} */
  #edits = [];

  /** @param {number} start @param {string} text */
  insert(start, text) {
    this.#edits.push({ start, end: start, text });
  }

  /** @param {number} start @param {number} end @param {string} text */
  replace(start, end, text) {
    this.#edits.push({ start, end, text });
  }

  /** Line numbers stay as they were. @param {string} source */
  apply(source) {
    let [result, done] = ["", 0];
    for (const { start, end, text } of this.#edits.sort((a, b) => a.start - b.start)) {
      result += source.slice(done, start) + text + source.slice(start, end).replace(/[^\n]/g, "");
      done = Math.max(done, end);
    }
    return result + source.slice(done);
  }
}
