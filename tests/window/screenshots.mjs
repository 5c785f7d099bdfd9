// Takes the pictures in docs/images from the real window:
//   cargo build && node tests/window/screenshots.mjs
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Desktop, ROOT } from "./desktop.mjs";
import { until } from "./webdriver.mjs";

const desktop = new Desktop();
// The tests turn probes off, and a user has them.
desktop.env.LOCALDOST_MAX_BUDGET = "";
try {
  await desktop.start(2);
  const page = await desktop.openWindow("--demo");
  const save = async (name) =>
    writeFileSync(join(ROOT, `docs/images/${name}.png`), await page.screenshot());
  await page.see(".excerpt");
  const isIdle = async () => (await page.texts(".dot-state")).includes("idle");
  await until("the demo's reviews to end", isIdle, 180_000);
  const setTheme = (theme) =>
    page.run((name) => void (document.documentElement.dataset.theme = name), theme);
  await page.resize(1360, 1070);
  await until("the window to grow", () => page.run(() => innerHeight === 1070));
  for (const [theme, file] of Object.entries({ light: "run-page", dark: "run-page-dark" })) {
    await setTheme(theme);
    await save(file);
  }
  await setTheme("light");
  await page.click("[role=tab]", "Tests");
  await page.see(".test-counts");
  await save("tests-tab");
  await page.click(".sidebar a", "Inbox");
  await page.click(".draft-row a", "promo-stacking");
  await page.see(".draft .markdown", "promo-stacking");
  await setTheme("dark");
  await save("inbox");

  const [dot] = (await page.call("getOverview", {})).dots;
  const review = { model: "mock" };
  const order = { protocol: "tribunal", repo: dot.repos[0].path, review, estimateSeen: true };
  await page.visit(`/audits/${(await page.call("startAudit", order)).runId}`);
  await page.see(".audit .notice", "Kept after triage");
  await setTheme("light");
  await save("audit");
} finally {
  await desktop.stop();
}
