// A probe is data: a tree that says how to build some values and what to call with them. So it
// can be mutated, shrunk, run on either side and printed as code.

/**
 * @typedef {object} Value
 * @property {"literal" | "code" | "date" | "array" | "object" | "spy" | "export" | "get" | "call"
 *   | "after" | "it"} form
 *   `call` holds its target and then its arguments. `after` holds an object and then calls that
 *   were made on it, in which `it` stands for the object. `spy` holds what it returns.
 * @property {Value[]} items
 * @property {string | number | boolean | null} [value] of a literal or a date, or the code
 * @property {string} [type] what code or a call gives, or the collection that an array is put in
 * @property {string[]} [keys] of an object, or the way from a module to an export
 * @property {string} [file] of an export
 * @property {string} [name] of a method, a property or a spy
 * @property {string} [owner] the class of a method's object
 * @property {boolean} [isNew]
 * @property {number} [id] values with the same id are one object
 *
 * @typedef {object} Probe
 * @property {Value[]} setup imports and calls that configure the code for good
 * @property {Value} call
 * @property {string} [zone] the time zone, unless it is UTC
 * @property {boolean} [alters] the call may itself configure the code
 * @property {boolean} [isNew] the change adds it to the tests
 *
 * @typedef {"head-test" | "base-test" | "suggestion" | "signature"} Origin
 * @typedef {Probe & { origin: Origin, isFar?: boolean }} Seed
 *   A far one's test loads no changed file, so it only shows how the code can be used.
 */

/** @param {string | number | boolean | null} value @returns {Value} */
export const literal = (value) => ({ form: "literal", value, items: [] });

/** @param {string} value @param {string} type @returns {Value} */
export const code = (value, type) => ({ form: "code", value, type, items: [] });

/** @param {Value[]} items @returns {Value} */
export const array = (items) => ({ form: "array", items });

/** @param {[string, Value][]} entries @returns {Value} */
export const object = (entries) => ({
  form: "object",
  keys: entries.map(([key]) => key),
  items: entries.map(([, item]) => item),
});

/** @param {string} file @param {string[]} keys @returns {Value} */
export const exported = (file, keys) => ({ form: "export", file, keys, items: [] });

/** @param {Value} target @param {Value[]} args @param {Partial<Value>} [rest] @returns {Value} */
export const call = (target, args, rest) => ({ form: "call", items: [target, ...args], ...rest });

export const UNDEFINED = code("undefined", "undefined");
/** @type {Value} */
export const IT = { form: "it", items: [] };

/** JSON has no NaN, infinity or negative zero. @param {number} value */
export function number(value) {
  if (Object.is(value, -0)) return code("-0", "number");
  return Number.isFinite(value) ? literal(value) : code(String(value), "number");
}

/** @param {unknown} data @returns {Value} */
export function fromJson(data) {
  if (Array.isArray(data)) return array(data.map(fromJson));
  if (data && typeof data === "object")
    return object(Object.entries(data).map(([key, item]) => [key, fromJson(item)]));
  return literal(/** @type {string | number | boolean | null} */ (data));
}

/** A call's target, or what a `get`, `after` or `spy` holds. @param {Value} value */
export const first = (value) => value.items[0] ?? UNDEFINED;

/** @param {Value} value @returns {string} */
export function typeOf(value) {
  if (value.form === "literal") return value.value === null ? "null" : typeof value.value;
  if (value.form === "spy") return "function";
  if (value.form === "after") return typeOf(first(value));
  return value.type ?? value.form;
}

/** Roughly the length of its code. @param {Value} value @returns {number} */
export function sizeOf(value) {
  let size = value.form === "call" ? 8 : value.form === "object" ? 6 * value.items.length + 2 : 2;
  if (value.value !== undefined) size += String(value.value).length;
  for (const item of value.items) size += sizeOf(item);
  return size;
}

/** The name of what a call calls. @param {Value} value @returns {string} */
export function calleeOf(value) {
  if (value.form === "export") return `${value.file}#${value.keys?.join(".")}`;
  const target = value.owner ?? (value.items[0] ? calleeOf(value.items[0]) : "");
  return value.name ? `${target}.${value.name}` : target;
}

/**
 * @typedef {object} Place
 * @property {Value} value
 * @property {number[]} route the indexes that lead to it
 * @property {string} slot the parameter or property that it fills, or "" if it is not an input
 */

/** Every value in a tree, parents first. @param {Value} root @returns {Place[]} */
export function placesIn(root) {
  /** @type {Place[]} */
  const places = [];
  /** @param {Value} value @param {number[]} route @param {string} slot */
  const visit = (value, route, slot) => {
    places.push({ value, route, slot });
    const callee = value.form === "call" ? calleeOf(value) : "";
    value.items.forEach((item, index) => {
      let inner = "";
      if (value.form === "call") inner = index ? `${callee}(${index}` : "";
      else if (value.form === "object") inner = `${slot}.${value.keys?.[index]}`;
      else if (value.form === "array" || value.form === "spy") inner = `${slot}[]`;
      visit(item, [...route, index], inner);
    });
  };
  visit(root, [], "");
  return places;
}

/** @param {Value} root @param {number[]} route @param {Value} value @returns {Value} */
export function replaceAt(root, [index, ...rest], value) {
  if (index === undefined) return value;
  const items = root.items.map((item, at) => (at === index ? replaceAt(item, rest, value) : item));
  return { ...root, items };
}

/** @param {Value} value @param {number} index @returns {Value} */
export function withoutItem(value, index) {
  const items = value.items.filter((_, at) => at !== index);
  if (value.form === "after" && items.length === 1) return first(value);
  return { ...value, items, keys: value.keys?.filter((_, at) => at !== index) };
}

/** Keeps only the ids that are shared, and numbers them afresh. @param {Value} root */
export function tidyIds(root) {
  const ids = placesIn(root).flatMap(({ value }) => value.id ?? []);
  const shared = [...new Set(ids.filter((id, at) => ids.indexOf(id) !== at))];
  /** @param {Value} value @returns {Value} */
  const tidy = (value) => ({
    ...value,
    items: value.items.map(tidy),
    id: shared.indexOf(value.id ?? -1) + 1 || undefined,
  });
  return ids.length ? tidy(root) : root;
}
