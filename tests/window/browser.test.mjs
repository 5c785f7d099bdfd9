// What a real Playwright run leaves: the Artifacts tab and the Browser view.
import assert from "node:assert/strict";
import { windowTests } from "./session.mjs";
import { makeWebShop, registrySettings } from "./web-shop.mjs";
import { until } from "./webdriver.mjs";

const test = windowTests(makeWebShop);
const TITLE = "the total takes the discount off once";

let run;
async function openTab({ desktop, repo, page }, tab) {
  Object.assign(desktop.env, registrySettings());
  run ??= desktop.review(repo, "main", "double", "all");
  assert.equal(run.testsNotRun, null);
  await page.visit(`/runs/${run.runId}`);
  await page.click("[role=tab]", tab);
}

test("Artifacts has each test's title, its screenshots and its trace", async (world) => {
  const { page, desktop } = world;
  await openTab(world, "Artifacts");
  await page.see("li:first-child > .card h3", TITLE);
  await page.see(".screenshot:has(img) .artifact-name", ".png");

  // This desktop has no file manager, so the page gives the path. It opens nothing.
  await page.click(".artifact.trace button", "Show in folder");
  await page.see(".artifact.trace [role=alert]", `runs/${run.runId}/`);
  assert.deepEqual(desktop.openedLinks(), []);
});

test("the Browser view has a failed test's base and head side by side", async (world) => {
  const { page } = world;
  await openTab(world, "Tests");
  await page.click("a", "Compare the screenshots");
  await page.see(".card[aria-current] h3", TITLE);
  assert.deepEqual(await page.texts(".compared .badge"), ["Passed", "Failed"]);

  const measure = () =>
    [...document.querySelectorAll(".compared .picture img")]
      .filter((image) => image.naturalWidth === 640)
      .map((image) => ({ source: image.src, ...image.getBoundingClientRect().toJSON() }));
  await until("both pictures", async () => (await page.run(measure)).length === 2);
  const [base, head] = await page.run(measure);
  assert.ok(base.top === head.top && base.right < head.left);
  assert.notEqual(base.source, head.source);
});
