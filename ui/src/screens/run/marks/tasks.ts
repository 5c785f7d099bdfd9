import type { Check, MarkOnRun, Risk } from "../../../generated/api";

/** A thing to try by hand. Its id is that of a check, or of a risk that no check covers. */
export type Task = Pick<
  Check,
  "id" | "title" | "startAt" | "steps" | "testData" | "expected" | "onPurpose"
>;

export function isTask(check: Check): boolean {
  return check.result === null && (check.steps.length > 0 || check.expected !== null);
}

const withoutPrefix = (text: string) => text.replace(/^Rule-based guess, not verified:\s*/, "");

/** The same items as the comment's checklist, in its order. */
export function tasksOf(checks: Check[], shownRisks: Risk[]): Task[] {
  const covered = new Set(checks.flatMap((check) => (check.steps.length ? check.riskIds : [])));
  const fromRisk = ({ id, area, title, userImpact }: Risk): Task => ({
    id,
    title: `Try ${area} for this risk: ${withoutPrefix(title)}`,
    startAt: null,
    steps: [`Look for this problem: ${withoutPrefix(userImpact)}`],
    testData: null,
    expected: "The problem does not occur.",
    onPurpose: false,
  });
  const rank = (riskIds: string[]) => {
    const at = shownRisks.findIndex(({ id }) => riskIds.includes(id));
    return at < 0 ? shownRisks.length : at;
  };
  const uncovered = shownRisks.filter(({ id }) => !covered.has(id));
  const ranked = [
    ...checks.filter(isTask).map((task) => ({ task, at: rank(task.riskIds) })),
    ...uncovered.map((risk) => ({ task: fromRisk(risk), at: rank([risk.id]) })),
  ];
  return ranked.sort((a, b) => a.at - b.at).map(({ task }) => task);
}

type Result = Pick<MarkOnRun, "verdict" | "tryAgain">;

/** One result, or none, for each task. A blocked task is not done, nor is one to try again. */
export function progress(results: (Result | undefined)[]): string {
  const holding = results.filter((result) => result && !result.tryAgain);
  const blocked = holding.filter((result) => result?.verdict === "blocked").length;
  const done = `${holding.length - blocked} of ${results.length} done`;
  return blocked > 0 ? `${done}, ${blocked} blocked` : done;
}
