// A dot on the fake GitHub: the jobs of its PR's CI, an imported result and GitHub's own preview.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { COMMAND, ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const repo = "acme/shop";
const total = (sum) => `export const total = (price) => ${sum};\n`;
const TEST = `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/total.js";
test("prices the cart", () => assert.strictEqual(total(10), 20));\n`;
const JOBS = [
  { name: "unit", conclusion: "failure", log: "ok 1 - prices the cart\nnot ok 2 - ships abroad" },
  { name: "lint", conclusion: "success", log: "✖ 31 problems (0 errors, 31 warnings)" },
  { name: "e2e" },
];

let fake;
after(() => fake?.stdin.end());

const test = browserTests(async (world) => {
  const { server } = world;
  const script = join(ROOT, "tests/fakes/github/server.mjs");
  fake = spawn(process.execPath, [script, server.home], { stdio: ["pipe", "pipe", "inherit"] });
  const [url] = await once(createInterface(fake.stdout), "line");
  const control = async (name, input) =>
    (await fetch(`${url}/_fake/${name}`, { method: "POST", body: JSON.stringify(input) })).json();
  Object.assign(server.env, { GITHUB_SERVER_URL: url, GITHUB_TOKEN: "tester-token" });

  const shop = makeRepo(server, "shop", {
    "package.json": `{ "type": "module", "scripts": { "test": "node --test" } }`,
    "src/total.js": total("price * 2"),
    "test/total.test.js": TEST,
  });
  shop.branch("sum", "Add in place of doubling", () =>
    shop.write("src/total.js", total("price + price")),
  );
  const bare = await control("addRepo", { name: repo });
  server.exec("git", ["push", bare, "main", "sum:refs/pull/1/head"], shop.path);
  const { head } = await control("pull", { repo, number: 1 });
  await control("workflowRun", { repo, head_sha: head.sha, path: "test.yml", jobs: JOBS });

  const localdost = (...args) => server.exec(COMMAND, [...args, "--format", "json"]);
  const flags = ["--tests", "none", "--post-report", "allow"];
  world.runId = JSON.parse(localdost("dot", "add", `${url}/${repo}`, ...flags)).runs[0].runId;
  writeFileSync(join(server.home, "result.json"), localdost("review", "shop", "--head", "sum"));
  world.importedId = JSON.parse(localdost("run", "import", "result.json")).runId;
});

test("the Tests tab lists the jobs, and says where results came from", async (world) => {
  const { page, importedId } = world;
  await visit(page, `/runs/${importedId}/tests`);
  const jobs = named(page, "region", "Tests in CI");
  await named(jobs, "article", "unit").getByText("1 passed, 1 failed").waitFor();
  await named(jobs, "article", "e2e").getByText("Still running").waitFor();
  await named(page, "region", "Where the tests ran").getByText("result.json").waitFor();
  await audit(page, "run-ci");
});

test("our preview shows until GitHub's arrives", async ({ page, runId }) => {
  const asked = new Promise((resolve) => void page.route("**/getPreview", resolve, { times: 1 }));
  await visit(page, `/runs/${runId}/comment`);
  const preview = page.locator(".markdown");
  await preview.locator("strong").getByText("localdost: nothing blocks").waitFor();
  await (await asked).continue();
  await preview.getByText(`GitHub: gfm, ${repo}`).waitFor();
  assert.equal(await preview.locator("script, [onclick]").count(), 0);
});
