// Says how the two sides' outcomes of one probe differ, if they do.
import { narrow } from "./observe.mjs";

/**
 * @typedef {import("./side.mjs").Run} Run
 * @typedef {"new-error" | "value" | "changed-argument" | "other-error" | "error-gone" | "surface"
 *   | "hang"} Kind
 * @typedef {object} Difference
 * @property {Kind} kind
 * @property {"result" | "spied" | number} subject what differs; a number is an index in the call
 * @property {string} access the code that reads the differing part, with `@` for the subject
 * @property {string} before
 * @property {string} after
 * @property {boolean} opaque the part is not plain data
 * @property {Run} base
 * @property {Run} head
 */

/** Errors of the language itself. Their wording follows the names in the code. */
export const CRASH =
  /^Cannot (read|set|convert|destructure|use 'in'|create)|is not (a function|iterable|defined|a constructor)|^Maximum call stack|^Invalid (array|string) length/;

/** A number of steps well short of a hang. */
const QUICK = 20_000;

/** @param {Run} run */
const errorOf = (run) => `throws ${run.error?.name}: ${run.error?.message}`;

/** An object got more fields, and kept those that it had.
 * @param {{ before: import("./observe.mjs").View, after: import("./observe.mjs").View }} input */
const onlyGains = ({ before, after }) =>
  before.kind === "object" &&
  before.text !== after.text &&
  [...(before.parts ?? [])].every(
    ([key, part]) => part.kind === "undefined" || after.parts?.get(key)?.text === part.text,
  );

/** An argument differs only by fields that the head fills in. @param {Difference} difference */
export function onlyAddsFields({ subject, head }) {
  const input = head.inputs.get(Number(subject));
  return Boolean(input && onlyGains(input));
}

/** Everything that a comparison looks at. @param {Run} run */
export const summary = (run) =>
  [
    run.end,
    run.error ? errorOf(run) : run.result?.text,
    ...[...run.inputs.values()].map((input) => input.after.text),
    run.spied?.text,
  ].join("\n");

/** @param {Run} base @param {Run} head @returns {Difference | undefined} */
export function compare(base, head) {
  /** @param {Kind} kind @param {Difference["subject"]} subject
   * @param {Run["result"]} old @param {Run["result"]} now */
  const differ = (kind, subject, old, now) => {
    const part = narrow(old, now);
    const [before, after] = [part.base?.text ?? errorOf(base), part.head?.text ?? errorOf(head)];
    const opaque = Boolean(part.base?.opaque || part.head?.opaque);
    return { kind, subject, access: part.access, before, after, opaque, base, head };
  };
  if (base.end === "unusable" || head.end === "unusable" || base.end === "hung") return undefined;
  if (head.end === "hung") {
    if (base.steps > QUICK || base.error) return undefined;
    return { ...differ("hang", "result", base.result, undefined), after: "hangs" };
  }
  if (base.error && head.error) {
    const crashes = CRASH.test(base.error.message);
    if (crashes || errorOf(base) === errorOf(head)) return undefined;
    return differ("other-error", "result", undefined, undefined);
  }
  if (base.error || head.error)
    return differ(head.error ? "new-error" : "error-gone", "result", base.result, head.result);
  if (base.result?.text !== head.result?.text)
    return differ("value", "result", base.result, head.result);
  for (const [index, old] of base.inputs) {
    const now = head.inputs.get(index);
    if (now?.before.text !== old.before.text || now.after.text === old.after.text) continue;
    const fillsDefaults = base.result?.kind !== "undefined" && onlyGains(old) && onlyGains(now);
    if (!fillsDefaults) return differ("changed-argument", index, old.after, now.after);
  }
  if (base.spied?.text === head.spied?.text) return undefined;
  const none = { kind: "array", text: "[]", parts: new Map() };
  return differ("value", "spied", base.spied ?? none, head.spied ?? none);
}
