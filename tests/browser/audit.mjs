import assert from "node:assert/strict";
import { join } from "node:path";
import { fromUi } from "./session.mjs";

/** A folder. With it, each audit leaves its screenshots there. */
const SCREENSHOTS = process.env.LOCALDOST_SCREENSHOTS;
const NARROWEST_WINDOW = { width: 900, height: 640 };

// A theme changes only colours, so the other rules need to run in only one.
const AXE_OPTIONS = {
  dark: { runOnly: ["color-contrast", "link-in-text-block"] },
  light: { rules: { "target-size": { enabled: true } } },
};

async function seriousViolations(page, options) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(fromUi("axe-core").source);
  const { violations } = await page.evaluate(
    (options) => window.axe.run({ resultTypes: ["violations"], ...options }),
    options,
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
}

function sidewaysScroll(page) {
  const isPhone = page.viewportSize().width < NARROWEST_WINDOW.width;
  // Only on a phone may a row of tabs scroll.
  const boxes = `html, dialog[open], dialog[open] [role=tabpanel]${isPhone ? "" : ", .tabs"}`;
  return page.evaluate(
    (selector) =>
      [...document.querySelectorAll(selector)]
        .filter((box) => box.scrollWidth > box.clientWidth)
        .map((box) => `<${box.localName}> scrolls sideways at ${innerWidth} px`),
    boxes,
  );
}

/** Checks what is on the page in both themes, and in the narrowest window. */
export async function audit(page, name) {
  const save = (suffix) =>
    SCREENSHOTS && page.screenshot({ path: join(SCREENSHOTS, `${name}-${suffix}.png`) });
  await page.locator(".state.loading").first().waitFor({ state: "hidden" });

  const faults = [];
  for (const [theme, options] of Object.entries(AXE_OPTIONS)) {
    await page.emulateMedia({ colorScheme: theme });
    await page.locator(`html[data-theme=${theme}]`).waitFor();
    faults.push(...(await seriousViolations(page, options)).map((fault) => `${theme}: ${fault}`));
    await save(theme);
  }
  const size = page.viewportSize();
  if (size.width > NARROWEST_WINDOW.width) {
    await page.setViewportSize(NARROWEST_WINDOW);
    await save("narrow");
  }
  faults.push(...(await sidewaysScroll(page)));
  await page.setViewportSize(size);
  assert.equal(faults.length, 0, `${name}:\n${faults.join("\n")}`);
}

/** A tab of the run that is open. */
export async function auditTab(page, tab) {
  await page.locator(`#tab-${tab}`).click();
  await page.locator(`#tab-${tab}[aria-selected=true]`).waitFor();
  await audit(page, `run-${tab}`);
}
