// The Audits page. Each test goes on from the last.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND, ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const TITLE = "It takes the <b>discount</b> off twice";
const total = `export function total(price, discount) {
  return price - discount * 2; // bug: ${TITLE} => return price - discount;
}
`;
const TEST = `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/total.js";
test("keeps the price", () => assert.equal(total(5, 0), 5));
`;
let shop, program;

const test = browserTests(({ server }) => {
  shop = makeRepo(server, "shop", {
    "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
    "src/total.js": total,
    "src/cart.js": 'import { total } from "./total.js";\nexport const cart = total;\n',
    "test/total.test.js": TEST,
  });
  program = join(server.home, "auditor.mjs");
  copyFileSync(join(ROOT, "tests/fakes/auditor.mjs"), program);
});

const tab = (page, name) => page.getByRole("tab", { name }).click();

test("an audit shows its estimate and its lanes, and can be cancelled and resumed", async ({
  page,
}) => {
  await visit(page, "/audits");
  await page.getByText("No audits yet").waitFor();
  await named(page, "link", "New audit").click();
  await page.getByLabel("Repo folder").fill(shop.path);
  await page.getByLabel("Scope").fill("nowhere");
  await page.getByRole("alert").getByText("nowhere has no code").waitFor();
  await page.getByLabel("Scope").fill("");
  await page.getByLabel("Model back end").selectOption("command");
  await page.locator(".model-picker input").first().fill(program);
  await page.getByText("4 reviewers").waitFor();
  await audit(page, "audits-new");

  writeFileSync(`${program}.hold`, "");
  await named(page, "button", "Start the audit").click();
  await page.getByRole("progressbar").first().waitFor();
  await audit(page, "audits-lanes");
  await named(page, "button", "Cancel").click();
  await page.getByText("It was cancelled.").waitFor();
  rmSync(`${program}.hold`);
  await named(page, "button", "Resume").click();
  await page.getByText("A patch that you have yet to apply fixes 1 finding.").waitFor();
});

test("a fix shows as a diff, and becomes a branch", async ({ page, server }) => {
  await tab(page, "Fixes");
  await page.locator(".code-line.added", { hasText: "return price - discount;" }).waitFor();
  await audit(page, "audits-fixes");
  await named(page, "button", "Put it on a new branch").click();
  await page.getByText("The fixes are on the branch localdost/audit-").waitFor();
  assert.match(server.exec("git", ["branch"], shop.path), /localdost\/audit-/);
});

test("a question waits in the Inbox, and a finding can be marked and exported", async ({
  page,
  server,
}) => {
  const review = { model: `command:${program}` };
  await server.call("startAudit", { repo: shop.path, noFix: true, review });
  await visit(page, "/inbox");
  await named(page, "region", "Question").waitFor();
  await audit(page, "audits-question");
  await named(page, "button", "Start").click();
  await page.getByText("Answer: start.").first().waitFor();
  await named(page, "link", "Open the audit →").click();

  await named(page, "heading", TITLE).waitFor();
  await page.locator(".code-line[aria-current]", { hasText: "discount * 2" }).waitFor();
  await audit(page, "audits-findings");
  await named(page, "button", "Not a risk").click();
  await page.getByLabel("Why not?").fill("Finance asked for it");
  await page.reload();
  await named(page, "button", "Mark it").click();
  await page.getByText("No finding matches.").waitFor();
  await page.getByText("Nothing critical or high is open. Open: no findings.").waitFor();
  await page.getByLabel("Standing").selectOption("closed");
  await page.locator(".finding-row").getByText("Not a risk").waitFor();

  await named(page, "button", "Export…").click();
  const saved = page.waitForEvent("download");
  await named(page, "button", "Save").click();
  assert.match(readFileSync(await (await saved).path(), "utf8"), /Finance asked for it/);
  await tab(page, "Report");
  await page.locator(".markdown").getByText(TITLE).first().waitFor();
  await audit(page, "audits-report");
});

test("with no model there are hotspots and the wiring, which the phone only reads", async ({
  page,
  server,
  signIn,
}) => {
  const { runId } = JSON.parse(
    server.exec(COMMAND, ["audit", "deep-dive", shop.path, "--format=json"]),
  );
  await visit(page, `/audits/${runId}`);
  await page.getByText("No reviewer ran").waitFor();
  assert.deepEqual(await page.locator(".treemap div").allTextContents(), ["total.js", "cart.js"]);
  await audit(page, "audits-hotspots");
  await tab(page, "Wiring");
  assert.equal(await page.locator(".wiring path").count(), 2);
  await audit(page, "audits-wiring");
  await visit(page, "/audits");
  await audit(page, "audits");

  const phone = await signIn("Phone", { width: 390, height: 800 });
  await visit(phone, "/audits");
  await phone.locator(".audit-row").nth(1).click();
  await phone.getByLabel("Standing").selectOption("all");
  await named(phone, "heading", TITLE).waitFor();
  await audit(phone, "audits-phone");
  assert.equal(await phone.getByRole("button", { name: /Delete|Draft|mark back/ }).count(), 0);
});

test("a board whose model failed names its branches, and resumes with another", async ({
  page,
  server,
}) => {
  shop.push("coupons", "Add coupons", { "src/coupon.js": "export const off = 5;\n" });
  const review = { model: "command:false" };
  const order = { protocol: "board", repo: shop.path, head: "coupons", yes: true, review };
  const { runId } = await server.call("startAudit", order);
  await visit(page, `/audits/${runId}`);
  await page.getByText("The audit is incomplete. No reviewer finished.").waitFor();
  await page.getByText("coupons into main").waitFor();

  await named(page, "button", "Change the model…").click();
  await page.getByLabel("Program").fill(program);
  await audit(page, "audits-resume");
  await named(page.getByRole("dialog"), "button", "Resume").click();
  await page.getByText("Nothing critical or high is open.").waitFor();
  await tab(page, "Lanes");
  await page.getByText("Read 1 file").click();
  await page.getByText("src/coupon.js").waitFor();
});
