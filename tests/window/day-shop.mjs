// A repo for a dot to watch, and the pushes that a day brings to it.
import { makeRepo } from "./git.mjs";
import { OWNER_MAP } from "./shop.mjs";

const ACCOUNT_AREA = `  - name: Account
    paths: [src/account/**]
    flows: [Open the order history]
`;

const module = (signature, ...lines) =>
  `export function ${signature} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;
const testOf = (path, name, title, call, result) => `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "../src/${path}";

test("${title}", () => assert.equal(${call}, ${result}));
`;

export const total = (sum) => ({
  "src/checkout/total.js": module("total(price, quantity)", `return ${sum};`),
});
export const search = (method) => ({
  "src/search/search.js": module(
    "search(query, names)",
    `return names.filter((name) => name.${method}(query));`,
  ),
});
export const tax = (sum) => ({ "src/checkout/tax.js": module("tax(price)", `return ${sum};`) });
const orders = (...guard) => ({
  "src/account/orders.js": module("orders(user)", ...guard, "return user.orders;"),
});

const TOTAL_TEST = testOf("checkout/total.js", "total", "charges for each item", "total(5, 2)", 10);

/** It breaks a test, and switches that test off. */
export const SKIPPED_TEST = {
  ...total("price * quantity + 1"),
  "test/total.test.js": TOTAL_TEST.replace('test("', 'test.skip("'),
};

/** It breaks both tests, and changes two files that no test reaches. */
export const BAD_PUSH = {
  ...total("price * quantity * 2"),
  ...search("startsWith"),
  ...tax("Math.round(price * 0.25)"),
  ...orders(),
};

export function makeDayShop(desktop) {
  return makeRepo(desktop, "day-shop", {
    "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
    ".localdost/review.yml": OWNER_MAP + ACCOUNT_AREA,
    ...total("price * quantity"),
    ...search("includes"),
    ...tax("price * 0.2"),
    ...orders('if (!user.isAuthenticated) throw new Error("Unauthorized");'),
    "test/total.test.js": TOTAL_TEST,
    "test/search.test.js": testOf(
      "search/search.js",
      "search",
      "finds a word inside a name",
      'search("tent", ["dome tent"]).length',
      1,
    ),
  });
}
