// Work is written as generators that yield only to wait for a promise. That keeps synchronous
// calls fast, and lets a time limit stop code that never returns, such as a runaway pattern.
import { createContext, Script } from "node:vm";

/** @template T @typedef {Generator<Promise<unknown>, T, any>} Work */

const PATIENCE_MS = 40;
const SLICE_MS = 500;
const now = performance.now.bind(performance);
const context = createContext({});
const resume = new Script("resume()");
const { setTimeout, clearTimeout } = globalThis;

export class NeverSettled extends Error {}

/** @param {any} value */
export const isPromise = (value) => typeof value?.then === "function";

/** Awaits a value for a short while. @param {unknown} value @returns {Work<any>} */
export function* settle(value) {
  if (!isPromise(value)) return value;
  return yield new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new NeverSettled()), PATIENCE_MS);
    Promise.resolve(value)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/**
 * @template T
 * @param {Work<T>} work @param {number} timeout in ms. It covers the work up to its first
 *   wait: a limit for each later stretch would cost a thread each. Loops are bounded by their
 *   steps, and the parent process ends a worker that falls silent.
 * @returns {Promise<T | undefined>} undefined if it was stopped
 */
export async function drive(work, timeout) {
  context.resume = () => work.next();
  /** @type {IteratorResult<Promise<unknown>, T>} */
  let step;
  try {
    step = resume.runInContext(context, { timeout });
  } catch (error) {
    if (Object(error).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
  while (!step.done)
    step = await step.value.then(
      (value) => work.next(value),
      (error) => work.throw(error),
    );
  return step.value;
}

/**
 * Runs one piece of work after another. Each time limit costs a thread, so many pieces share one.
 * @param {() => Work<unknown> | undefined} next undefined when there is no more
 * @param {number} timeout @param {() => void} [onStop] called when a piece had to be stopped
 */
export async function driveAll(next, timeout, onStop) {
  function* slice() {
    for (const end = now() + SLICE_MS; now() < end;) {
      const work = next();
      if (!work) return "done";
      yield* work;
    }
    return "more";
  }
  for (let state; state !== "done";) {
    state = await drive(slice(), SLICE_MS + timeout);
    if (!state) onStop?.();
  }
}
