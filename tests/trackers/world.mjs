// A home of its own with a repo and a tracker. Each command is a new process, and so a restart.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { COMMAND, ROOT } from "../window/desktop.mjs";
import { makeRepo } from "../window/git.mjs";
import { SERVICES } from "./services.mjs";

export const source = (line = "") =>
  `export function total(price, discount) {\n${line}  return price - discount;\n}\n`;

/** A file in which the stand-in model finds a bug with this title, on line 2. */
export const withBug = (title) => source(`  price -= discount; // bug: ${title}\n`);

class World {
  home = mkdtempSync(join(tmpdir(), "localdost-trackers-"));
  env = { HOME: this.home, PATH: process.env.PATH, LOCALDOST_DATA_DIR: join(this.home, "data") };

  exec(program, args, cwd = this.home) {
    return execFileSync(program, args, { cwd, env: this.env, encoding: "utf8", stdio: "pipe" });
  }

  /** The promise has the process as its `child`. */
  run(args, input) {
    let child;
    const ended = new Promise((resolve) => {
      child = execFile(
        COMMAND,
        args,
        { cwd: this.home, env: this.env, maxBuffer: Infinity },
        (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
      );
      // A command that reads nothing may have ended already.
      child.stdin.on("error", () => {}).end(input);
    });
    return Object.assign(ended, { child });
  }

  async json(...args) {
    const { status, stdout, stderr } = await this.run([...args, "--format", "json"]);
    assert.ok(status === 0 || status === 1, `${args.join(" ")}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The oldest first. */
  async drafts(...filters) {
    return (await this.json("inbox", "list", "--all", ...filters)).reverse();
  }

  async approve({ id }) {
    return JSON.parse((await this.run(["inbox", "approve", id, "--format", "json"])).stdout)[0];
  }

  /** A repo whose branch `topic` has a bug in each of these files, by title. */
  shopWith(bugs, message = "Change the totals") {
    const each = (content) =>
      Object.fromEntries(Object.entries(bugs).map(([path, title]) => [path, content(title)]));
    this.shop = makeRepo(
      this,
      "shop",
      each(() => source()),
    );
    this.shop.push("topic", message, each(withBug));
  }

  modelFlags() {
    const model = join(this.home, "reviewer.mjs");
    copyFileSync(join(ROOT, "tests/fakes/reviewer.mjs"), model);
    return ["--tests", "none", "--model", `command:${model}`];
  }

  /** Both return the run. */
  addDot(...flags) {
    return this.#runOf("dot", "add", "shop", ...this.tracker.flags, ...flags);
  }

  check() {
    return this.#runOf("dot", "check", "shop");
  }

  async #runOf(...args) {
    const { runs } = await this.json(...args);
    return this.json("run", "show", runs[0].runId);
  }
}

/** A test for each of these trackers. A request that a schema refuses fails it. */
export function testOn(names, title, body) {
  for (const name of names) {
    test(`${name}: ${title}`, async (t) => {
      const world = new World();
      world.tracker = await SERVICES[name](world.home);
      t.after(() => {
        world.tracker.stop();
        rmSync(world.home, { recursive: true, force: true, maxRetries: 5 });
      });
      Object.assign(world.env, world.tracker.env);
      await body(world, world.tracker);
      assert.deepEqual(await world.tracker.violations, []);
      assert.deepEqual(await world.tracker.faults, [], "A fault was never met.");
    });
  }
}

export const ALL = Object.keys(SERVICES);
