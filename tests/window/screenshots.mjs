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
  await page.see(".excerpt");
  await page.see(".recent [aria-current]");
  await page.resize(1360, 1070);
  await until("the window to grow", () => page.run(() => innerHeight === 1070));
  for (const [theme, file] of Object.entries({ Light: "run-page", Dark: "run-page-dark" })) {
    await page.click("label", theme);
    writeFileSync(join(ROOT, `docs/images/${file}.png`), await page.screenshot());
  }
} finally {
  await desktop.stop();
}
