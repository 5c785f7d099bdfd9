import { expect, test } from "vitest";
import type { Check, Risk } from "../../../generated/api";
import { progress, tasksOf } from "./tasks";

test("a blocked task, and one whose code changed, are not done", () => {
  const pass = { verdict: "pass", tryAgain: false } as const;
  expect(progress([pass, { ...pass, verdict: "fail" }, undefined])).toBe("2 of 3 done");
  expect(progress([pass, { ...pass, tryAgain: true }, { ...pass, verdict: "blocked" }])).toBe(
    "1 of 3 done, 1 blocked",
  );
});

test("a risk is a task of its own only when no check has steps for it", () => {
  const check = (id: string, more: Partial<Check>) =>
    ({ id, steps: ["Pay."], expected: null, result: null, riskIds: [], ...more }) as Check;
  const risk = (id: string) => ({ id, area: "Cart", title: "Rounding", userImpact: "Off" }) as Risk;
  const checks = [
    check("open", { riskIds: ["a"] }),
    check("settled", { riskIds: ["b"], result: { passed: true, note: "" } }),
    check("idea", { riskIds: ["c"], steps: [] }),
  ];
  const tasks = tasksOf(checks, ["a", "b", "c"].map(risk));
  expect(tasks.map(({ id }) => id)).toEqual(["open", "c"]);
  expect(tasks[1]?.title).toBe("Try Cart for this risk: Rounding");
});
