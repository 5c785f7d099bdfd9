import { expect, test } from "vitest";
import { resultOf } from "./tone";

test("only a complete success is green, and a failure is never softened", () => {
  const tones = (incomplete: boolean) =>
    (["success", "neutral", "failure"] as const).map((each) => resultOf(each, incomplete).tone);
  expect(tones(false)).toEqual(["success", "neutral", "danger"]);
  expect(tones(true)).toEqual(["warning", "warning", "danger"]);
});
