// Names that a package's main file offered at the base and no longer does.
import { dirname, join, relative } from "node:path";
import { parseJson, readText } from "../job.mjs";

/** @param {any} value @returns {string[]} */
function publicNames(value) {
  if (Object(value) !== value || Array.isArray(value)) return [];
  const names = Object.getOwnPropertyNames(value);
  return names.filter((name) => !/^[_$]|^(length|name|arguments|caller|constructor)$/.test(name));
}

/** @param {any} old @param {any} now @param {string[]} keys @returns {string[][]} */
function missing(old, now, keys) {
  return publicNames(old).flatMap((name) => {
    if (!(name in Object(now))) return name === "prototype" ? [] : [[...keys, name]];
    if (keys.at(-1) === "prototype" || (keys.length && name !== "prototype")) return [];
    // Below the top, only the members of functions and classes are an interface.
    const inside = typeof old[name] === "function" || name === "prototype" || name === "default";
    return inside ? missing(old[name], now[name], [...keys, name]) : [];
  });
}

/** @param {import("./pair.mjs").Pair} pair @returns {{ file: string, keys: string[] }[]} */
export function lostExports({ job, base, head }) {
  const homes = job.files.map(({ path }) =>
    base.resolver.packageOf(dirname(join(base.root, path))),
  );
  return [...new Set(homes)].flatMap((home) => {
    // An application's main file starts it, and has no users to let down.
    const manifest = parseJson(readText(join(home, "package.json")));
    const entry = manifest && !manifest.private && base.resolver.entry(home);
    if (!entry) return [];
    const file = relative(base.root, entry);
    const [old, now] = [base.exportsOf(file), head.exportsOf(file)];
    return old && now ? missing(old, now, []).map((keys) => ({ file, keys })) : [];
  });
}
