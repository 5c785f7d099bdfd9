// Finds inputs for which a change to JavaScript or TypeScript code changes what the code does.
// Usage: node main.mjs JOB.json
import { resolve } from "node:path";
import { readJob, replaceJson } from "./job.mjs";
import { Confirmer } from "./report/confirm.mjs";
import { Ranking } from "./report/rank.mjs";
import { coverageOf, describe } from "./report/result.mjs";
import { Workers } from "./workers.mjs";

/** When each phase must be over, as a share of the time allowed. */
const [RECORDED, SEARCHED_TYPED, SEARCHED, CONFIRMED] = [0.25, 0.7, 0.85, 0.97];
const MOST_DIFFERENCES = 6;
const MOST_CONFIRMATIONS = 24;
const UNCONFIRMED = {
  unloadable:
    "A difference was seen, but no script could load this code with only the repo's installed packages, so it is not confirmed.",
  late: "A difference was seen, but time ran out before it could be confirmed.",
};

const jobFile = resolve(process.argv[2] ?? "");
const job = readJob(jobFile);
const deadline = (/** @type {number} */ share) => job.seconds * 1000 * share;
const result = {
  differences: /** @type {ReturnType<typeof describe>[]} */ ([]),
  ...coverageOf({ ...job, files: [] }, [], false),
  finished: false,
  problem: /** @type {string | null} */ (null),
};

/** @param {import("./search/findings.mjs").Finding[]} findings */
async function confirmBest(findings) {
  const ranking = new Ranking(findings, job);
  const confirmer = new Confirmer(job, () => deadline(CONFIRMED) - performance.now());
  const { differences, notProbed } = result;
  for (
    let tried = 0;
    tried < MOST_CONFIRMATIONS && differences.length < MOST_DIFFERENCES;
    tried++
  ) {
    const next = ranking.next();
    if (!next) return;
    const verdict = await confirmer.confirm(next.finding);
    if (typeof verdict !== "string") {
      ranking.show(next.finding);
      differences.push(describe(job, next.finding, next.score, verdict));
      replaceJson(job.out, result);
    } else if (verdict !== "unsteady") {
      const { path = "" } = describe(job, next.finding, 0, {});
      const reason = UNCONFIRMED[verdict];
      result.ranOutOfTime ||= verdict === "late" && differences.length === 0;
      const covered = differences.some((shown) => shown.path === path);
      if (!covered && !notProbed.some((entry) => entry.path === path && entry.reason === reason))
        notProbed.push({ path, function: null, reason });
    }
  }
}

replaceJson(job.out, result);
const workers = new Workers(job, jobFile);
// Each run of a reproducer for TypeScript loads a compiler first.
const isTyped = job.files.some(({ path }) => /\.([cm]?tsx?|jsx)$/.test(path));
const seeds = await workers.record(deadline(RECORDED));
const searches = await workers.search(seeds, deadline(isTyped ? SEARCHED_TYPED : SEARCHED));
if (searches.length) {
  const wasEndedByClock = !workers.lastError && !searches.some(({ done }) => done);
  const isLate = wasEndedByClock || searches.some((search) => search.isLate);
  Object.assign(result, coverageOf(job, searches, isLate));
  replaceJson(job.out, result);
  await confirmBest(searches.flatMap((search) => search.findings));
} else if (workers.lastError) {
  const cause = workers.lastError.replace(/\.$/, "");
  result.problem = `The probes for JavaScript could not start: ${cause}.`;
} else {
  result.ranOutOfTime = true;
  result.problem = "The time ran out before the code was loaded.";
}
replaceJson(job.out, { ...result, finished: true });
