import { expect, test } from "vitest";
import { ago, duration, subjectLine, visible, withoutFlags } from "./format";

test("a duration rounds into the next unit cleanly", () => {
  expect([0.04, 48.4, 999.7, 1540, 59_800, 125_000].map(duration)).toEqual([
    "0.0 ms",
    "48 ms",
    "1.0 s",
    "1.5 s",
    "1 min 0 s",
    "2 min 5 s",
  ]);
});

test("a time reads as an age, also when the clocks disagree", () => {
  const at = "2030-01-01T12:00:00Z";
  const after = (minutes: number) => ago(at, Date.parse(at) + minutes * 60_000);
  expect([-5, 1, 150, 3000].map(after)).toEqual([
    "just now",
    "1 minute ago",
    "2 hours ago",
    "2 days ago",
  ]);
});

test("the subject line uses the names that the change has", () => {
  const line = (baseName: string | null, headName: string | null) =>
    subjectLine({ repoName: "shop", baseName, headName });
  expect(line("main", "ab".repeat(20))).toBe("shop · abababa into main");
  expect(line("HEAD", null)).toBe("shop · against HEAD");
  expect(line(null, null)).toBe("shop");
});

test("characters that hide or reorder text are spelled out", () => {
  expect(visible("a\u202Egpj.exe\n")).toBe("a‹U+202E›gpj.exe‹U+000A›");
  expect(visible("\tgröße 🙂")).toBe("\tgröße 🙂");
});

test("a reason loses its flags and nothing else", () => {
  const reason =
    "It stopped (status 1). Allow it (--allow-network), or skip it (--skip-lens infra).";
  expect(withoutFlags(reason)).toBe("It stopped (status 1). Allow it, or skip it.");
});
