import { expect, test } from "vitest";
import type { AuditFinding, AuditSummary, Hotspot } from "../../generated/api";
import { layers, tiles } from "./drawings";
import { filtered } from "./filters";
import { standingOf } from "./words";

test("a tile's area is its share of the lines", () => {
  const spots = [
    { path: "a/x.js", lines: 300, pain: 4 },
    { path: "b/y.js", lines: 100, pain: 16 },
  ] as Hotspot[];
  const drawn = tiles(spots, 2).map(({ box, heat }) => [(box.width * box.height) / 100, heat]);
  expect(drawn).toEqual([
    [75, 0.5],
    [25, 1],
  ]);
  expect(tiles([], 2)).toEqual([]);
});

test("a file stands left of its imports, and a cycle loses no file", () => {
  const columns = (imports: Record<string, string[]>) =>
    layers(Object.entries(imports).map(([path, imports]) => ({ path, imports, mission: 1 }))).map(
      (column) => column.map(({ path }) => path).join(),
    );
  expect(columns({ c: [], a: ["b", "c"], b: ["c"], d: [] })).toEqual(["a,d", "b", "c"]);
  expect(columns({ a: ["b", "a"], b: ["a"] })).toEqual(["b", "a"]);
});

test("the filters combine, and a marked finding is no longer open", () => {
  const finding = (id: string, fields: object) =>
    ({
      ...{ id, standing: "open", notARisk: null, severity: "high", lanes: ["appsec"] },
      ...{ title: "", evidence: "", places: [{ path: "src/Cart.js" }], ...fields },
    }) as AuditFinding;
  const all = [
    finding("one", {}),
    finding("two", { severity: "low", places: [] }),
    finding("three", { notARisk: "It is guarded." }),
  ];
  const ids = (filters: object) => filtered(all, filters).map(({ id }) => id);
  expect([ids({}), ids({ show: "closed" })]).toEqual([["one", "two"], ["three"]]);
  expect(ids({ show: "all", search: "cart", lane: "appsec" })).toEqual(["one", "three"]);
  expect([ids({ severity: "low" }), ids({ lane: "infra" })]).toEqual([["two"], []]);
});

test("an audit that left work undone is never labelled Done", () => {
  const label = (conclusion: string, isIncomplete: boolean) =>
    standingOf({ state: "done", conclusion, isIncomplete } as AuditSummary).label;
  expect([label("neutral", false), label("neutral", true)]).toEqual(["Done", "Incomplete"]);
  expect([label("failure", false), label("failure", true)]).toEqual(["Needs work", "Incomplete"]);
});
