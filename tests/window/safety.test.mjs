// Text from a repo stays text, and the window shows no page but its own.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { after } from "node:test";
import { listen } from "./desktop.mjs";
import { openRun, windowTests } from "./session.mjs";
import { SCRIPTED } from "./shop.mjs";
import { until } from "./webdriver.mjs";

const test = windowTests();

// Stands for the web. Nothing in the window should ever reach it.
const requests = [];
const server = createServer((request, response) => {
  requests.push(request.url);
  response.end();
});
const site = `http://127.0.0.1:${await listen(server)}`;
after(() => server.close());

test("script in a file name, a commit message or a code line is only text", async (world) => {
  const { page } = world;
  const { runId } = await openRun(world, "scripted");
  const views = [
    ["/runs", ".run-row", SCRIPTED.message],
    [`/runs/${runId}`, "h1", SCRIPTED.message],
    [`/runs/${runId}`, ".excerpt .line-text", SCRIPTED.line],
    [`/runs/${runId}/files?area=Checkout`, ".file-row", SCRIPTED.fileName],
    [`/runs/${runId}/files?raw=true`, ".raw-diff .line-text", SCRIPTED.line],
    [`/runs/${runId}/comment`, ".markdown", SCRIPTED.fileName],
    [`/runs/${runId}/steps`, ".description", SCRIPTED.message],
  ];
  for (const [route, selector, text] of views) {
    await page.visit(route);
    await page.see(selector, text);
    // The CSP would stop such elements from running, so also look for the elements themselves.
    assert.deepEqual(await page.texts("body script, [onerror], [onload]"), [], route);
    assert.equal(await page.run(() => typeof window.ran), "undefined", route);
  }
});

test("the CSP stops inline script, inline style and remote content", async ({ page }) => {
  await page.run((site) => {
    window.refused = [];
    addEventListener("securitypolicyviolation", (event) =>
      window.refused.push(event.effectiveDirective.replace(/-(attr|elem)$/, "")),
    );
    const html = `<img src="${site}/pixel" onerror="window.ran = 5" style="color: red">`;
    document.createElement("div").appendChild(document.createElement("p")).innerHTML = html;
    fetch(`${site}/data`).catch(() => {});
  }, site);
  await until("all four refusals", async () => {
    const refused = await page.run(() => window.refused);
    return ["img", "script", "style", "connect"].every((kind) => refused.includes(`${kind}-src`));
  });
  assert.equal(await page.run(() => typeof window.ran), "undefined");
  assert.deepEqual(requests, []);
});

test("the page cannot call Tauri's own commands", async ({ page }) => {
  const answer = await page.run(() =>
    window.__TAURI_INTERNALS__.invoke("plugin:app|version").catch(String),
  );
  assert.match(answer, /not allowed/);
});

test("a web link goes to the system's browser, and other links nowhere", async (world) => {
  const { page, desktop } = world;
  await openRun(world, "discount");
  await page.click("[role=tab]", "Comment");
  await page.see(".markdown");
  const address = await page.run(() => location.href);

  const links = [
    { href: `file://${desktop.home}/opened` },
    { href: "mailto:test@example.com" },
    { href: "elsewhere.html" },
    { href: `${site}/same-window` },
    { href: `${site}/new-window`, target: "_blank" },
  ];
  for (const link of links) {
    await page.run((link) => {
      const anchor = Object.assign(document.createElement("a"), link, { textContent: link.href });
      document.querySelector(".markdown").prepend(anchor, document.createElement("br"));
    }, link);
    await page.click(".markdown a", link.href);
  }
  await until("the browser", () => desktop.openedLinks().length >= 2);
  assert.deepEqual(desktop.openedLinks().sort(), [`${site}/new-window`, `${site}/same-window`]);
  assert.equal(await page.run(() => location.href), address);
  assert.deepEqual(requests, []);
});
