import { expect, test } from "vitest";
import { ROW_HEIGHT, rowsInView, rowsOf } from "./diffRows";

test("a hunk's header counts its lines as git does", () => {
  const lines = [
    { old: 4, new: 4, text: "kept" },
    { old: 5, new: null, text: "gone" },
    { old: null, new: 5, text: "one" },
    { old: null, new: 6, text: "two" },
  ];
  expect(rowsOf([{ oldStart: 4, newStart: 4, heading: "total()", lines }])).toEqual([
    "@@ -4,2 +4,3 @@ total()",
    ...lines,
  ]);
});

test("every row in the window is drawn, and few beyond it", () => {
  const [rowCount, height] = [50_000, 900];
  for (let top = 2000; top > -rowCount * ROW_HEIGHT; top -= 777) {
    const [from, to] = rowsInView(rowCount, top, height);
    expect(from).toBeLessThanOrEqual(Math.max(0, Math.floor(-top / ROW_HEIGHT)));
    expect(to).toBeGreaterThanOrEqual(Math.min(rowCount, Math.ceil((height - top) / ROW_HEIGHT)));
    expect(to - from).toBeLessThanOrEqual(200);
  }
});
