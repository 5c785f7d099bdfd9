// Turns any source file into CommonJS with the same line numbers, and parses it.
import { createRequire } from "node:module";
import { join } from "node:path";
import { toCommonJs } from "./commonjs.mjs";

/** @typedef {import("./syntax.mjs").Node} Node */

const PARSING = {
  ecmaVersion: "latest",
  locations: true,
  allowHashBang: true,
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
  allowImportExportEverywhere: true,
  allowSuperOutsideMethod: true,
  checkPrivateFields: false,
};

export const MODULE_SYNTAX = /^\s*(import\s*[\w{*"']|export\s*[{*]|export\s+\w)/m;

export class Tools {
  /** Without `toolsDir`, Node's own parser serves for plain JavaScript.
   * @param {string | null} toolsDir */
  constructor(toolsDir) {
    const require = createRequire(toolsDir ? join(toolsDir, "package.json") : import.meta.url);
    this.acorn = require(toolsDir ? "acorn" : "internal/deps/acorn/acorn/dist/acorn");
    this.sucrase = toolsDir ? require("sucrase") : null;
  }

  /** @param {string} source @returns {Node} */
  parse(source) {
    return this.acorn.parse(source, PARSING);
  }

  /** @param {string} text @param {string} file @returns {string} */
  transpile(text, file) {
    const typed = /\.[cm]?tsx?$/.test(file);
    let source = text.replace(/^\uFEFF?#!.*/, "");
    if (!typed && !file.endsWith("x") && !MODULE_SYNTAX.test(source)) return source;
    // A module's own `require` would hide the one that its imports turn into.
    if (/\b(const|let|var) require\b/.test(source))
      source = source.replace(/(?<![.\w])require(?=\s*[(=.])/g, "ownRequire");
    if (!this.sucrase) {
      if (typed || file.endsWith("x"))
        throw new Error("the tools that read TypeScript and JSX are not installed");
      return toCommonJs(source, this.parse(source));
    }
    const transforms = ["imports"];
    if (typed) transforms.push("typescript");
    else if (source.includes("@flow")) transforms.push("flow");
    if (!/\.[cm]?ts$/.test(file)) transforms.push("jsx");
    const options = { disableESTransforms: true, jsxRuntime: "automatic", production: true };
    return this.sucrase.transform(source, { transforms, ...options }).code;
  }
}
