import { expect, test } from "vitest";
import type { Outcome, TestResult } from "../generated/api";
import { countOutcomes, countSentence, coverageOf, mergeTests } from "./tests";

const result = (id: string, outcome: Outcome) => ({ id, outcome }) as TestResult;
const sentence = (...outcomes: Outcome[]) =>
  countSentence(countOutcomes(outcomes.map((outcome) => result("", outcome))));

test("a skipped test never ran", () => {
  expect(sentence("skipped", "failed", "passed")).toBe(
    "2 tests ran: 1 passed, 1 failed. 1 was skipped.",
  );
  expect(sentence("skipped", "skipped")).toBe("No test ran. 2 were skipped.");
  expect(sentence("flaky")).toBe("1 test ran: 1 flaky.");
});

test("a judged result takes the place of the first one", () => {
  const known = [result("a", "failed"), result("b", "passed")];
  expect(mergeTests(known, [result("a", "flaky")])).toEqual([result("a", "flaky"), known[1]]);
});

test("coverage is green only when lines are known to have run", () => {
  const tone = (known: boolean, covered: number[], uncovered: number[]) =>
    coverageOf({ path: "a.js", known, covered, uncovered }).tone;
  expect([tone(false, [], []), tone(true, [], [])]).toEqual(["neutral", "neutral"]);
  expect([tone(true, [1], [2]), tone(true, [1], [])]).toEqual(["warning", "success"]);
});
