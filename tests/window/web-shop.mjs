// A repo with a page and a Playwright test. Its branch `double` shows a wrong total.
import { execFileSync } from "node:child_process";
import { makeRepo } from "./git.mjs";

const SETTINGS = `export default {
  testDir: "e2e",
  webServer: { command: "node server.js", url: "http://localhost:4173" },
  use: { baseURL: "http://localhost:4173", viewport: { width: 640, height: 360 } },
};
`;
const TESTS = `import { expect, test } from "@playwright/test";

test.describe("Cart", () => {
  test("the total takes the discount off once", async ({ page }) => {
    await page.goto("/");
    expect(await page.textContent("#total")).toBe("$81");
  });
  test("the page has a Pay button", async ({ page }) => {
    await page.goto("/");
    await expect(page.getByRole("button")).toHaveText("Pay");
  });
});
`;
const server = (total) => `import { createServer } from "node:http";

const total = ${total};
createServer((_, response) => {
  response.setHeader("content-type", "text/html");
  response.end(\`<body style="font: 22px sans-serif; margin: 40px"><h1>Your cart</h1>
    <p>Trail boots: $90<p>Total: <b id="total">$\${total}</b><p><button>Pay</button>\`);
}).listen(4173);
`;

export function makeWebShop(desktop) {
  const manifest = { type: "module", devDependencies: { "@playwright/test": "1.56.1" } };
  const { path, write, branch } = makeRepo(desktop, "web-shop", {
    "package.json": JSON.stringify(manifest),
    "playwright.config.js": SETTINGS,
    "server.js": server("90 - 9"),
    "e2e/cart.spec.js": TESTS,
  });
  branch("double", "Stack the discounts", () => write("server.js", server("90 - 9 - 9")));
  return path;
}

/** What it takes to reach this machine's npm registry from the desktop's empty home. */
export function registrySettings() {
  const network = /^(\w+_proxy|SSL_CERT_\w+|NODE_EXTRA_CA_CERTS)$/i;
  const registry = execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim();
  const variables = Object.entries(process.env).filter(([name]) => network.test(name));
  return { ...Object.fromEntries(variables), npm_config_registry: registry };
}
