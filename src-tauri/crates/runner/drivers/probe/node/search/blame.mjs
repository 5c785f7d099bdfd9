// Finds the hunk that causes a difference, by undoing one hunk at a time.
import { summary } from "../run/compare.mjs";

/** @typedef {{ key: string, path: string, source: string }} Edit */

const MOST_TRIED = 10;

/** The head's text with one hunk undone.
 * @param {string[]} old @param {string[]} now @param {import("../job.mjs").Hunk} hunk */
export function undo(old, now, { oldLines, newLines, line }) {
  const [from = 0, to = 0] = [oldLines[0], oldLines.at(-1)];
  const restored = oldLines.length ? old.slice(from - 1, to) : [];
  // Deleted lines are cited by a neighbor, which may be the one before or the one after.
  const gap = now[line - 1] === old[to] && now[line - 2] === old[from - 2] ? line - 1 : line;
  const [start, end] = newLines.length ? [(newLines[0] ?? 1) - 1, newLines.at(-1)] : [gap, gap];
  return [...now.slice(0, start), ...restored, ...now.slice(end)].join("\n");
}

export class Blame {
  /** @type {Map<number, Edit>} */
  #edits = new Map();

  /** @param {import("./pair.mjs").Pair} pair */
  constructor(pair) {
    this.pair = pair;
    for (const { path, oldPath, deleted, hunks } of pair.job.files) {
      if (deleted || !oldPath || !pair.head.programs.has(path)) continue;
      const [old, now] = [pair.base.read(oldPath).split("\n"), pair.head.read(path).split("\n")];
      for (const hunk of hunks)
        this.#edits.set(hunk.id, { key: `hunk ${hunk.id} `, path, source: undo(old, now, hunk) });
    }
  }

  /** The hunks that it reached, then those that it loaded.
   * @param {import("./pair.mjs").Trial} trial */
  suspects({ causes, head }) {
    const loaded = [...this.#edits].filter(([, { path }]) => head.modules.loaded.has(path));
    return [...new Set([...causes.map(({ hunk }) => hunk), ...loaded.map(([id]) => id)])];
  }

  /**
   * @param {import("./pair.mjs").Trial} trial
   * @param {import("../run/compare.mjs").Difference} difference
   * @returns {import("../run/drive.mjs").Work<number | undefined>}
   */
  *hunkOf(trial, { base, head }) {
    const suspects = this.suspects(trial);
    if (suspects.length < 2) return suspects[0];
    let influential;
    for (const hunk of suspects.slice(0, MOST_TRIED)) {
      const edit = this.#edits.get(hunk);
      const run = edit && (yield* this.pair.head.run(trial.probe, { edit }));
      if (run && summary(run) === summary(base)) return hunk;
      if (run?.end === "returned" && summary(run) !== summary(head)) influential ??= hunk;
    }
    return influential ?? suspects[0];
  }
}
