// Desktop notifications, heard on a session bus of the test's own that has no service to show them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { COMMAND, Desktop } from "./desktop.mjs";
import { makeRepo } from "./git.mjs";
import { until } from "./webdriver.mjs";

const CART = {
  "package.json": '{ "type": "module", "scripts": { "test": "node --test" } }',
  "src/cart.js": "export const add = (a, b) => a + b;\n",
  "test/cart.test.js": `import assert from "node:assert";
import { test } from "node:test";
import { add } from "../src/cart.js";
test("adds <b>two</b>", () => assert.equal(add(2, 3), 5));
`,
};

test("a failed run is announced as text, and the window needs no service for it", async (t) => {
  const desktop = new Desktop();
  t.after(() => desktop.stop());
  await desktop.startBus();
  const listen = ["interface=org.freedesktop.Notifications"];
  const monitor = await desktop.spawn("dbus-monitor", listen, ["ignore", "pipe", "ignore"]);
  await once(monitor.stdout, "data");
  let heard = "";
  monitor.stdout.on("data", (text) => (heard += text));

  await desktop.start();
  const page = await desktop.openWindow();
  const cart = makeRepo(desktop, "cart", CART);
  cart.branch("tidy", "Tidy <b>the</b> sum", () =>
    cart.write("src/cart.js", CART["src/cart.js"].replace("+", "-")),
  );
  desktop.exec(COMMAND, ["dot", "add", cart.path, "--no-wait"]);

  await until("a notification", () => heard.includes("&lt;b&gt;"));
  assert.match(heard, /member=Notify\s+string "localdost"/);
  await page.visit("/runs");
  await page.see("main", "Tidy <b>the</b> sum");
});
