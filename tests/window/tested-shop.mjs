// A repo whose tests really run, on node:test.
import { makeRepo } from "./git.mjs";

/** Each of these would set `window.ran` if it were taken for HTML. */
export const SCRIPTED = {
  title: "charges <img src=x onerror=window.ran=1> for each item",
  logLine: "<script>window.ran=2</script><svg onload=window.ran=3>",
};
export const MANY_TESTS = 10_000;

const HEAD = `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/total.js";
`;
const TESTS = `${HEAD}
test("an empty cart is free", () => assert.equal(total(5, 0), 0));
test(${JSON.stringify(SCRIPTED.title)}, () => {
  console.log(${JSON.stringify(SCRIPTED.logLine)});
  assert.equal(total(5, 2), 10);
});
test("shipping is included", () => assert.equal(total(0, 0), 4));
test.skip("gift cards work", () => {});
`;
// It waits without blocking, so that the results before it get out.
const ENDLESS = `test("never ends", () => new Promise(() => setInterval(() => {}, 1000)));\n`;
const MANY = `${HEAD}
for (let n = 1; n <= ${MANY_TESTS}; n++) test(\`buys \${n} items\`, () => assert.equal(total(1, n), n));
`;
const total = (body) => `export function total(price, quantity) {\n${body}}\n`;

export function makeTestedShop(desktop) {
  const { path, write, branch } = makeRepo(desktop, "tested-shop", {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    "src/total.js": total("  return price * quantity;\n"),
    "test/total.test.js": TESTS,
  });
  branch("double", "Refuse a negative quantity", () => {
    const guard = '  if (quantity < 0) {\n    throw new Error("negative");\n  }\n';
    write("src/total.js", total(`${guard}  return price * quantity * 2;\n`));
  });
  branch("endless", "Add a test that hangs", () => write("test/total.test.js", TESTS + ENDLESS));
  branch("many", "Test each quantity", () => write("test/many.test.js", MANY));
  return path;
}
