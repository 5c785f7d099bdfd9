import assert from "node:assert/strict";
import { test } from "node:test";
import { probe, TYPESCRIPT } from "./engine.mjs";

const MODULES = { "package.json": '{ "type": "module" }' };
const postage = {
  ...MODULES,
  "src/postage.js": `export function postage(parcel) {
    const label = "Parcel " + parcel.grams;
    if (parcel.grams >= 500) return { label, cents: 900 };
    return { label, cents: 400 };
  }`,
  "test/postage.test.js": `import assert from "node:assert";
    import { test } from "node:test";
    import { postage } from "../src/postage.js";
    test("light", () => assert.equal(postage({ grams: 20 }).cents, 400));`,
};

test("finds a moved boundary with no tools, blames its hunk, and does so again", () => {
  const edits = {
    "src/postage.js": [
      ['"Parcel " + parcel.grams', "`Parcel ${parcel.grams}`"],
      [">=", ">"],
    ],
  };
  const result = probe(postage, edits, { toolsDir: null });
  const [best] = result.differences;
  assert.equal(best.input, "postage({ grams: 500 })");
  assert.equal(best.line, 3);
  assert.match(best.before, /cents: 900/);
  assert.match(best.after, /cents: 400/);
  assert.deepEqual(result.reachedLines, { "src/postage.js": [2, 3] });
  assert.deepEqual(probe(postage, edits, { toolsDir: null }), result);
});

test("a refactoring is probed and shows nothing", () => {
  const result = probe(postage, {
    "src/postage.js": [["parcel.grams >= 500", "500 <= parcel.grams"]],
  });
  assert.deepEqual([result.differences, result.notProbed], [[], []]);
  assert.ok(result.probed[0].calls > 100);
});

test("a renamed module is compared with its old self", () => {
  const renaming = (edit) =>
    probe(
      postage,
      { "src/postage.js": [edit], "test/postage.test.js": [["src/postage", "src/stamps"]] },
      { renamed: { "src/postage.js": "src/stamps.js" } },
    );
  const tidied = renaming(["parcel.grams >= 500", "500 <= parcel.grams"]);
  assert.deepEqual([tidied.differences, tidied.notProbed], [[], []]);
  assert.equal(tidied.probed[0].path, "src/stamps.js");
  const [broken] = renaming([">=", ">"]).differences;
  assert.deepEqual([broken.path, broken.input], ["src/stamps.js", "postage({ grams: 500 })"]);
  assert.match(broken.before, /cents: 900/);
});

test("a new file beside an edited one is new, and has not failed to load", () => {
  const added = { "src/tax.js": "export const tax = (cents) => cents / 5;" };
  const result = probe(postage, { "src/postage.js": [[">=", ">"]] }, { added });
  assert.equal(result.differences[0].path, "src/postage.js");
  assert.deepEqual(
    result.notProbed.map(({ path, reason }) => [path, reason.split(",")[0]]),
    [["src/tax.js", "The file is new"]],
  );
  assert.equal(result.ranOutOfTime, false);
});

test("with no time to start, it says that the time ran out", () => {
  const result = probe(postage, { "src/postage.js": [[">=", ">"]] }, { seconds: 0 });
  assert.deepEqual([result.ranOutOfTime, result.probed], [true, []]);
  assert.match(result.problem, /time ran out/);
});

test("reads source with no extensions, not the bundle, and sees a changed argument", () => {
  const files = {
    "package.json": '{ "name": "stats", "main": "dist/index.js" }',
    "dist/index.js": "exports.lowest = () => 0;",
    "src/index.js": 'export { lowest } from "./lowest";',
    "src/lowest.js": "export const lowest = (list) => list.slice().sort()[0];",
    "test/stats.test.js": `import { lowest } from "..";
      describe("lowest", () => it.each([[[1, 2, 3]]])("of %p", (list) => expect(lowest(list)).toBe(1)));`,
  };
  const { differences } = probe(files, { "src/lowest.js": [[".slice()", ""]] });
  assert.equal(differences[0].kind, "changed-argument");
  assert.doesNotMatch(differences[0].reproducer.source, /dist/);
});

test("a bundle beside package.json stands for its source", () => {
  const files = {
    "package.json": '{ "name": "sums" }',
    "sums.js": 'typeof define === "function" && define.amd; exports.double = (n) => n * 2;',
    "src/index.js": "export const double = (n) => n * 2;",
    "test/sums.js":
      'import { double } from "../sums"; it("doubles", () => expect(double(2)).toBe(4));',
  };
  const [best] = probe(files, { "src/index.js": [["n * 2", "n * n"]] }).differences;
  assert.match(best.reproducer.source, /src\/index/);
  assert.doesNotMatch(best.reproducer.source, /sums\.js"/);
});

test("reaches the state of an object, through promises", () => {
  const files = {
    "tickets.js": `module.exports = class Tickets {
      #taken = [];
      async take(name) {
        if (this.#taken.includes(name)) return "refused";
        return this.#taken.push(name);
      }
    };`,
    "test/tickets.js": `const Tickets = require("../tickets");
      it("counts", async () => { expect(await new Tickets().take("ann")).to.equal(1); });`,
  };
  const [best] = probe(files, { "tickets.js": [["includes(name)", "includes(this)"]] }).differences;
  assert.deepEqual([best.before, best.after], ["'refused'", "2"]);
});

test("probes TypeScript that no test calls, behind an alias", () => {
  const files = {
    "package.json": "{}",
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } }, /* note */ }',
    "src/text.ts": "export const upper = (text: string): string => text.toUpperCase();",
    "src/initials.ts": `import { upper } from "@/text";
      export function* initials(names: string[]) {
        for (const name of names) yield upper(name[0] ?? "?");
      }`,
  };
  const edits = { "src/initials.ts": [[' ?? "?"', "!"]] };
  const [best] = probe(files, edits, { links: { typescript: TYPESCRIPT } }).differences;
  assert.deepEqual(
    [best.input, best.kind, best.before],
    ['initials([""])', "new-error", "[ '?' ]"],
  );

  const bare = probe(files, edits);
  assert.deepEqual(bare.differences, []);
  assert.match(bare.notProbed[0].reason, /not confirmed/);
});

test("ranks a change that the new tests assert behind one that they do not", () => {
  const files = {
    "text.js": `exports.greet = (name) => "Hi " + name;
      exports.count = (text) => text.split(" ").filter(Boolean).length;`,
    "test/text.js": `const { greet, count } = require("../text");
      test("both", (t) => { t.is(greet("Ann"), "Hi Ann"); t.is(count("a b"), 2); });`,
  };
  const edits = {
    "text.js": [
      ["Hi ", "Hello "],
      [".filter(Boolean)", ""],
    ],
    "test/text.js": [["Hi ", "Hello "]],
  };
  assert.equal(probe(files, edits).differences[0].line, 2);
});

test("reports a new hang, a lost export and a suggested input", () => {
  const files = {
    "package.json": '{ "name": "steps" }',
    "index.js": `exports.halvings = (n) => { let count = 0; while (n > 1) { n >>= 1; count++; } return count; };
      exports.version = () => 1;
      exports.opens = (word) => word.length > 0;`,
  };
  const edits = {
    "index.js": [
      ["n > 1", "n !== 1"],
      ["exports.version", "const version"],
      ["> 0", '> 0 && btoa(word) !== "c2VzYW1l"'],
    ],
  };
  const suggestions = [{ path: "index.js", function: "opens", arguments: ["sesame"] }];
  const { differences } = probe(files, edits, { suggestions });
  assert.equal(differences.find(({ kind }) => kind === "hang").after, "does not finish");
  assert.equal(differences.find(({ kind }) => kind === "surface").line, 2);
  assert.ok(differences.some(({ input }) => input === 'opens("sesame")'));
});

test("says what it could not probe, and shows no call that writes or that varies", () => {
  const files = {
    "route.js": 'require("not-installed");\nexports.status = () => 200;',
    "save.js":
      'exports.save = (text) => { require("fs").writeFileSync("saved", text); return 1; };',
    "token.js": 'exports.token = () => "a" + require("crypto").randomUUID();',
  };
  const edits = {
    "route.js": [["200", "204"]],
    "save.js": [["1", "2"]],
    "token.js": [['"a"', "'a'"]],
  };
  const { differences, notProbed } = probe(files, edits);
  assert.deepEqual(differences, []);
  assert.deepEqual(
    notProbed.map(({ path }) => path),
    ["route.js", "save.js"],
  );
  assert.match(notProbed[0].reason, /Cannot find module 'not-installed'/);
});

test("missing tools are a problem, not a clean result", () => {
  const { problem } = probe(postage, { "src/postage.js": [[">=", ">"]] }, { toolsDir: "/nowhere" });
  assert.match(problem, /could not start.*acorn/);
});

test("tests that load no changed file are not replayed", () => {
  const files = {
    "fee.js": "exports.fee = (total) => (total >= 50 ? 0 : 4);",
    "label.js": "exports.label = (number) => `No. ${number}`;",
    "test/fee.js": 'test("fee", () => require("../fee").fee(10));',
    "test/label.js": `const { label } = require("../label");
      test("all", () => { for (let n = 0; n < 500; n++) label(n); });`,
  };
  const { calls, probed } = probe(files, { "fee.js": [[">=", ">"]] });
  assert.ok(calls - probed[0].calls < 500, `${calls - probed[0].calls} calls missed the change`);
});
