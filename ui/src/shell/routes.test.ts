import { expect, test } from "vitest";
import { RUNS, citationRoute, href, inboxRoute, parseRoute, runRoute, type Route } from "./routes";

test("a route survives its own address, whatever a name holds", () => {
  const odd = "a/b?c#d&e=f %20+é<script>";
  const routes: Route[] = [
    RUNS,
    { screen: "runs", page: 12 },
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
  for (const hash of ["#/runs/%E0%A4%A", "#/runs/r1/nope", "#elsewhere"]) {
    expect(parseRoute(hash)).toEqual({ screen: "unknown" });
  }
  for (const hash of ["", "#/", "#/runs?page=0", "#/runs?page=-3", "#/runs?page=1e99"]) {
    expect(parseRoute(hash)).toEqual(RUNS);
  }
});
