// The Evals page. Each test goes on from the last.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const pages = (first, last) =>
  `export const start = (page) => ${first};\n${"// A gap.\n".repeat(9)}export const size = ${last};\n`;

const test = browserTests(({ server }) => {
  const blog = makeRepo(server, "blog", { "src/pages.js": pages("(page - 1) * 20", 20) });
  blog.branch("paging", "Simplify paging", () =>
    blog.write("src/pages.js", pages("page * 20", 25)),
  );
  server.exec(COMMAND, ["review", blog.path, "--head", "paging", "--tests", "none"]);
});

test("a missed bug becomes a must-find fixture on the hunk that is chosen", async ({
  page,
  server,
}) => {
  await visit(page, "/evals");
  await page.getByText("No eval has run yet").waitFor();
  await named(page, "button", "Add a missed bug").click();
  await page.getByLabel("What goes wrong").fill("The first page is <b>skipped</b>");
  await page.keyboard.press("Escape");
  await page.reload();
  await audit(page, "evals-missed-bug");
  await named(page, "button", "Add candidate").click();
  const card = named(page, "article", "The first page is <b>skipped</b>");
  await card.getByRole("checkbox").last().uncheck();
  assert.equal(await card.getByLabel("Words that name it").inputValue(), "first, skipped");
  await card.getByLabel("Its lines").fill("7");
  await card.getByText("Give the numbers of added lines").waitFor();
  await card.getByLabel("Its lines").fill("1");
  await card.getByLabel("Words that name it").fill("skip, first page");
  await audit(page, "evals-candidate");
  await named(card, "button", "Make a must-find fixture").click();
  await page.getByText("The next eval runs it.").waitFor();
  const { mustFind } = (await server.call("getEvals")).fixtures.at(-1);
  assert.deepEqual(mustFind[0].at, [{ path: "src/pages.js", side: "new", lines: [1, 1] }]);
  assert.deepEqual(mustFind[0].namedBy, ["skip", "first page"]);
});

test("an eval shows its progress, its figures and each fixture", async ({ page }) => {
  await named(page, "button", "Run evals…").click();
  await audit(page, "evals-run");
  await named(page, "button", "Start").click();
  await page.getByRole("progressbar").waitFor();
  await page.locator(".eval-chart").waitFor({ timeout: 300_000 });
  await page.locator(".fixture-row", { hasText: "own/" }).getByText("1 missed").waitFor();
  await audit(page, "evals");
  await page.locator(".fixture-row", { hasText: "admin-export-unguarded" }).click();
  await named(page, "region", "Expected").getByText("lost its staff check").waitFor();
  await page
    .locator(".code-line[aria-current]", { hasText: "/customers/export" })
    .first()
    .waitFor();
  await audit(page, "evals-fixture");
  await page.goBack();
});

test("a mock's result has no figures, and two results compare", async ({ page, server }) => {
  server.exec(COMMAND, ["eval", "--only", "own", "--backend", "mock"]);
  await page.getByText("Mock answers.", { exact: true }).waitFor();
  assert.equal(await page.locator(".eval-table, .eval-chart").count(), 0);

  server.exec(COMMAND, ["eval", "--only", "own,selector-renamed"]);
  await page.getByText("on 2 fixtures").waitFor();
  assert.equal(await page.locator(".eval-chart .recall circle").count(), 1);
  await page.getByLabel("Compare with").selectOption({ index: 2 });
  await page.getByText("The two results are of different fixtures.").waitFor();
  await page
    .getByRole("row", { name: /^Recall/ })
    .getByText("0.50 (1 of 2)")
    .waitFor();
  await audit(page, "evals-compared");
});

test("a cancelled eval leaves no result", async ({ page, server }) => {
  const before = await server.call("getEvalStatus");
  await server.call("startEval", { runs: 25 });
  await assert.rejects(server.call("startEval"), /running already/);
  await page.locator(".eval-progress button").click();
  await page.getByRole("progressbar").waitFor({ state: "hidden" });
  assert.deepEqual(await server.call("getEvalStatus"), before);
});

test("fixtures are exported, and a malformed one is named and deleted", async ({
  page,
  server,
}) => {
  await named(page, "button", "Export your fixtures…").click();
  await page.getByLabel("Folder").fill(join(server.home, "team"));
  await named(page, "button", "Export").click();
  await page.getByText("Wrote 1 fixture").waitFor();
  assert.match(readdirSync(join(server.home, "team")).join(), /^the-first-page-.*\.yml$/);

  writeFileSync(join(server.env.LOCALDOST_DATA_DIR, "eval-fixtures/bad.yml"), "title: A\ndif: B\n");
  await page.reload();
  await page.getByText(/bad\.yml is malformed\. Line 2/).waitFor();
  await named(page.locator(".notice"), "button", "Delete…").click();
  await named(page.getByRole("dialog"), "button", "Delete").click();
  await page.getByText(/bad\.yml is malformed/).waitFor({ state: "hidden" });
  assert.equal(readdirSync(join(server.env.LOCALDOST_DATA_DIR, "eval-fixtures")).length, 1);
});

test("a model that fails meets no target, and is no better", async ({ page, server }) => {
  const failing = ["eval", "--only", "own,selector-renamed", "--backend", "command:false"];
  assert.throws(() => server.exec(COMMAND, failing), { status: 3 });
  await visit(page, "/evals");
  await page.getByText("Nothing was measured").waitFor();
  assert.equal(await page.locator(".badge", { hasText: /^Met$/ }).count(), 0);
  await page.getByLabel("Compare with").selectOption({ index: 1 });
  await page.getByText("This result is no measurement").waitFor();
  assert.equal(await page.locator(".badge", { hasText: /^(Better|Worse)$/ }).count(), 0);
  await server.call("deleteEval", {
    resultId: (await server.call("getEvalStatus")).newestResultId,
  });
});

test("a phone reads the page and can change nothing", async ({ signIn }) => {
  const phone = await signIn("Phone", { width: 390, height: 800 });
  await visit(phone, "/evals");
  await phone.locator(".eval-chart").waitFor();
  assert.equal(await phone.locator("main button").count(), 0);
  await audit(phone, "evals-phone");
});
