// What only the window has on the way to a first review, and back: the system's dialog, the mouse.
import assert from "node:assert/strict";
import { makeRepo } from "./git.mjs";
import { answerFolderDialog, windowTests } from "./session.mjs";

const test = windowTests((desktop) => {
  // With .git as its only folder, the system's dialog would complete the path to that.
  const { path, write, branch } = makeRepo(desktop, "shop", { "docs/shop.md": "# Shop\n" });
  branch("hours", "Add the opening hours", () => write("docs/shop.md", "# Shop\n\nOpen daily.\n"));
  return path;
});

test("a first launch reaches a review in three clicks", async (world) => {
  const { page, repo } = world;
  await page.see("h1", "Welcome to localdost");
  assert.deepEqual(await page.texts("main .button"), ["Choose a repo…", "Try the demo"]);
  await page.click("button", "Choose a repo");
  await answerFolderDialog(world, repo, ".repo-row .clone-fields input");
  await page.see(".repo-row", "2 branches");
  await page.click("dialog button", "Add dot");
  await page.see("h1", "Add the opening hours");
  await page.see(".change-summary", "1 file");
});

test("a mouse's side buttons go one step back and forward", async ({ page, desktop }) => {
  const click = (button) => desktop.exec("xdotool", ["mousemove", "600", "500", "click", button]);
  await page.click(".sidebar a", "Runs");
  await page.click(".sidebar a", "Settings");
  await page.see("h1", "Settings");
  click("8");
  await page.see("h1", "Runs");
  click("9");
  await page.see("h1", "Settings");
});
