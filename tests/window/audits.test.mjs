import assert from "node:assert/strict";
import { windowTests } from "./session.mjs";
import { KEY } from "./webdriver.mjs";

const test = windowTests();

test("an audit goes from its start to a filed finding", async ({ page, repo }) => {
  await page.run(() => localStorage.setItem("model.audit", JSON.stringify({ model: "mock" })));
  await page.click(".sidebar a", "Audits");
  await page.click("main a", "New audit");
  await page.click(".protocols label", "Judge the codebase");
  await page.type("#folder", repo + KEY.enter);
  await page.see("[aria-label=Estimate]", "of the 11 lenses");
  await page.click("button:enabled", "Start the audit");

  await page.see(".audit .notice", "Mock model: nothing here is a real finding.");
  await page.see(".finding-pane .code-line[aria-current]");
  await page.click("[aria-label='Select appsec-001']");
  await page.click("button", "Draft 1 in the Inbox");
  await page.click("[role=status] a", "Open the draft");
  await page.see(".draft .markdown", "The mock model wrote this.");
  await page.click(".action-bar button", "Approve and file");

  await page.click(".sidebar a", "Audits");
  await page.click(".audit-row", "Tribunal");
  await page.see(".finding-row .badge", "Filed");
  const { text, count } = await page.call("exportDefects", { format: "markdown" });
  assert.deepEqual([count, text.includes("finding: appsec-001")], [1, true]);
});
