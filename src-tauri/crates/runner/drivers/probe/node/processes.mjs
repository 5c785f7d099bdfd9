// Starts Node processes, and ends them when their time is up.
import { spawn } from "node:child_process";

const MOST_OUTPUT = 20_000;

/**
 * @param {string[]} args @param {string} cwd @param {number} ms
 * @param {() => boolean} [isStuck] asked now and then; true ends the process early
 * @returns {Promise<{ ok: boolean, late: boolean, output: string, errors: string }>}
 */
export function runNode(args, cwd, ms, isStuck) {
  return new Promise((resolve) => {
    const child = spawn(process.execPath, args, { cwd, stdio: ["ignore", "pipe", "pipe"] });
    let [output, errors] = ["", ""];
    child.stdout
      .setEncoding("utf8")
      .on("data", (text) => (output = (output + text).slice(-MOST_OUTPUT)));
    child.stderr
      .setEncoding("utf8")
      .on("data", (text) => (errors = (errors + text).slice(-MOST_OUTPUT)));
    /** @param {boolean} ok */
    const finish = (ok, late = false) => {
      clearTimeout(timer);
      clearInterval(watch);
      child.kill("SIGKILL");
      resolve({ ok, late, output, errors });
    };
    const timer = setTimeout(finish, Math.max(ms, 0), false, true);
    const watch = setInterval(() => isStuck?.() && finish(false), 1000);
    child.on("error", () => finish(false)).on("close", (status) => finish(status === 0));
  });
}
