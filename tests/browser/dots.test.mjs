// From a first launch to a deleted dot. Each test goes on from the last.
import assert from "node:assert/strict";
import { mkdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { makeRepo } from "../window/git.mjs";
import { audit } from "./audit.mjs";
import { browserTests, hasFocus, named, visit } from "./session.mjs";

const test = browserTests((world) => {
  const total = (sum) => `export const total = (cart) => ${sum};\n`;
  for (const name of ["shop", "billing"]) {
    const repo = makeRepo(world.server, name, { "src/total.js": total("cart.price") });
    const edit = () => repo.write("src/total.js", total("Math.round(cart.price * 0.9)"));
    repo.branch("discount", `Take a discount off in ${name}`, edit);
    world[name] = repo;
  }
});

const sidebarDot = (page, text) =>
  named(page, "navigation", "Dots").getByRole("link", { name: text });
const onlyDot = async (server) => (await server.call("listDots"))[0];

test("a first launch reaches a review in three clicks", async ({ page, shop }) => {
  await named(page, "heading", "Welcome to localdost").waitFor();
  await audit(page, "welcome");
  await named(page, "button", "Choose a repo…").click();
  // In the window, the second click is in the system's folder dialog.
  await hasFocus(page.getByLabel("Repo folder", { exact: true }));
  await page.keyboard.insertText(shop.path);
  await named(page, "button", "Add dot").click();
  await named(page, "heading", "Take a discount off in shop").waitFor();
  await page.locator(".change-summary", { hasText: "1 file" }).waitFor();
  await sidebarDot(page, "shop idle").waitFor();
});

test("the dialog shows an error at its stage, and loses no input", async (world) => {
  const { page, server, billing } = world;
  await sidebarDot(page, "shop").click();
  await named(page, "button", "Settings").click();
  const dialog = page.getByRole("dialog");
  const stage = (name) => dialog.getByRole("tab", { name }).click();
  const save = () => named(dialog, "button", "Save").click();

  await named(dialog, "button", "Add another repo").click();
  await page.keyboard.insertText(billing.path);
  await named(dialog, "group", "Repo 2").getByLabel("Base branch").selectOption("main");
  await dialog.getByLabel("Name").fill("Shop and billing");
  await audit(page, "dot-dialog-repos");
  await stage("Change reviewer");
  await dialog.getByLabel("Fail the check from").selectOption("high");
  await dialog.getByLabel("Lowest confidence").fill("80");
  await stage("Tests");
  await dialog.getByLabel("Timeout").fill("90");
  await audit(page, "dot-dialog-tests");
  await stage("Tracker");
  await dialog.getByLabel("A folder of Markdown files").check();
  await dialog.getByLabel("Folder for the files").fill("defects");
  await stage("Rules");
  await named(dialog, "radiogroup", "Post reports").getByText("Never").click();
  await audit(page, "dot-dialog-rules");

  await save();
  await hasFocus(dialog.getByLabel("Lowest confidence"));
  await dialog.getByText("Give a number from 0 to 1").waitFor();
  await audit(page, "dot-dialog-reviewer");
  await dialog.getByLabel("Lowest confidence").fill("0.8");

  // This one only the back end can tell.
  await save();
  await hasFocus(dialog.getByLabel("Folder for the files"));
  await dialog.getByText("not a whole path").waitFor();
  await audit(page, "dot-dialog-tracker");
  const folder = join(server.home, "defects");
  await dialog.getByLabel("Folder for the files").fill("~/defects");
  await save();
  await dialog.getByText(`${folder} does not exist`).waitFor();
  mkdirSync(folder);

  await page.keyboard.press("Escape");
  await hasFocus(named(dialog, "button", "Keep editing"));
  await page.keyboard.press("Enter");
  await save();
  await hasFocus(named(page, "button", "Settings"));

  const dot = await onlyDot(server);
  assert.equal(dot.name, "Shop and billing");
  assert.deepEqual(dot.repos[1], { path: billing.path, base: "main" });
  assert.deepEqual([dot.review.minConfidence, dot.review.blockOn], [0.8, "high"]);
  assert.deepEqual([dot.tests.timeoutSeconds, dot.rules.postReport], [90, "never"]);
  assert.deepEqual(dot.tracker, { kind: "folder", path: folder });
});

test("a folder that is no clone is refused at its field", async ({ page, server }) => {
  await named(page, "button", "Add a dot").click();
  await page.keyboard.insertText(join(server.home, "nowhere"));
  await named(page, "tab", "Rules").click();
  await named(page, "button", "Add dot").click();
  await hasFocus(page.locator("dialog [aria-invalid=true]"));
  assert.match(await named(page, "group", "Repo 1").innerText(), /nowhere/);
  await named(page, "button", "Cancel").click();
  await named(page, "button", "Discard").click();
  await hasFocus(named(page, "button", "Add a dot"));
});

test("a paused dot catches up when it resumes", async ({ page, shop }) => {
  await page.locator(".run-row", { hasText: "in billing" }).waitFor();
  await sidebarDot(page, "idle").waitFor();
  await named(page, "button", "Check now").click();
  await page.getByText("No branch has moved").waitFor();
  await named(page, "button", "Pause").click();
  await sidebarDot(page, "paused").waitFor();
  shop.branch("tax", "Add the tax", () => shop.write("src/tax.js", "export const tax = 0.2;\n"));
  await named(page, "button", "Resume").click();
  await page.locator(".run-row", { hasText: "Add the tax" }).waitFor();
});

test("a clone that has gone shows as a problem", async ({ page, billing }) => {
  renameSync(billing.path, `${billing.path}-moved`);
  await sidebarDot(page, "problem").waitFor();
  await page.getByRole("alert").getByText(billing.path).waitFor();
  await audit(page, "dot-problem");
});

test("a deleted dot leaves its runs", async ({ page, server }) => {
  const { id } = await onlyDot(server);
  await named(page, "button", "Delete…").click();
  await hasFocus(named(page, "button", "Cancel"));
  await audit(page, "dot-delete");
  await named(page, "button", "Delete dot").click();
  await page.getByRole("heading", { name: "Runs", level: 1 }).waitFor();
  await page.locator(".run-row", { hasText: "Add the tax" }).waitFor();
  assert.deepEqual(await server.call("listDots"), []);
  await visit(page, `/dots/${id}`);
  await page.getByText("There is no such dot").waitFor();
});

test("with no draft waiting, the app opens on Runs", async ({ page }) => {
  await visit(page, "/");
  await page.waitForURL(/#\/runs$/);
  await visit(page, "/inbox");
  await named(page, "heading", "Inbox").waitFor();
  await audit(page, "inbox-empty");
});

test("the form for one review takes a typed path", async ({ page, shop }) => {
  await visit(page, "/new");
  await page.getByLabel("Repo folder").fill(shop.path);
  await named(page, "button", "Start review").waitFor();
  assert.equal(await page.getByText("Choose folder").count(), 0);
  await audit(page, "new-review");
});

test("a wrong token leads to the sign-in form", async ({ server, signIn }) => {
  const visitor = await signIn("Phone");
  await visitor.goto(`${new URL(server.links.Phone).origin}/#token=wrong`);
  await visitor.getByText("This sign-in does not work").waitFor();
  await audit(visitor, "sign-in");
  await visitor.close();
});

test("the page says when the server has gone", async ({ page, server }) => {
  await server.stop();
  await page.getByRole("alert").getByText("localdost does not answer").first().waitFor();
  await audit(page, "server-gone");
});
