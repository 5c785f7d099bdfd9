import type {
  AuditPage,
  AuditState,
  AuditSummary,
  FindingStanding,
  Protocol,
} from "../../generated/api";
import type { Tone } from "../../lib/tone";

export const PROTOCOLS: Record<Protocol, { name: string; purpose: string; how: string }> = {
  project: {
    name: "Project audit",
    purpose: "Find bugs and fix the worst",
    how: "Up to ten reviewers read the code. Fixes are tested, and end as a patch.",
  },
  tribunal: {
    name: "Tribunal",
    purpose: "Judge the codebase and plan the work",
    how: "Eleven lenses, a triage of each finding, and issues to file. It costs the most.",
  },
  "deep-dive": {
    name: "Deep dive",
    purpose: "Understand one area closely",
    how: "Up to 50 files, with a map of their wiring. Two reviewers check each finding.",
  },
  board: {
    name: "Review board",
    purpose: "Check a branch before it ships",
    how: "Its paths choose the auditors, and it gets up to three rounds of fixes.",
  },
};

interface Label {
  label: string;
  tone: Tone;
}

const STATES: Record<AuditState, Label> = {
  running: { label: "Running", tone: "neutral" },
  waiting: { label: "Waits for you", tone: "warning" },
  done: { label: "Done", tone: "neutral" },
  blocked: { label: "Blocked", tone: "danger" },
  stopped: { label: "Stopped", tone: "warning" },
  aborted: { label: "Aborted", tone: "neutral" },
};

export function standingOf({ state, conclusion, isIncomplete }: AuditSummary): Label {
  if (state === "done" && isIncomplete) {
    return { label: "Incomplete", tone: conclusion === "failure" ? "danger" : "warning" };
  }
  if (state !== "done" || conclusion === "neutral") return STATES[state];
  return conclusion === "success"
    ? { label: "Passed", tone: "success" }
    : { label: "Needs work", tone: "danger" };
}

export const STANDINGS: Record<FindingStanding, string> = {
  open: "Open",
  question: "Needs a decision",
  fixed: "Fixed in the patch",
  deferred: "Put off",
  unsure: "Unsure",
  dismissed: "Dismissed",
};

/** What the board's change is called. Empty for the other audits. */
export function sidesOf({ sides }: AuditSummary): string {
  return sides ? `${sides.head} into ${sides.base}` : "";
}

export type LaneLabels = AuditPage["laneLabels"];

export const laneLabel = (labels: LaneLabels, lane: string): string => labels[lane] ?? lane;
