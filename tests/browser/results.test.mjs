// A card's results across pushes, and its draft in the Inbox. Each test goes on from the last.
import assert from "node:assert/strict";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, named, visit } from "./session.mjs";

const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const NOTE = "One letter finds nothing.";

function search(guard = "") {
  const body = `${guard}  return orders.filter((order) => order.includes(query));\n`;
  return { "src/orders/search.js": `export function searchOrders(orders, query) {\n${body}}\n` };
}
const needing = (least) => search(`  if (query.length < ${least}) return [];\n`);

const test = browserTests((world) => {
  world.shop = makeRepo(world.server, "shop", search());
  world.shop.push("topic", "Ignore short queries", needing(2));
  world.tickets = join(world.server.home, "tickets");
  mkdirSync(world.tickets);
});

const card = (page) => page.locator("[aria-label='Please try by hand'] article");
const draftIs = (page, words) => card(page).locator(".draft-link", { hasText: words }).waitFor();
const resultSays = (page, words) => page.locator(".result-line", { hasText: words }).waitFor();

test("the result line follows a Fail", async (world) => {
  const { page, server, shop, tickets } = world;
  const settings = {
    repos: [{ path: shop.path }],
    tests: { scope: "none" },
    tracker: { kind: "folder", path: tickets },
    rules: { postReport: "never" },
  };
  world.dotId = (await server.call("addDot", { settings })).dotId;
  await visit(page, "/runs");
  await page.locator(".run-row").click();
  await card(page).getByRole("button", { name: "Fail" }).click();
  await card(page).locator("textarea").fill(NOTE);
  const screenshot = { name: "seen.png", mimeType: "image/png", buffer: PIXEL };
  await card(page).locator("input[type=file]").setInputFiles(screenshot);
  await card(page).locator(".pasted img").waitFor();
  await card(page).getByRole("button", { name: "Draft a defect" }).click();
  await resultSays(page, "1 bug found by a tester.");
});

test("an edited line asks again on the same card, which keeps all it had", async (world) => {
  const { page, shop } = world;
  shop.push("topic", "Ignore more", needing(3));
  await visit(page, "/runs");
  const rows = page.locator(".run-row");
  await rows.nth(1).waitFor();
  await rows.first().click();
  await card(page).locator(".badge", { hasText: "Try again" }).waitFor();
  await card(page).locator(".pasted img").waitFor();
  await draftIs(page, "waits");

  await card(page).getByRole("button", { name: "Fail" }).click();
  assert.equal(await card(page).locator("textarea").inputValue(), NOTE);
  await card(page).getByRole("button", { name: "Save" }).click();
  await card(page).locator(".badge", { hasText: "Failed" }).waitFor();
  const { drafts } = await world.server.call("listDrafts", { offset: 0, limit: 9 });
  assert.deepEqual(
    drafts.map(({ defect }) => [defect.actual, defect.screenshot !== null]),
    [[NOTE, true]],
  );
});

test("Undo after a stray P brings the failure back, with its draft", async ({ page }) => {
  await card(page).press("p");
  await draftIs(page, "expired");
  await resultSays(page, "1 thing passed by hand.");
  await card(page).getByText("2 earlier results").click();
  await audit(page, "earlier-results");
  await named(card(page), "button", "Undo").click();
  await card(page).locator(".mark-note", { hasText: NOTE }).waitFor();
  await draftIs(page, "waits");
});

test("a retry that fails shows only the failure", async ({ page, server, tickets }) => {
  rmSync(tickets, { recursive: true });
  const [{ id, runId }] = (await server.call("listDrafts", { offset: 0, limit: 1 })).drafts;
  await server.call("decideDrafts", { draftIds: [id], decision: "approve", now: true });
  await visit(page, `/inbox/${id}`);
  await server.call("deleteRun", { runId });
  await page.getByText("Its run was deleted.").waitFor();
  await page.getByRole("button", { name: "Send again" }).click();
  await page.locator(".outcome", { hasText: "could not be saved" }).waitFor();
  assert.equal(await page.locator(".undo-bar").count(), 0);
});

test("pausing the dot says that the approval stays", async ({ page, dotId }) => {
  await visit(page, `/dots/${dotId}`);
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByText("1 approved draft will stay under Not sent").waitFor();
});
