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

/** One reviewer's results on all the fixtures, the oldest first. A mock has none, and a
 * result whose model failed is no measurement. */
export function historyOf(results: EvalSummary[], model: string | null): EvalSummary[] {
  const measured = results.filter((result) => !result.isMock && !result.modelFailure);
  return measured.filter((result) => result.model === model && result.only.length === 0).reverse();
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

/** The places cut down to the new lines that `typed` names, such as `12, 20-24`. Empty text keeps
 * them all, and `null` means that it is no list of lines. */
export function narrowed(places: Place[], typed: string): Place[] | null {
  if (typed.trim() === "") return places;
  const kept: Place[] = [];
  for (const part of typed.split(",")) {
    const [, from, to = from] = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(part) ?? [];
    if (from === undefined) return null;
    for (const place of places.filter(({ side }) => side === "new")) {
      const first = Math.max(Number(from), place.lines[0]);
      const last = Math.min(Number(to), place.lines[1]);
      if (first <= last) kept.push({ ...place, lines: [first, last] });
    }
  }
  return kept;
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
