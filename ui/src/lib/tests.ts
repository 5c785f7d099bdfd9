import type {
  Blame,
  FileCoverage,
  MissingCause,
  Outcome,
  Run,
  SkipKind,
  TestResult,
} from "../generated/api";
import type { IconName } from "../components/Icon";
import { count, number } from "./format";
import type { Tone } from "./tone";

export const OUTCOMES: Record<Outcome, { label: string; tone: Tone & IconName }> = {
  failed: { label: "Failed", tone: "danger" },
  flaky: { label: "Flaky", tone: "warning" },
  passed: { label: "Passed", tone: "success" },
  skipped: { label: "Skipped", tone: "neutral" },
};

/** Those that most need a look come first. */
export const BLAMES: Record<Blame, { label: string; tone: Tone }> = {
  regression: { label: "This change broke it", tone: "danger" },
  "new-test": { label: "The change fails its own test", tone: "danger" },
  unknown: { label: "Cause not known", tone: "warning" },
  lint: { label: "A check of the code objects", tone: "warning" },
  "test-fault": { label: "A fault of the test", tone: "warning" },
  flaky: { label: "Flaky", tone: "warning" },
  "old-failure": { label: "Failed before this change", tone: "neutral" },
};

export const MISSING_CAUSES: Record<MissingCause, string> = {
  skipped: "It is skipped with this change.",
  removed: "The change removes it.",
  renamed: "The test command does not find its file under the new name.",
  filtered: "Its file is still there, but the run leaves it out.",
};

export const SKIPS: Record<SkipKind, string> = {
  marked: "Skipped",
  "expected-failure": "Known to fail",
  "to-do": "Not finished",
  filtered: "Filtered out",
  "no-cases": "No cases",
  exited: "Ended early",
};

export function testsAreUnderWay({ testsState }: Pick<Run, "testsState">): boolean {
  return testsState === "waiting" || testsState === "running";
}

/** Whether a later report of the same run will replace this one. */
export function isUnderWay(run: Pick<Run, "testsState" | "probes">): boolean {
  return testsAreUnderWay(run) || run.probes.state === "running";
}

export function hasFailed({ outcome }: TestResult): boolean {
  return outcome === "failed" || outcome === "flaky";
}

export function worstFirst(failed: TestResult[]): TestResult[] {
  const order = Object.keys(BLAMES);
  const rank = (test: TestResult) => order.indexOf(test.failure?.blame ?? "unknown");
  return [...failed].sort((a, b) => rank(a) - rank(b));
}

/** A later result takes the place of an earlier one with its id. */
export function mergeTests(known: TestResult[], news: TestResult[]): TestResult[] {
  if (news.length === 0) return known;
  return [...new Map([...known, ...news].map((test) => [test.id, test])).values()];
}

export function countOutcomes(tests: TestResult[]): Record<Outcome, number> {
  const counts = { passed: 0, failed: 0, flaky: 0, skipped: 0 };
  for (const { outcome } of tests) counts[outcome]++;
  return counts;
}

/** A skipped test did not run. */
export function countSentence({ skipped, ...ran }: Record<Outcome, number>): string {
  const total = ran.passed + ran.failed + ran.flaky;
  const parts = Object.entries(ran).flatMap(([word, n]) => (n ? `${number(n)} ${word}` : []));
  const first = total ? `${count(total, "test")} ran: ${parts.join(", ")}.` : "No test ran.";
  if (skipped === 0) return first;
  return `${first} ${number(skipped)} ${skipped === 1 ? "was" : "were"} skipped.`;
}

/** Those that hold each word of the search. */
export function searchTests(tests: TestResult[], search: string): TestResult[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return tests;
  return tests.filter(({ label, title, suites, file }) => {
    const text = `${label} ${title} ${suites.join(" ")} ${file}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function coverageOf({ known, covered, uncovered }: FileCoverage): {
  label: string;
  tone: Tone;
} {
  const total = covered.length + uncovered.length;
  if (!known) return { label: "Coverage unknown", tone: "neutral" };
  if (total === 0) return { label: "No added line can run", tone: "neutral" };
  const label = `${number(covered.length)} of ${count(total, "line")} ran`;
  return { label, tone: uncovered.length === 0 ? "success" : "warning" };
}
