// A machine with no sandbox, and the states that the demo does not have. Each test goes on from
// the last.
import assert from "node:assert/strict";
import { mkdirSync, rmdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const total = (factor) => `export const total = (price) => price * ${factor};\n`;
const expecting = (amount) => `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/total.js";
test("prices the cart", () => assert.strictEqual(total(10), ${amount}));\n`;

const test = browserTests((world) => {
  const { server } = world;
  const bin = join(server.home, "bin");
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  symlinkSync(server.exec("sh", ["-c", "command -v git"]).trim(), join(bin, "git"));
  server.env.PATH = bin;
  world.shop = makeRepo(server, "shop", {
    "package.json": `{ "type": "module", "scripts": { "test": "node --test" } }`,
    "src/total.js": total(1),
    "test/total.test.js": expecting(10),
  });
  world.shop.branch("double", "Double the price", () => {
    world.shop.write("src/total.js", total(2));
    world.shop.write("test/total.test.js", expecting(20));
  });
});

async function until(find) {
  for (let tries = 0; tries < 600; tries++) {
    const found = await find();
    if (found) return found;
    await setTimeout(200);
  }
  throw new Error("It never happened.");
}

const draftOf = (server, kind, state) =>
  until(async () => {
    const query = { offset: 0, limit: 1, kind, states: [state] };
    return (await server.call("listDrafts", query)).drafts[0];
  });

const testedRun = (server, runId) =>
  until(async () => {
    const page = await server.call("getRun", { runId });
    return page?.run.testsState === "done" && page.run;
  });

test("a review asks before it runs code", async ({ page, server, shop }) => {
  const { runId } = await server.call("review", { repo: shop.path, base: "main", head: "double" });
  await visit(page, `/runs/${runId}`);
  await named(page, "button", "Review without tests").waitFor();
  await audit(page, "run-asking");
  await named(page, "button", "Review without tests").click();
  const run = await testedRun(server, runId);
  assert.deepEqual(run.tests, []);
});

test("a dot's tests wait for consent, and a failed send shows", async ({ page, server, shop }) => {
  const tracker = { kind: "folder", path: join(server.home, "missing") };
  const settings = { repos: [{ path: shop.path }], tracker, rules: { postReport: "ask" } };
  mkdirSync(tracker.path);
  await server.call("addDot", { settings });
  rmdirSync(tracker.path);
  const report = await draftOf(server, "post_report", "waiting");
  await server.call("decideDrafts", { draftIds: [report.id], decision: "approve", now: true });
  await visit(page, `/inbox/${(await draftOf(server, "post_report", "failed")).id}`);
  await page.getByText("could not be saved").first().waitFor();
  await audit(page, "inbox-failed");

  await visit(page, `/inbox/${(await draftOf(server, "run_untrusted", "waiting")).id}`);
  await page.getByText("Approve only if you trust its author").waitFor();
  await audit(page, "inbox-untrusted");
  await page.getByRole("button", { name: /^(Approve|Run|Allow)/ }).click();
  const { runId } = await draftOf(server, "run_untrusted", "sent");
  const run = await testedRun(server, runId);
  assert.deepEqual([run.sandbox, run.tests[0].outcome], ["no sandbox", "passed"]);

  await visit(page, `/runs/${runId}`);
  await named(page, "button", "This is a bug").waitFor();
  await audit(page, "run-behavior-change");
});

test("consent does not carry over to the next push", async ({ page, server, shop }) => {
  const git = (...args) => server.exec("git", args, shop.path);
  git("switch", "double");
  shop.write("src/total.js", total(3));
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-am", "Triple it");
  const { runId } = await draftOf(server, "run_untrusted", "waiting");
  assert.deepEqual((await server.call("getRun", { runId })).run.tests, []);

  await visit(page, `/runs/${runId}`);
  await page
    .getByText(/since push 1/i)
    .first()
    .waitFor();
  await audit(page, "run-second-push");
});
