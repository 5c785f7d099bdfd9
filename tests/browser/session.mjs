// `localdost serve` on a data directory of the test's own, and Chromium in front of it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import assert from "node:assert/strict";
import { COMMAND, ROOT } from "../window/desktop.mjs";

export const fromUi = createRequire(join(ROOT, "ui/package.json"));
export const WIDE = { width: 1360, height: 900 };

class Server {
  home = mkdtempSync(join(tmpdir(), "localdost-browser-"));
  env = {
    HOME: this.home,
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    // With no address, the keyring of whoever runs the tests would be found.
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    LOCALDOST_DATA_DIR: join(this.home, "data"),
    LOCALDOST_MAX_BUDGET: "0",
    // With it, a change to the UI needs no Rust build.
    LOCALDOST_UI_DIR: process.env.LOCALDOST_UI_DIR && resolve(process.env.LOCALDOST_UI_DIR),
  };
  /** The sign-in links, as `Owner` and `Phone`. */
  links = {};
  #process;

  async start() {
    const stdio = ["ignore", "pipe", "inherit"];
    this.#process = spawn(COMMAND, ["serve", "--port", "0"], { env: this.env, stdio });
    await once(this.#process, "spawn");
    for await (const line of createInterface(this.#process.stdout)) {
      const [, who, link] = /^(Owner|Phone): (\S+)/.exec(line) ?? [];
      if (who) this.links[who] = link;
      if (who === "Phone") return;
    }
    throw new Error("localdost serve ended before it printed its links.");
  }

  /** Calls a command as the owner. */
  async call(name, input = {}) {
    const { origin, hash } = new URL(this.links.Owner);
    const token = decodeURIComponent(hash.replace("#token=", ""));
    const response = await fetch(`${origin}/api/commands/${name}`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: JSON.stringify(input),
    });
    const answer = await response.json();
    assert.ok(response.ok, `${name}: ${answer?.message}`);
    return answer;
  }

  exec(program, args, cwd = this.home) {
    return execFileSync(program, args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  async stop() {
    if (this.#process?.kill()) await once(this.#process, "exit");
  }
}

/**
 * One server and one page for all tests of a file. It gives a `test` function that hands them
 * over, fails on an error in the page, and leaves a screenshot of a failure in test-results/.
 */
export function browserTests(prepare = () => {}) {
  const world = { server: new Server(), signIn };
  const pageErrors = [];
  let browser;

  async function signIn(who, viewport = WIDE) {
    const page = await browser.newPage({ viewport, reducedMotion: "reduce" });
    page.on("pageerror", (error) => pageErrors.push(error.message));
    await page.goto(world.server.links[who]);
    await page.locator(".sidebar").waitFor();
    return page;
  }

  before(async () => {
    await prepare(world);
    await world.server.start();
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
    browser = await fromUi("playwright-core").chromium.launch({ executablePath });
    world.page = await signIn("Owner");
  });
  after(async () => {
    await browser?.close();
    await world.server.stop();
    rmSync(world.server.home, { recursive: true, force: true, maxRetries: 5 });
  });

  return (name, body) =>
    test(name, async () => {
      try {
        await body(world);
        assert.deepEqual(pageErrors.splice(0), []);
      } catch (error) {
        const path = join(ROOT, "test-results", `${name.replace(/\W+/g, "-")}.png`);
        await world.page.screenshot({ path }).catch(console.error);
        // An open dialog would fail the tests that follow.
        await world.page.reload().catch(console.error);
        throw error;
      } finally {
        await world.page.unrouteAll({ behavior: "ignoreErrors" });
      }
    });
}

export function visit(page, route) {
  return page.evaluate((hash) => void (location.hash = hash), route);
}

/** Finds by role and whole name, within a page or a part of it. */
export function named(scope, role, name) {
  return scope.getByRole(role, { name, exact: true });
}

export function hasFocus(locator) {
  return locator.and(locator.page().locator(":focus")).waitFor();
}
