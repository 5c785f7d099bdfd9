// Runs the JavaScript probe engine on a made-up change, in a sandbox as the program does.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const ENGINE = here("../../src-tauri/crates/runner/drivers/probe/node/main.mjs");
export const TOOLS = process.env.PROBE_TOOLS ?? here("../../target/tools/probe");
export const TYPESCRIPT = here("../../ui/node_modules/typescript");

function sandboxed(scratch, cwd, command) {
  const isolation = ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent"];
  const mounts = ["--ro-bind", "/", "/", "--dev", "/dev", "--bind", scratch, scratch];
  const args = ["--data=4000000000", "bwrap", ...isolation, ...mounts, "--chdir", cwd, ...command];
  const { status, stdout, stderr } = spawnSync("prlimit", args, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  return stdout.trim();
}

/** One hunk for each line that differs. An edit must keep the number of lines. */
function hunksOf(old, now, ids) {
  const before = old.split("\n");
  return now.split("\n").flatMap((text, at) => {
    const line = at + 1;
    return text === before[at] ? [] : { id: ids.next++, newLines: [line], oldLines: [line], line };
  });
}

/**
 * `edits` maps a path to pairs of old and new text. Each difference comes back with what its
 * reproducer prints `before` and `after`. `renamed` maps a path to the head's, and `added` holds
 * the files that only the head has.
 */
export function probe(files, edits, { links = {}, renamed = {}, added = {}, ...options } = {}) {
  const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "probe-js-")));
  const [baseDir, headDir, workDir] = ["base", "head", "work"].map((name) => join(scratch, name));
  const write = (path, text) => {
    fs.mkdirSync(dirname(path), { recursive: true });
    fs.writeFileSync(path, text);
  };
  const listing = () => [baseDir, headDir].map((dir) => fs.readdirSync(dir).sort());
  try {
    const ids = { next: 1 };
    const changed = [];
    for (const [path, old] of Object.entries(files)) {
      const now = (edits[path] ?? []).reduce((text, [from, to]) => text.replace(from, to), old);
      write(join(baseDir, path), old);
      const newPath = renamed[path] ?? path;
      write(join(headDir, newPath), now);
      if (edits[path]) assert.notEqual(now, old);
      if (edits[path] && !path.includes("test"))
        changed.push({
          path: newPath,
          oldPath: path,
          deleted: false,
          hunks: hunksOf(old, now, ids),
        });
    }
    for (const [path, text] of Object.entries(added)) {
      write(join(headDir, path), text);
      changed.push({ path, oldPath: null, deleted: false, hunks: hunksOf("", text, ids) });
    }
    for (const dir of [baseDir, headDir])
      for (const [name, target] of Object.entries(links)) {
        fs.mkdirSync(join(dir, "node_modules"), { recursive: true });
        fs.symlinkSync(target, join(dir, "node_modules", name));
      }
    fs.mkdirSync(workDir);
    const job = {
      ...{ baseDir, headDir, workDir, toolsDir: TOOLS, out: join(scratch, "out.json") },
      ...{ seed: 1, seconds: 240, workers: 1, files: changed, tests: [], suggestions: [] },
      moves: Object.entries(renamed).map(([oldPath, path]) => ({ oldPath, path })),
      changedTests: Object.keys(edits).filter((path) => path.includes("test")),
      ...options,
    };
    write(join(scratch, "job.json"), JSON.stringify(job));
    const found = listing();
    sandboxed(scratch, scratch, [process.execPath, ENGINE, "job.json"]);
    assert.deepEqual(listing(), found, "the checkouts are left as they were");
    const result = JSON.parse(fs.readFileSync(job.out, "utf8"));
    assert.equal(result.finished, true);
    for (const difference of result.differences) {
      const { fileName, source, command } = difference.reproducer;
      [difference.before, difference.after] = [baseDir, headDir].map((dir) => {
        write(join(dir, fileName), source);
        return sandboxed(scratch, dir, command);
      });
      assert.notEqual(difference.before, difference.after);
    }
    return result;
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}
