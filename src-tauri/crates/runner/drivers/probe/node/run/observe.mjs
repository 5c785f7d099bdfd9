// What a user could see of a value. An instance is seen through its JSON or its text where it has
// one, and never through its private fields, so that a refactoring does not count as a change.

/**
 * @typedef {object} View
 * @property {string} text equal for values that look the same
 * @property {string} kind
 * @property {Map<string, View>} [parts] by the code that reads each part, with `@` for the whole
 * @property {boolean} [opaque] printing it whole would show more than this view does
 */

const MOST_PARTS = 500;
const DEEPEST = 8;
export const MOST_YIELDS = 20;
export const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** @param {string} key */
export const member = (key) => (IDENTIFIER.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);

/** @param {any} value @returns {[string, [string, unknown][]]} its kind and its parts */
function partsOf(value) {
  /** @param {string[]} keys @returns {[string, unknown][]} */
  const fields = (keys) => keys.map((key) => [`@?.${member(key).replace(/^\./, "")}`, value[key]]);
  if (Array.isArray(value))
    return ["array", Array.from(value.slice(0, MOST_PARTS), (item, at) => [`@?.[${at}]`, item])];
  const prototype = Object.getPrototypeOf(value);
  const keys = ArrayBuffer.isView(value) ? [] : Object.keys(value).sort();
  const visible = keys.filter((key) => !/^[_$]/.test(key));
  if (!prototype || prototype === Object.prototype) {
    const hasMethods = keys.some((key) => typeof value[key] === "function");
    return hasMethods ? ["instance", fields(visible)] : ["object", fields(keys)];
  }
  if (value instanceof Error) return ["shown", fields(["message", "name", "code"])];
  if (value instanceof Map || value instanceof Set) return ["shown", [["[...@]", [...value]]]];
  if (typeof value.toJSON === "function") return ["shown", [["@.toJSON()", value.toJSON()]]];
  if (typeof value.toString === "function" && value.toString !== Object.prototype.toString)
    return ["shown", [["String(@)", String(value)]]];
  return ["instance", fields(visible)];
}

/** @param {unknown} root @returns {View} */
export function observe(root) {
  let left = MOST_PARTS;
  /** @param {unknown} value @param {unknown[]} above
   * @param {boolean} inInstance there, patterns and other instances are machinery, not data
   * @returns {View} */
  const see = (value, above, inInstance) => {
    if (typeof value === "string") return { kind: "string", text: JSON.stringify(value) };
    if (typeof value === "function") return { kind: "function", text: "function", opaque: true };
    if (typeof value !== "object" || !value)
      return { kind: value === null ? "null" : typeof value, text: String(value) };
    if (above.length > DEEPEST || left < 0 || above.includes(value))
      return { kind: "cut", text: "…", opaque: true };
    let kind, entries;
    try {
      [kind, entries] = partsOf(value);
    } catch {
      return { kind: "cut", text: "unreadable", opaque: true };
    }
    if (inInstance && (value instanceof RegExp || kind === "instance"))
      return { kind: "cut", text: "…", opaque: true };
    left -= entries.length;
    const parts = new Map();
    const inside = [...above, value];
    let [text, opaque] = ["", kind !== "array" && kind !== "object"];
    for (const [access, item] of entries) {
      const part = see(item, inside, inInstance || kind === "instance");
      parts.set(access, part);
      text += `${kind === "array" ? "" : `${access.slice(3)}:`}${part.text},`;
      opaque ||= part.opaque ?? false;
    }
    return { kind, parts, opaque, text: kind === "array" ? `[${text}]` : `{${text}}` };
  };
  return see(root, [], false);
}

const SHORT = 110;
/** @type {View} */
const MISSING = { kind: "undefined", text: "undefined" };

/**
 * The part of two views to print: the whole if it is short plain data, else the first part that
 * differs. A side that threw has no view.
 * @param {View | undefined} base @param {View | undefined} head
 * @returns {{ access: string, base?: View, head?: View }}
 */
export function narrow(base, head, access = "@") {
  const views = [base, head].flatMap((view) => view ?? []);
  const [one, other = one] = views;
  const fits = views.every((view) => !view.opaque && view.text.length <= SHORT);
  const alone = views.length === 1;
  if (!one?.parts || !other?.parts || one.kind !== other.kind || fits)
    return { access, base, head };
  if (alone && one.kind !== "shown") return { access, base, head };
  /** @param {View | undefined} view @param {string} key */
  const part = (view, key) => view && (view.parts?.get(key) ?? MISSING);
  const key = [...one.parts.keys(), ...other.parts.keys()].find(
    (key) => alone || part(one, key)?.text !== part(other, key)?.text,
  );
  if (!key) return { access, base, head };
  return narrow(part(base, key), part(head, key), key.split(/(?<!".*)@/).join(access));
}
