import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMAND } from "./desktop.mjs";
import { windowTests } from "./session.mjs";
import { until } from "./webdriver.mjs";

const test = windowTests();

test("the system's dialog saves what the terminal exports", async ({ page, desktop, repo }) => {
  const localdost = (...args) => desktop.exec(COMMAND, args);
  const xdotool = (...args) => desktop.exec("xdotool", args).trim();
  const { runId, checks } = desktop.review(repo, "main", "discount");
  const failed = localdost("run", "tested", runId, checks[0].id, "fail", "--format", "json");
  localdost("inbox", "approve", JSON.parse(failed).drafts[0].draftId);

  await page.visit("/inbox");
  await page.click("button", "Export");
  await page.click("button", "Save as CSV");
  xdotool("windowfocus", "--sync", ...(await desktop.findWindows("Save a file")));
  const saved = await until("the file", () => {
    xdotool("key", "Return");
    return readFileSync(join(desktop.home, "defects.csv"), "utf8");
  });
  assert.ok(saved.includes(checks[0].title), saved);
  assert.equal(saved, localdost("inbox", "export", "--format", "csv"));
});
