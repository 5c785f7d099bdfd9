// Desktop notifications, heard on a session bus of the test's own that has no service to show them.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { COMMAND, Desktop } from "./desktop.mjs";
import { makeRepo } from "./git.mjs";
import { until } from "./webdriver.mjs";

/** It names no folder of services, so the bus starts no program. */
const busConfig = (socket) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
<policy context="default"><allow send_destination="*"/><allow eavesdrop="true"/><allow own="*"/>
</policy></busconfig>`;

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
  const programs = [];
  t.after(async () => {
    await desktop.stop();
    programs.forEach((program) => program.kill());
  });
  const start = async (name, args) => {
    const program = spawn(name, args, { env: desktop.env, stdio: ["ignore", "pipe", "ignore"] });
    programs.push(program);
    await once(program.stdout, "data");
    return program;
  };
  const [config, socket] = ["bus.xml", "bus"].map((name) => join(desktop.home, name));
  writeFileSync(config, busConfig(socket));
  desktop.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${socket}`;
  await start("dbus-daemon", [`--config-file=${config}`, "--print-address"]);
  const monitor = await start("dbus-monitor", ["interface=org.freedesktop.Notifications"]);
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
