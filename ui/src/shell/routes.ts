import type { Citation, RunStatus, Side } from "../generated/api";

export const TABS = [
  "review",
  "files",
  "tests",
  "artifacts",
  "browser",
  "comment",
  "steps",
] as const;
export type Tab = (typeof TABS)[number];

export interface RunRoute {
  screen: "run";
  runId: string;
  tab: Tab;
  /** Changed files shows only this area. */
  area?: string;
  /** Changed files shows the diff in place of the groups. */
  raw?: boolean;
  /** The diff shows only this file, and marks the line if one is given. */
  file?: string;
  line?: number;
  side?: Side;
  /** The id of the bug or the test to bring into view. */
  focus?: string;
}

export const RUN_STATUSES: RunStatus[] = ["failure", "success", "neutral", "active", "stopped"];

interface RunFilters {
  page: number;
  search?: string;
  status?: RunStatus;
}

export type RunsRoute = RunFilters & { screen: "runs"; dotId?: string };
export type DotRoute = RunFilters & { screen: "dot"; dotId: string };
/** A screen with a list of runs. */
export type ListRoute = RunsRoute | DotRoute;

export interface EvalsRoute {
  screen: "evals";
  /** Default: the newest. */
  result?: string;
  /** The result to compare it with. */
  against?: string;
  fixture?: string;
}

const AUDIT_TABS = ["findings", "lanes", "hotspots", "wiring", "fixes", "report"] as const;
export type AuditTab = (typeof AUDIT_TABS)[number];
/** The filters of the findings, and the one that is open. */
const AUDIT_KEYS = ["search", "show", "severity", "lane", "finding"] as const;

export interface AuditRoute extends Partial<Record<(typeof AUDIT_KEYS)[number], string>> {
  screen: "audit";
  runId: string;
  /** Default: the one that suits how the audit stands. */
  tab?: AuditTab;
}

export type Route =
  | AuditRoute
  | { screen: "audits" }
  | { screen: "new-audit" }
  | EvalsRoute
  | ListRoute
  | { screen: "home" }
  | { screen: "settings" }
  | { screen: "inbox"; draftId?: string }
  | { screen: "new" }
  | { screen: "demo" }
  | { screen: "unknown" }
  | RunRoute;

export const RUNS: RunsRoute = { screen: "runs", page: 1 };

export const EVALS: EvalsRoute = { screen: "evals" };
const EVALS_KEYS = ["result", "against", "fixture"] as const;

export function dotRoute(dotId: string): DotRoute {
  return { screen: "dot", dotId, page: 1 };
}

export function runRoute(runId: string, tab: Tab = "review"): RunRoute {
  return { screen: "run", runId, tab };
}

export function auditRoute(runId: string, tab?: AuditTab): AuditRoute {
  return { screen: "audit", runId, tab };
}

export function inboxRoute(draftId?: string): Route {
  return { screen: "inbox", draftId };
}

export function citationRoute(runId: string, { path, line, side }: Citation): RunRoute {
  return { ...runRoute(runId, "files"), raw: true, file: path, line, side };
}

export function href(route: Route): string {
  if (route.screen === "home") return "#/";
  if (route.screen === "runs" || route.screen === "dot") return listHref(route);
  if (route.screen === "inbox" && route.draftId) {
    return `#/inbox/${encodeURIComponent(route.draftId)}`;
  }
  if (route.screen === "evals") return withQuery("#/evals", route, EVALS_KEYS);
  if (route.screen === "audit") {
    const path = ["#/audits", encodeURIComponent(route.runId), route.tab].filter(Boolean).join("/");
    return withQuery(path, route, AUDIT_KEYS);
  }
  if (route.screen !== "run") return `#/${route.screen}`;
  const path = `#/runs/${encodeURIComponent(route.runId)}/${route.tab}`;
  return withQuery(path, route, ["area", "raw", "file", "line", "side", "focus"]);
}

function withQuery<Key extends string>(
  path: string,
  route: Partial<Record<Key, string | number | boolean>>,
  keys: readonly Key[],
): string {
  const query = new URLSearchParams();
  for (const key of keys) if (route[key]) query.set(key, String(route[key]));
  return [path, query.toString()].filter(Boolean).join("?");
}

function listHref({ screen, dotId, page, search, status }: ListRoute): string {
  const query = new URLSearchParams();
  if (search) query.set("search", search);
  if (dotId && screen === "runs") query.set("dot", dotId);
  if (status) query.set("status", status);
  if (page > 1) query.set("page", String(page));
  const path = screen === "runs" ? "#/runs" : `#/dots/${encodeURIComponent(dotId)}`;
  return [path, query.toString()].filter(Boolean).join("?");
}

function parseFilters(query: URLSearchParams): RunFilters {
  return {
    page: positive(query.get("page")) ?? 1,
    search: query.get("search") ?? undefined,
    status: RUN_STATUSES.find((status) => status === query.get("status")),
  };
}

export function parseRoute(hash: string): Route {
  const [path = "", search] = hash.replace(/^#\/?/, "").split("?");
  const [screen = "", id, tabName = "review"] = path.split("/");
  const query = new URLSearchParams(search);
  if (screen === "") return { screen: "home" };
  if (screen === "new" || screen === "demo" || screen === "settings") return { screen };
  if (screen === "evals") {
    const [result, against, fixture] = EVALS_KEYS.map((key) => query.get(key) ?? undefined);
    return { screen, result, against, fixture };
  }
  if (screen === "new-audit" || (screen === "audits" && !id)) return { screen };
  if (screen === "audits") {
    const given = AUDIT_KEYS.flatMap((key) => query.getAll(key).map((it) => [key, it] as const));
    const tab = AUDIT_TABS.find((name) => name === tabName);
    const runId = decode(id ?? "");
    if (!runId) return { screen: "unknown" };
    return { ...Object.fromEntries(given), ...auditRoute(runId, tab) };
  }
  if (screen === "inbox") return inboxRoute(id ? decode(id) : undefined);
  const dotId = screen === "dots" && id ? decode(id) : undefined;
  if (dotId) return { ...dotRoute(dotId), ...parseFilters(query) };
  if (screen !== "runs") return { screen: "unknown" };
  if (!id) return { screen, dotId: query.get("dot") ?? undefined, ...parseFilters(query) };

  const tab = TABS.find((name) => name === tabName);
  const runId = decode(id);
  if (!tab || !runId) return { screen: "unknown" };
  return {
    ...runRoute(runId, tab),
    area: query.get("area") ?? undefined,
    raw: query.has("raw") || undefined,
    file: query.get("file") ?? undefined,
    focus: query.get("focus") ?? undefined,
    line: positive(query.get("line")),
    side: (["old", "new"] as const).find((side) => side === query.get("side")),
  };
}

function positive(text: string | null): number | undefined {
  return text !== null && /^[1-9]\d{0,7}$/.test(text) ? Number(text) : undefined;
}

function decode(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}
