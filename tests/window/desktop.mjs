// A desktop of the test's own: a display, a home, a data directory and a stand-in browser.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Page, until } from "./webdriver.mjs";

export const ROOT = resolve(import.meta.dirname, "../..");
const BIN_DIR = resolve(ROOT, process.env.LOCALDOST_BIN_DIR ?? "target/debug");
export const COMMAND = join(BIN_DIR, "localdost");
export const WINDOW_PROGRAM = join(BIN_DIR, "localdost-desktop");

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export class Desktop {
  home = mkdtempSync(join(tmpdir(), "localdost-window-"));
  // Nothing else is inherited, so the window cannot reach the user's session or settings.
  env = {
    HOME: this.home,
    PATH: `${join(this.home, "bin")}:${process.env.PATH}`,
    LANG: "C.UTF-8",
    LOCALDOST_DATA_DIR: join(this.home, "data"),
    LOCALDOST_MAX_BUDGET: "0",
    TAURI_WEBVIEW_AUTOMATION: "true",
    DBUS_SESSION_BUS_ADDRESS: "disabled:",
    GSETTINGS_BACKEND: "memory",
    NO_AT_BRIDGE: "1",
  };
  #processes = [];
  #driver;
  #page;

  /** `scale` is the number of screen pixels to a CSS pixel. */
  async start(scale = 1) {
    mkdirSync(join(this.home, "bin"));
    writeFileSync(join(this.home, "opened"), "");
    // The window asks the login shell where tools are.
    writeFileSync(join(this.home, ".profile"), `export PATH='${this.env.PATH}'\n`);
    const browser = '#!/bin/sh\nprintf "%s\\n" "$1" >> "$HOME/opened"\n';
    writeFileSync(join(this.home, "bin/xdg-open"), browser, { mode: 0o755 });

    this.env.GDK_SCALE = String(scale);
    const size = `${1440 * scale}x${1080 * scale}x24`;
    // Or it starts afresh each time that xdotool leaves, and turns away a window that is opening.
    const screen = ["-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset"];
    const display = await this.spawn("Xvfb", screen, ["ignore", "pipe", "ignore"]);
    const [number] = await once(display.stdout, "data");
    this.env.DISPLAY = `:${String(number).trim()}`;

    const probe = createServer();
    const port = await listen(probe);
    await once(probe.close(), "close");
    await this.spawn("WebKitWebDriver", [`--port=${port}`]);
    this.#driver = `http://127.0.0.1:${port}`;
  }

  async spawn(program, args, stdio = "ignore") {
    // Its own process group, so that stopping it also stops what it started.
    const child = spawn(program, args, { env: this.env, stdio, detached: true });
    await once(child, "spawn");
    this.#processes.unshift(child);
    return child;
  }

  /** A session bus that names no folder of services, so it starts no program. */
  async startBus() {
    const [config, socket] = ["bus.xml", "bus"].map((name) => join(this.home, name));
    const policy = '<allow send_destination="*"/><allow eavesdrop="true"/><allow own="*"/>';
    writeFileSync(
      config,
      `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
      <policy context="default">${policy}</policy></busconfig>`,
    );
    this.env.DBUS_SESSION_BUS_ADDRESS = `unix:path=${socket}`;
    const args = [`--config-file=${config}`, "--print-address"];
    const bus = await this.spawn("dbus-daemon", args, ["ignore", "pipe", "ignore"]);
    await once(bus.stdout, "data");
  }

  async closeWindow() {
    await this.#page?.close();
    this.#page = undefined;
  }

  /** Starts the app, in place of the one that is open. */
  async openWindow(...args) {
    await this.closeWindow();
    this.#page = await Page.open(this.#driver, WINDOW_PROGRAM, args);
    return this.#page;
  }

  /** Runs `localdost review` as from a terminal, and gives the run. */
  review(repo, base, head, tests = "none") {
    const args = ["review", repo, "--base", base, "--head", head, "--tests", tests];
    try {
      return JSON.parse(this.exec(COMMAND, [...args, "--format", "json"]));
    } catch (error) {
      const failedOrIncomplete = error.status === 1 || error.status === 3;
      if (failedOrIncomplete) return JSON.parse(error.stdout);
      throw error;
    }
  }

  /** Starts `localdost review` with its tests, and gives the process. */
  startReview(repo, base, head) {
    return this.spawn(COMMAND, ["review", repo, "--base", base, "--head", head]);
  }

  exec(program, args, cwd = this.home) {
    const options = { cwd, env: this.env, encoding: "utf8", stdio: "pipe", maxBuffer: Infinity };
    return execFileSync(program, args, options);
  }

  /** Waits for the ids. A search also fails when any other window closes in the middle of it. */
  findWindows(name = "^localdost$") {
    const search = ["search", "--onlyvisible", "--name", name];
    return until(`the window ${name}`, () => this.exec("xdotool", search).trim().split("\n"));
  }

  /** Puts a PNG file on the clipboard, as a screenshot tool does. */
  async copyImage(file) {
    const clipboard = ["-selection", "clipboard"];
    await this.spawn("xclip", [...clipboard, "-quiet", "-t", "image/png", file]);
    const types = () => this.exec("xclip", [...clipboard, "-o", "-t", "TARGETS"]);
    await until("the clipboard", () => types().includes("image/png"));
  }

  /** What the system's browser was asked to open. */
  openedLinks() {
    return readFileSync(join(this.home, "opened"), "utf8").split("\n").filter(Boolean);
  }

  async stop() {
    for (const child of this.#processes) {
      if (child.exitCode !== null || child.signalCode !== null) continue;
      process.kill(-child.pid);
      await once(child, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}
