// Takes the pictures in docs/images from the real window:
//   cargo build && node tests/window/screenshots.mjs
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Desktop, ROOT } from "./desktop.mjs";
import { until } from "./webdriver.mjs";

const desktop = new Desktop();
try {
  await desktop.start(2);
  const page = await desktop.openWindow("--demo");
  const save = async (name) =>
    writeFileSync(join(ROOT, `docs/images/${name}.png`), await page.screenshot());
  await page.see(".excerpt");
  await page.see(".recent [aria-current]");
  const allEnded = () =>
    document.querySelectorAll(".recent [aria-label^=Waiting], .spinner").length === 0;
  await until("the demo's runs", () => page.run(allEnded));
  await page.resize(1360, 1070);
  await until("the window to grow", () => page.run(() => innerHeight === 1070));
  for (const [theme, file] of Object.entries({ Light: "run-page", Dark: "run-page-dark" })) {
    await page.click("label", theme);
    await save(file);
  }
  await page.click("label", "Light");
  await page.click("[role=tab]", "Tests");
  await page.see(".test-counts");
  await save("tests-tab");
} finally {
  await desktop.stop();
}
