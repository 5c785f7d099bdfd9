// What a test uses to look inside, and to make things go wrong.

import { execFile } from "node:child_process";
import { promisify } from "node:util";

export const controls = {
  state: (state) => state,

  /** Runs a program to its end. As a fault's control, it does so while a request waits. */
  run: (_state, [program, ...args]) => promisify(execFile)(program, args, { timeout: 60_000 }),

  /** Replaces parts of the state, such as { denied: ["statuses:write"] } or { faults: [] }. */
  set: (state, parts) => void Object.assign(state, parts),

  /**
   * `match` is a pattern for "METHOD /path". After `skip` matches, the next `times` get one of:
   *   { cut: "before" | "after" }  the connection ends before or after the request takes effect
   *   { status, headers, body }    this reply, and no effect
   *   { control, input }           that control runs first, as if someone had been quicker
   */
  fault: (state, fault) => void state.faults.push({ skip: 0, times: 1, ...fault }),
};
