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
