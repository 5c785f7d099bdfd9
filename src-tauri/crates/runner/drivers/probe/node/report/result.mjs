// The engine's answer, in the form that the program reads.

/** @typedef {import("../search/main.mjs").Progress} Progress */
/** @typedef {import("../search/findings.mjs").Finding} Finding */

const TITLES = {
  "new-error": "now throws an error",
  value: "returns something else",
  "changed-argument": "leaves its argument in a different state",
  "other-error": "throws a different error",
  "error-gone": "no longer throws an error",
  surface: "is no longer there",
  hang: "no longer finishes",
};

const GENERATED = "It says that it is generated, so the other changed files were probed instead.";

/** A search that the clock ends after fewer has hardly got past the tests' own calls. */
const LEAST_TELLING_CALLS = 1000;
const UNREACHED = "No call that runs on both versions reached its changed lines.";
const UNREACHED_IN_TIME = "The time ran out before a call reached its changed lines.";

/** @param {Finding} finding */
function titleOf({ kind, subject, script }) {
  if (subject === "spied") return `${script.name} calls what it is given differently`;
  if (subject === 0) return `${script.name} leaves its object in a different state`;
  return `${script.name} ${TITLES[kind]}`;
}

/** @param {import("../job.mjs").Job} job @param {Finding} finding @param {number} score
 * @param {object} reproducer */
export function describe(job, finding, score, reproducer) {
  const { hunk, kind, script } = finding;
  const file = job.files.find(({ hunks }) => hunks.some(({ id }) => id === hunk));
  return {
    ...{ path: file?.path, line: file?.hunks.find(({ id }) => id === hunk)?.line, hunk },
    ...{ function: script.name, title: titleOf(finding), input: script.input, kind },
    ...{ score: Math.round(score * 100) / 100, reproducer },
  };
}

/** What was probed and what was not. @param {import("../job.mjs").Job} job
 * @param {Progress[]} searches @param {boolean} isLate the clock cut the search short */
export function coverageOf(job, searches, isLate) {
  const failures = Object.assign({}, ...searches.map((search) => search.failures));
  /** @type {{ path: string, function: string, calls: number }[]} */
  const probed = [];
  /** @type {{ path: string, function: string | null, reason: string }[]} */
  const notProbed = job.generated.map((path) => ({ path, function: null, reason: GENERATED }));
  /** @type {Record<string, number[]>} */
  const reachedLines = {};
  for (const { path, oldPath, deleted } of job.files) {
    /** @type {Map<string, number>} */
    const calls = new Map();
    for (const entry of searches.flatMap((search) => search.functions))
      if (entry.path === path) calls.set(entry.name, (calls.get(entry.name) ?? 0) + entry.calls);
    const lines = new Set(searches.flatMap((search) => search.reachedLines[path] ?? []));
    if (lines.size) reachedLines[path] = [...lines].sort((a, b) => a - b);
    for (const [name, count] of calls)
      if (count) probed.push({ path, function: name, calls: count });
    const missed = [...calls].flatMap(([name, count]) => (count ? [] : name));
    let reason;
    const failure = failures[path] ?? failures[oldPath ?? path];
    if (failure) reason = `It could not be loaded: ${failure.replace(/\.$/, "")}.`;
    else if (deleted)
      reason = "The file was deleted, and no call to its old code could be compared.";
    else if (!oldPath) reason = "The file is new, and no call that both versions have reached it.";
    else if (!calls.size) reason = "The change is in no function or value that a call could reach.";
    if (reason && missed.length === calls.size) notProbed.push({ path, function: null, reason });
    else
      for (const name of missed)
        notProbed.push({ path, function: name, reason: isLate ? UNREACHED_IN_TIME : UNREACHED });
  }
  const allCalls = searches.reduce((sum, search) => sum + search.calls, 0);
  const hasBarelyBegun = isLate && probed.length > 0 && allCalls < LEAST_TELLING_CALLS;
  return {
    probed,
    notProbed,
    ranOutOfTime: hasBarelyBegun || notProbed.some(({ reason }) => reason === UNREACHED_IN_TIME),
    reachedLines,
    calls: allCalls,
  };
}
