import { expect, test } from "vitest";
import {
  RUNS,
  citationRoute,
  dotRoute,
  href,
  inboxRoute,
  parseRoute,
  runRoute,
  type Route,
} from "./routes";

test("a route survives its own address, whatever a name holds", () => {
  const odd = "a/b?c#d&e=f %20+é<script>";
  const routes: Route[] = [
    RUNS,
    { screen: "runs", page: 12 },
    { ...RUNS, search: odd, dotId: odd, status: "active" },
    { ...dotRoute(odd), search: odd, page: 2 },
    { screen: "home" },
    { screen: "settings" },
    { screen: "new" },
    inboxRoute(),
    inboxRoute(odd),
    runRoute(odd, "steps"),
    { ...runRoute("r1", "files"), area: odd },
    citationRoute("r1", { path: odd, line: 7, side: "old" }),
  ];
  for (const route of routes) expect(parseRoute(href(route))).toEqual(route);
});

test("any address gives a route that its own address gives again", () => {
  const starts = ["runs", "runs/r1/files", "dots", "inbox", "audits", "audits/a", "evals", ""];
  const pieces = ["/", "?", "&", "%", "%2F", "é", "+", "page=2", "line=7", "file=a", "lane=b", "#"];
  let seed = 1;
  const pick = (from: string[]) => from[(seed = (seed * 48271) % 2147483647) % from.length];
  for (let round = 0; round < 5000; round++) {
    const rest = Array.from({ length: round % 7 }, () => pick(pieces));
    const address = href(parseRoute(["#/", pick(starts), ...rest].join("")));
    expect(href(parseRoute(address))).toBe(address);
  }
});

test("a broken address gives a page, not a crash", () => {
  for (const hash of ["#/runs/%E0%A4%A", "#/runs/r1/nope", "#/dots", "#elsewhere"]) {
    expect(parseRoute(hash)).toEqual({ screen: "unknown" });
  }
  for (const hash of [
    "#/runs?status=nope",
    "#/runs?page=0",
    "#/runs?page=-3",
    "#/runs?page=1e99",
  ]) {
    expect(parseRoute(hash)).toEqual(RUNS);
  }
});
