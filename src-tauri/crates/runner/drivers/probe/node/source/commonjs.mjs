// Rewrites an ES module as CommonJS when no transpiler is installed. Imports are read once, so a
// module that reassigns its exports, or sits in a cycle, may not load as it would in Node.
import { boundNames, Edits, lastName } from "./syntax.mjs";

/** @typedef {import("./syntax.mjs").Node} Node */

const HEADER =
  '"use strict";Object.defineProperty(exports,"__esModule",{value:true});' +
  "const __export=(name,get)=>Object.defineProperty(exports,name,{enumerable:true,get})," +
  "__import=(from)=>{const all=require(from);" +
  "return all?.__esModule?all:Object.create(Object(all),{default:{value:all}})};";

/** @param {string} source @param {Node} program */
export function toCommonJs(source, program) {
  const edits = new Edits();
  let header = HEADER;
  /** @param {string | undefined} name @param {string} expression */
  const give = (name, expression) => {
    header += `__export(${JSON.stringify(name)},()=>${expression});`;
  };
  for (const node of program.body) {
    const from = node.source && `__import(${node.source.raw})`;
    /** @param {Node} name */
    const member = (name) => `${from}[${JSON.stringify(lastName(name))}]`;
    if (node.type === "ImportDeclaration") {
      const bindings = node.specifiers.map((/** @type {Node} */ { type, local, imported }) => {
        const whole = type === "ImportDefaultSpecifier" ? `${from}.default` : from;
        return `const ${local.name}=${imported ? member(imported) : whole};`;
      });
      edits.replace(node.start, node.end, bindings.join("") || `require(${node.source.raw});`);
    } else if (node.type === "ExportAllDeclaration") {
      if (node.exported) give(lastName(node.exported), from);
      const all = `for(const name in ${from})if(name!=="default"&&!(name in exports))__export(name,()=>${from}[name]);`;
      edits.replace(node.start, node.end, node.exported ? "" : all);
    } else if (node.type === "ExportDefaultDeclaration") {
      const name = node.declaration.type.endsWith("Declaration") && node.declaration.id?.name;
      const keywords = /^export\s+default/.exec(source.slice(node.start))?.[0] ?? "";
      if (name) give("default", name);
      edits.replace(node.start, node.start + keywords.length, name ? "" : "exports.default=");
      edits.insert(node.end, ";");
    } else if (node.type === "ExportNamedDeclaration") {
      const declared = node.declaration?.declarations ?? [node.declaration ?? { id: null }];
      for (const { id } of declared) for (const name of boundNames(id)) give(name, name);
      for (const { local, exported } of node.specifiers)
        give(lastName(exported), from ? member(local) : local.name);
      edits.replace(node.start, node.declaration?.start ?? node.end, "");
    }
  }
  return header + edits.apply(source);
}
