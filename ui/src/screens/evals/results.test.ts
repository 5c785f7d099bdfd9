import { expect, test } from "vitest";
import type { EvalSummary } from "../../generated/api";
import { historyOf, placesOfHunk } from "./results";

const result = (id: string, rest: Partial<EvalSummary> = {}) =>
  ({ id, model: null, isMock: false, only: [], ...rest }) as EvalSummary;

test("a chart has one reviewer's whole evals, and never a mock's", () => {
  const results = [
    result("newest"),
    result("mock", { model: "mock", isMock: true }),
    result("subset", { only: ["dogfood"] }),
    result("other", { model: "ollama:small" }),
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
