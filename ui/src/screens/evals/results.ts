import type { DiffLine, EvalSummary, Hunk, Place, Side } from "../../generated/api";
import { count, visible } from "../../lib/format";

export function reviewerOf({ model, isMock }: EvalSummary): string {
  return isMock ? "Mock answers" : visible(model ?? "No model");
}

export function dateOf({ startedAt }: EvalSummary): string {
  return new Date(startedAt).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "medium",
  });
}

export function resultLabel(summary: EvalSummary): string {
  return `${dateOf(summary)} · ${reviewerOf(summary)} · ${count(summary.fixtureCount, "fixture")}`;
}

/** One reviewer's results on all the fixtures, the oldest first. A mock has none. */
export function historyOf(results: EvalSummary[], model: string | null): EvalSummary[] {
  return results.filter((it) => !it.isMock && it.model === model && it.only.length === 0).reverse();
}

export function placeLabel({ path, side, lines: [first, last] }: Place): string {
  const lines = first === last ? `line ${first}` : `lines ${first} to ${last}`;
  return `${visible(path)}, ${side === "old" ? "removed " : ""}${lines}`;
}

export function placeOf({ path, side, line }: { path: string; side: Side; line: number }): Place {
  return { path, side, lines: [line, line] };
}

/** The changed line as a place. Context has none. */
export function placeOfLine(path: string, { old, new: now }: DiffLine): Place | undefined {
  if (old === null && now !== null) return placeOf({ path, side: "new", line: now });
  if (now === null && old !== null) return placeOf({ path, side: "old", line: old });
  return undefined;
}

export function placesOfHunk(path: string, hunk: Hunk): Place[] {
  const changed = hunk.lines.flatMap((line) => placeOfLine(path, line) ?? []);
  return (["new", "old"] as const).flatMap((side) => {
    const own = changed.filter((it) => it.side === side);
    const [first, last] = [own[0], own.at(-1)];
    return first && last ? [{ path, side, lines: [first.lines[0], last.lines[1]] }] : [];
  });
}

export function isAmong(places: Place[], line: Place | undefined): boolean {
  return places.some(
    ({ path, side, lines }) =>
      path === line?.path &&
      side === line.side &&
      lines[0] <= line.lines[0] &&
      line.lines[0] <= lines[1],
  );
}
