// Makes a worker's world repeatable, and keeps probed calls from acting on it. People run
// reproducers outside any sandbox, so a call that writes, spawns or connects is never reported.
import childProcess from "node:child_process";
import dgram from "node:dgram";
import fs from "node:fs";
import net from "node:net";

export const NOW = Date.UTC(2024, 4, 15, 10, 20, 30);
export const FIRST_RANDOM = 0.4;
const WRITES =
  /^(append|chmod|chown|copy|cp|createWrite|link|lch|lut|mk|rename|rm|symlink|trunc|unlink|utimes|writeFile)/;

/** What the code has used since the last `resetUses`. */
export const uses = { dates: false, clock: false, random: false, console: false, outside: false };
let guarding = false;
/** Reading the environment is slow. */
let currentZone = "";
let random = FIRST_RANDOM;

export function resetUses() {
  uses.dates = uses.clock = uses.random = uses.console = uses.outside = false;
  random = FIRST_RANDOM;
}

/** Modules may write files as they load, as loggers do. @param {boolean} on
 * @returns whether it was on */
export function setGuard(on) {
  const was = guarding;
  guarding = on;
  return was;
}

/** @param {string | undefined} zone */
export function setZone(zone = "UTC") {
  if (currentZone !== zone) process.env.TZ = currentZone = zone;
}

/** @param {any} owner @param {RegExp} names @param {(args: unknown[]) => boolean} applies */
function forbid(owner, names, applies) {
  for (const name of Object.keys(owner).filter((key) => names.test(key))) {
    if (typeof owner[name] !== "function") continue;
    owner[name] = new Proxy(owner[name], {
      apply(real, self, args) {
        if (!applies(args)) return Reflect.apply(real, self, args);
        uses.outside = true;
        throw new Error(`${name} is not available to a probe`);
      },
    });
  }
}

function stopClock() {
  const RealDate = Date;
  const now = () => ((uses.clock = true), NOW);
  /** @param {unknown[]} args @returns {unknown} */
  function StoppedDate(...args) {
    uses.dates = true;
    if (!new.target) return new RealDate(now()).toString();
    /** @type {Function} */
    const kind = new.target === StoppedDate ? RealDate : new.target;
    return Reflect.construct(RealDate, args.length ? args : [now()], kind);
  }
  Object.defineProperty(StoppedDate, "name", { value: "Date" });
  Object.assign(StoppedDate, { now, parse: Date.parse, UTC: Date.UTC, prototype: Date.prototype });
  RealDate.prototype.constructor = StoppedDate;
  Object.assign(globalThis, { Date: StoppedDate });
}

/** @returns the real `exit`, which the probed code no longer has */
export function isolate() {
  const exit = process.exit.bind(process);
  setZone();
  stopClock();
  Math.random = () => ((uses.random = true), (random = (random + 0.618034) % 1));
  for (const name of ["log", "info", "debug", "warn", "error"])
    Reflect.set(console, name, () => void (uses.console = true));
  for (const files of [fs, fs.promises]) {
    forbid(files, WRITES, () => guarding);
    forbid(
      files,
      /^open(Sync)?$/,
      ([, flags]) => guarding && /[wa+]|^[1-9]/.test(`${flags ?? ""}`),
    );
  }
  forbid(childProcess, /^(exec|spawn|fork)/, () => true);
  forbid(net.Socket.prototype, /^connect$/, () => true);
  forbid(net.Server.prototype, /^listen$/, () => true);
  forbid(dgram, /^createSocket$/, () => true);
  forbid(process, /^(exit|abort|kill|chdir)$/, () => true);
  for (const event of ["uncaughtException", "unhandledRejection"]) process.on(event, () => {});
  return { exit };
}
