import type { DotStatus, Draft, Overview, RunSummary } from "../../generated/api";
import { capitalize, subjectLine, visible } from "../../lib/format";
import { refreshRuns } from "../../lib/queries";
import { call } from "../../platform";
import { dotState } from "../../screens/dots/dotState";
import { go } from "../navigation";
import { showOverlay, type Overlay } from "../overlay";
import { EVALS, RUNS, dotRoute, inboxRoute, runRoute, type Route } from "../routes";
import { THEMES, chooseTheme } from "../theme";

export interface Entry {
  key: string;
  label: string;
  detail?: string;
  act: () => void | Promise<void>;
}

export function matches(entry: Entry, search: string): boolean {
  const text = `${entry.label} ${entry.detail ?? ""}`.toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => text.includes(word));
}

const action = (label: string, act: Entry["act"]): Entry => ({ key: label, label, act });
const link = (label: string, route: Route) => action(label, () => go(route));
const opens = (label: string, overlay: Overlay) => action(label, () => showOverlay(overlay));

export const SCREENS = [
  link("Inbox", inboxRoute()),
  link("Runs", RUNS),
  link("Audits", { screen: "audits" }),
  link("Evals", EVALS),
  link("Settings", { screen: "settings" }),
];

/** The rare ones show only in a search. */
export function actions({ isOwner, dots }: Overview, searching: boolean): Entry[] {
  const common = isOwner
    ? [opens("Add a dot", { kind: "add-dot" }), link("New review", { screen: "new" })]
    : [];
  if (!searching) return common;
  return [
    ...common,
    ...(isOwner ? [link("Try the demo", { screen: "demo" }), ...dots.flatMap(dotActions)] : []),
    ...(isOwner ? [link("New audit", { screen: "new-audit" })] : []),
    link("Show failed runs", { ...RUNS, status: "failure" }),
    ...THEMES.map((theme) => action(`Use the ${theme} theme`, () => chooseTheme(theme))),
  ];
}

function dotActions(dot: DotStatus): Entry[] {
  const [dotId, name] = [dot.id, visible(dot.name)];
  const thenShow = (command: () => Promise<unknown>) => async () => {
    await command();
    await refreshRuns();
    go(dotRoute(dotId));
  };
  const check = thenShow(() => call("checkDot", { dotId }));
  const resume = thenShow(() => call("pauseDot", { dotId, paused: false }));
  // Pausing expires drafts, so it waits for the confirmation on the dot's page.
  return [
    dot.paused ? action(`Resume ${name}`, resume) : action(`Check ${name} now`, check),
    opens(`Change the settings of ${name}`, { kind: "edit-dot", dot }),
  ].map((entry, index) => ({ ...entry, key: `${dotId} ${index}` }));
}

export function dotEntry(dot: DotStatus): Entry {
  return { ...link(visible(dot.name), dotRoute(dot.id)), key: dot.id, detail: dotState(dot).word };
}

export function runEntry(run: RunSummary): Entry {
  const detail = `${subjectLine(run)} · ${run.result}`;
  return { ...link(visible(run.title), runRoute(run.runId)), key: run.runId, detail };
}

export function draftEntry(draft: Draft): Entry {
  const detail = `${visible(draft.dotName ?? draft.repoName)} · ${capitalize(draft.state)}`;
  return { ...link(visible(draft.title), inboxRoute(draft.id)), key: draft.id, detail };
}
