// Jira and Linear in Settings, in the dot dialog and in the Inbox. Each test goes on from the last.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { FakeJira, JIRA_EMAIL, JIRA_TOKEN, REQUIRED_FIELDS } from "../fakes/trackers/jira.mjs";
import { FakeLinear, LINEAR_KEY } from "../fakes/trackers/linear.mjs";
import { ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { until } from "../window/webdriver.mjs";
import { audit } from "./audit.mjs";
import { browserTests, hasFocus, named, visit } from "./session.mjs";

const [jira, linear] = await Promise.all([new FakeJira().start(), new FakeLinear().start()]);
jira.fields.push(...REQUIRED_FIELDS);
after(() => [jira, linear].forEach((fake) => fake.stop()));

const total = (line) => `export function total(price) {\n${line}  return price;\n}\n`;

const test = browserTests((world) => {
  // This machine may have no keyring.
  Object.assign(world.server.env, {
    JIRA_API_TOKEN: JIRA_TOKEN,
    LINEAR_API_KEY: LINEAR_KEY,
    LINEAR_API_URL: `${linear.url}/graphql`,
  });
  world.shop = makeRepo(world.server, "shop", { "src/total.js": total("") });
});

test("Settings connects Jira, and tests Linear", async ({ page }) => {
  await visit(page, "/settings");
  const part = named(page, "region", "Trackers");
  await named(part, "button", "Connect Jira").click();
  await part.getByLabel("Site").fill(jira.url);
  await part.getByLabel("Email").fill("nobody@example.test");
  await named(part, "button", "Test and connect").click();
  await part.getByText("does not accept the credentials").waitFor();
  await audit(page, "settings-connect-jira");

  await part.getByLabel("Email").fill(JIRA_EMAIL);
  await page.keyboard.press("Enter");
  await named(part, "listitem", "Jira Cloud").waitFor();
  await named(named(part, "listitem", "Linear"), "button", "Test connection").click();
  await part.getByText("as Test Account").waitFor();
  await audit(page, "settings-trackers");
});

test("the dot dialog offers what each service has", async ({ page, server, shop }) => {
  const model = join(server.home, "reviewer.mjs");
  copyFileSync(join(ROOT, "tests/fakes/reviewer.mjs"), model);
  const settings = {
    repos: [{ path: shop.path }],
    tests: { scope: "none" },
    review: { model: `command:${model}` },
  };
  const { dotId } = await server.call("addDot", { settings });
  await visit(page, `/dots/${dotId}`);
  await named(page.getByRole("main"), "button", "Settings").click();
  const dialog = page.getByRole("dialog");
  await named(dialog, "tab", "Tracker").click();
  const pick = (name, label) => named(dialog, "combobox", name).selectOption({ label });

  await named(dialog, "radio", "Linear").check();
  await pick("Team", "Team shop (SHOP)");
  await pick("Project", "Checkout");
  await audit(page, "dot-dialog-linear");

  await named(dialog, "radio", "Jira").check();
  await named(dialog, "button", "Save").click();
  await hasFocus(named(dialog, "combobox", "Project"));
  await pick("Project", "Shop (SHOP)");
  await pick("Found in", "Staging");
  await named(dialog, "button", "Test connection").click();
  await dialog.getByText("need a value for Impact").waitFor();
  await dialog.getByLabel("Impact").fill("Buyers");
  await named(dialog, "button", "Test connection").click();
  await dialog.getByText("Nothing is missing").waitFor();
  await audit(page, "dot-dialog-jira");
  await named(dialog, "button", "Save").click();
  await page.getByText("Jira project SHOP", { exact: true }).waitFor();
  const { tracker } = await server.call("getDot", { dotId });
  assert.deepEqual(tracker.fields, { customfield_7: "Staging", customfield_8: "Buyers" });
});

test("the Inbox says where a draft goes, why it waits and what it became", async ({
  page,
  server,
  shop,
}) => {
  shop.push("topic", "Change the total", {
    "src/total.js": total("  price -= 1; // bug: The total is short\n"),
  });
  const draft = await until(
    "a draft",
    async () => (await server.call("listDrafts", { offset: 0, limit: 1 })).drafts[0],
  );
  await visit(page, `/inbox/${draft.id}`);
  await page.getByText("Approving files this defect in the Jira project SHOP.").waitFor();

  jira.stop();
  await server.call("decideDrafts", { draftIds: [draft.id], decision: "approve", now: true });
  await visit(page, `/dots/${draft.dotId}`);
  await page.getByText("Jira cannot be reached").waitFor();
  await audit(page, "dot-waits");
  await visit(page, `/inbox/${draft.id}`);
  await page.locator(".standing").getByText("The next try is at").waitFor();
  await audit(page, "inbox-waits");
  await page.getByRole("button", { name: /^Try now/ }).click();

  await jira.start();
  await until("the issue", () => jira.issues[0]);
  await visit(page, `/inbox/${draft.id}`);
  const link = named(page.locator(".standing"), "link", "SHOP-1");
  assert.equal(await link.getAttribute("href"), `${jira.url}/browse/SHOP-1`);
  await audit(page, "inbox-filed");
  assert.deepEqual([jira.issues.length, jira.violations, linear.violations], [1, [], []]);
});
