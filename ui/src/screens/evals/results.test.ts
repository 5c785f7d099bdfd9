import { expect, test } from "vitest";
import type { EvalSummary, Place } from "../../generated/api";
import { historyOf, narrowed, placesOfHunk } from "./results";

const result = (id: string, rest: Partial<EvalSummary> = {}) =>
  ({ id, model: null, isMock: false, only: [], ...rest }) as EvalSummary;

test("a chart has one reviewer's whole evals, and never a mock's", () => {
  const results = [
    result("newest"),
    result("mock", { model: "mock", isMock: true }),
    result("subset", { only: ["dogfood"] }),
    result("other", { model: "ollama:small" }),
    result("failed", { modelFailure: "Nothing was measured." }),
    result("oldest"),
  ];
  expect(historyOf(results, null).map((it) => it.id)).toEqual(["oldest", "newest"]);
  expect(historyOf(results, "mock")).toEqual([]);
});

test("a hunk's places leave out its context", () => {
  const numbers = [
    [4, 4],
    [5, null],
    [null, 5],
    [null, 6],
    [6, 7],
  ];
  const lines = numbers.map(([old = null, now = null]) => ({ old, new: now, text: "" }));
  expect(placesOfHunk("a.js", { oldStart: 4, newStart: 4, heading: "", lines })).toEqual([
    { path: "a.js", side: "new", lines: [5, 6] },
    { path: "a.js", side: "old", lines: [5, 5] },
  ]);
});

test("typed lines narrow a hunk down to the bug", () => {
  const hunk: Place[] = [
    { path: "a.js", side: "new", lines: [5, 9] },
    { path: "a.js", side: "old", lines: [5, 6] },
  ];
  const lines = (typed: string) => narrowed(hunk, typed)?.map((place) => place.lines.join("-"));
  expect(lines(" ")).toEqual(["5-9", "5-6"]);
  expect(lines("6, 8 - 20")).toEqual(["6-6", "8-9"]);
  expect([lines("30"), lines("six")]).toEqual([[], undefined]);
});
