// The code that shows a difference, apart from how the repo's source gets loaded.
import { basename, dirname, join } from "node:path";
import { parseJson, readText } from "../job.mjs";
import { first } from "../model.mjs";
import { MOST_YIELDS } from "../run/observe.mjs";
import { Printer, quote } from "./print.mjs";

/**
 * @typedef {import("../model.mjs").Value} Value
 * @typedef {import("../source/modules.mjs").Modules} Modules
 * @typedef {object} Script
 * @property {string} name of the function that is called
 * @property {string} input all of it on one line
 * @property {(import("./print.mjs").Import &
 *   { otherFile: string, isModule: boolean, isMain: boolean })[]} imports a renamed file has two paths
 * @property {string[]} lines
 * @property {string} expression what to print
 * @property {{ zone?: string, clock?: boolean, random?: boolean, console?: boolean,
 *   spies?: boolean, timeout?: boolean, shallow?: boolean }} needs
 * @property {{ typed: boolean, aliases: [string, string][], assets: string[] }} loading
 */

/** @param {Modules[]} sides @param {Set<Value>} awaited */
function printerFor(sides, awaited) {
  const root = sides[0]?.root ?? "";
  return new Printer(awaited, (file) => {
    const stem = basename(file).replace(/\..*/, "");
    const folder = basename(dirname(file));
    if (stem !== "index") return stem;
    if (!/^(\.|src|lib|source)$/.test(folder)) return folder;
    const home = sides[0]?.loading.resolver.packageOf(dirname(join(root, file))) ?? root;
    return basename(String(parseJson(readText(join(home, "package.json")))?.name ?? "main"));
  });
}

/** @param {Printer} printer @param {Modules[]} sides */
function loadingOf(printer, sides) {
  const paths = sides.flatMap((side) => [...side.loaded.keys()]);
  const loading = {
    typed: paths.some((path) => /\.([cm]?tsx?|jsx)$/.test(path)),
    aliases: [...new Map(sides.flatMap((side) => [...side.aliases]))],
    assets: [...new Set(sides.flatMap((side) => [...side.assets]))],
  };
  const root = sides[0]?.root ?? "";
  const imports = printer.imports.map((entry) => {
    const [file = entry.file, otherFile = file] = sides.map((side) => side.ownPath(entry.file));
    return {
      ...entry,
      file,
      otherFile,
      isModule: Boolean(sides[0]?.loaded.get(file)?.exports?.__esModule),
      isMain: join(root, file) === sides[0]?.loading.resolver.entry(root),
    };
  });
  return { imports, loading };
}

/** @param {string[]} parts */
const oneLine = (parts) =>
  parts
    .join(" ")
    .replace(/(^|; )const /g, "$1")
    .replace(/\s*\n\s*/g, " ");

/** @param {import("../model.mjs").Probe} probe
 * @param {import("../run/compare.mjs").Difference} difference @returns {Script} */
export function scriptFor({ setup, call, zone }, { kind, subject, access, opaque, base, head }) {
  const sides = [head.modules, base.modules];
  const printer = printerFor(sides, new Set([...base.awaited, ...head.awaited]));
  const { lines } = printer;
  for (const step of setup) {
    printer.begin(step);
    if (step.form === "export") printer.imports.push({ file: step.file ?? "" });
    else lines.push(`${printer.print(step)};`);
  }
  printer.begin(call);
  const items = call.items.map((item, at) =>
    at === subject ? printer.hold(item, printer.print(item)) : printer.print(item),
  );
  let shown = printer.call(call, items);
  const named = [lines.slice(), shown];
  if (subject !== "result") {
    lines.push(`${shown};`);
    shown = subject === "spied" ? "calls" : (items[subject] ?? "");
  } else if (base.drained || head.drained) {
    const stop = `if (result.push(item) >= ${MOST_YIELDS}) break;`;
    lines.push("const result = [];", `for await (const item of ${shown}) ${stop}`);
    shown = "result";
  }
  const whole = access !== "@" && shown.startsWith("await ") ? `(${shown})` : shown;
  const expression = access.replace("@", () => whole);
  const readable = expression.replace(/\?\.(?=\[)/g, "").replace(/\?\.(?=\w+(\?\.|\[|$))/g, ".");
  const effects = printer.imports.flatMap(({ file, name }) =>
    name ? [] : `import ${quote(file)};`,
  );
  const steps = shown === "result" ? named.flat() : [...lines, readable];
  const uses = (/** @type {"clock" | "random" | "console"} */ what) =>
    base.uses[what] || head.uses[what];
  return {
    name:
      first(call).form === "export"
        ? printer.call(call, items.slice(0, 1)).replace(/^(await )?(new )?|\(\)$/g, "")
        : (call.name ?? "the returned function"),
    input: oneLine([...effects, ...steps]) + (zone ? ` in the time zone ${zone}` : ""),
    lines,
    expression,
    needs: {
      zone: zone ?? (base.dated || head.dated ? "UTC" : undefined),
      ...{ clock: uses("clock"), random: uses("random"), console: uses("console") },
      ...{ spies: printer.usesSpies, timeout: kind === "hang", shallow: opaque },
    },
    ...loadingOf(printer, sides),
  };
}

/** @param {Value} lost an export @param {Modules[]} sides @returns {Script} */
export function surfaceScript(lost, sides) {
  const printer = printerFor(sides, new Set());
  const name = lost.keys?.at(-1) ?? "";
  const owner = printer.print({ ...lost, keys: lost.keys?.slice(0, -1) });
  const expression = `${quote(name)} in ${owner}`;
  return {
    ...{ name: `${owner}.${name}`, input: expression, lines: [], expression, needs: {} },
    ...loadingOf(printer, sides),
  };
}
