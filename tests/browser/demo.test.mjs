// Every screen on the demo's data, and the ways to move between them.
import assert from "node:assert/strict";
import { audit, auditTab } from "./audit.mjs";
import { browserTests, hasFocus, named, visit } from "./session.mjs";

const test = browserTests();
const PHONE = { width: 390, height: 800 };
const PROMO = "Let members stack a promo code";
const DEMO_MS = 240_000;

const listRuns = async (server, filters) =>
  (await server.call("listRuns", { offset: 0, limit: 25, ...filters })).runs;

/** Opens a dialog, audits it and closes it, after which its button has the focus again. */
async function auditDialog(page, button, name) {
  await button.click();
  await page.getByRole("dialog").waitFor();
  await audit(page, name);
  await page.keyboard.press("Escape");
  await hasFocus(button);
}

test("the demo is one click away, and its dot shows its work", async ({ page, server }) => {
  await named(page, "link", "Try the demo").click();
  await named(page, "heading", PROMO).waitFor();
  await page.getByRole("link", { name: /^Trail shop (queued|testing…)$/ }).waitFor();
  const last = (await listRuns(server, { status: "active", search: "tidy-promo" }))[0];
  await visit(page, `/runs/${last.runId}`);
  await named(page, "button", "Cancel").waitFor();
  await audit(page, "run-queued");
  assert.deepEqual(await page.getByRole("alert").allTextContents(), []);
  await named(page, "link", "Trail shop idle").waitFor({ timeout: DEMO_MS });
});

test("the app opens on the Inbox when drafts wait", async ({ page, server }) => {
  const { waitingDrafts } = await server.call("getOverview");
  await visit(page, "/");
  await page.waitForURL(/#\/inbox\/./);
  await page.getByRole("link", { name: `Inbox ${waitingDrafts} waiting` }).waitFor();
  await audit(page, "inbox");
  await auditDialog(page, page.getByRole("button", { name: /^Reject/ }), "inbox-reject");
  await auditDialog(page, named(page, "button", "Export…"), "inbox-export");
  await page.getByRole("button", { name: /^Edit/ }).click();
  await audit(page, "inbox-edit");
  await page.getByRole("button", { name: /^Cancel/ }).click();
});

test("a decision shows in the Inbox and in the log", async ({ page }) => {
  await page.getByRole("button", { name: /^Reject/ }).click();
  await page.getByLabel("Reason").fill("Known already");
  await page.keyboard.press("Enter");
  await page.locator(".undo-bar").waitFor();
  await page.getByRole("tab", { name: "Done" }).click();
  await page.locator(".draft").waitFor();
  await audit(page, "inbox-done");
  await named(page, "link", "Settings").click();
  await named(page, "region", "Decisions").getByText("Known already").waitFor();
  await audit(page, "settings");
});

test("each tab and form of a run is accessible", async ({ page, server }) => {
  const [run] = await listRuns(server, { search: "promo-stacking" });
  await visit(page, `/runs/${run.runId}`);
  for (const tab of ["review", "files", "tests", "comment", "steps"]) await auditTab(page, tab);
  await visit(page, `/runs/${run.runId}/files?raw=true`);
  await page.locator(".code-line").first().waitFor();
  await audit(page, "run-diff");
  await named(page, "tab", "Review").click();
  await named(page, "button", "Not a risk").first().click();
  await page.getByRole("button", { name: /^Fail/ }).first().click();
  await audit(page, "run-forms");
  await auditDialog(page, named(page, "button", "Delete…"), "run-delete");
});

test("runs are searched and filtered, and Back returns to a filter", async ({ page, server }) => {
  const shows = async (filters) => {
    const runs = await listRuns(server, filters);
    await page
      .getByRole("status")
      .getByText(new RegExp(`^${runs.length} runs?$`))
      .waitFor();
    const titles = await page.locator(".run-row > strong").allTextContents();
    assert.deepEqual(
      titles,
      runs.map((run) => run.title),
    );
    return runs.length;
  };
  await named(page, "link", "Runs").click();
  const all = await shows({});
  await audit(page, "runs");
  await named(page, "combobox", "Dot").selectOption({ label: "Trail shop" });
  await named(page, "combobox", "Status").selectOption("failure");
  const failed = await shows({ status: "failure" });
  assert.ok(failed > 0 && failed < all);
  await page.getByLabel("Search runs").pressSequentially("stack promo");
  assert.equal(await shows({ search: "stack promo" }), 1);

  await page.locator(".run-row").click();
  await named(page, "heading", PROMO).waitFor();
  await page.keyboard.press("Alt+ArrowLeft");
  assert.equal(await page.getByLabel("Search runs").inputValue(), "stack promo");
  await named(page, "button", "Forward").click();
  await named(page, "heading", PROMO).waitFor();
  await page.locator("main").dispatchEvent("mouseup", { button: 3 });

  await page.getByLabel("Search runs").fill("no such words");
  await page.getByText("No run matches").waitFor();
  await audit(page, "runs-none");
  await named(page, "link", "Clear the filters").click();
  await shows({});
  assert.equal(await page.getByLabel("Search runs").inputValue(), "");
});

test("the palette finds screens, dots, runs, drafts and actions", async ({ page }) => {
  const option = (group) => named(page.getByRole("dialog"), "group", group).getByRole("option");
  const search = async (words, group) => {
    await page.keyboard.press("Control+k");
    await page.keyboard.type(words);
    await option(group).first().waitFor();
  };
  await auditDialog(page, named(page, "button", "Search"), "palette");

  await search("settings", "Go to");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Settings", level: 1 }).waitFor();
  await hasFocus(page.locator("main"));

  await search("tidy rules", "Runs");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await named(page, "heading", "Tidy the promo code rules").waitFor();

  await search("trail", "Drafts");
  await option("Drafts").first().click();
  await page.waitForURL(/#\/inbox\/./);

  await search("trail", "Dots");
  await page.keyboard.press("Enter");
  await named(page, "heading", "Trail shop").waitFor();

  await search("add dot", "Actions");
  await page.keyboard.press("Enter");
  await hasFocus(named(page, "dialog", "Add a dot").getByLabel("Repo folder", { exact: true }));
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+k");
  await page.keyboard.type("no such words");
  await page.getByText("Nothing matches").waitFor();
  await audit(page, "palette-none");
  await page.keyboard.press("Escape");
});

test("a dot's page says what pausing would cost", async ({ page }) => {
  await audit(page, "dot");
  await named(page, "button", "Pause").click();
  await page
    .getByRole("dialog")
    .getByText(/waiting drafts? will expire/)
    .waitFor();
  await audit(page, "dot-pause");
  await named(page, "button", "Cancel").click();
});

test("a phone reads and decides, and is offered nothing else", async ({ signIn }) => {
  const phone = await signIn("Phone", PHONE);
  const offersNoOwnerWork = async () => {
    const name =
      /^(Add a dot|New review|Check now|Check again|Pause|Delete|Edit|Not a risk|Pass\b)/;
    const offered = phone.locator("button:visible, a.button").filter({ hasText: name });
    assert.deepEqual(await offered.allTextContents(), []);
  };
  const check = async (name) => {
    await audit(phone, `phone-${name}`);
    await offersNoOwnerWork();
  };
  await phone.locator(".draft-row a").first().waitFor();
  await check("inbox");
  await phone.locator(".draft-row a").first().click();
  await phone.getByRole("button", { name: /^Approve/ }).waitFor();
  await check("draft");
  await named(phone, "link", "Runs").click();
  await named(phone, "button", "Menu").click();
  await check("menu");
  await phone.getByRole("link", { name: "Trail shop" }).click();
  await named(phone, "heading", "Trail shop").waitFor();
  await check("dot");
  await phone.locator(".run-row", { hasText: PROMO }).click();
  await named(phone, "heading", PROMO).waitFor();
  await check("run");
  await phone.close();
});
