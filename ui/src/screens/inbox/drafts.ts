import type {
  ActionKind,
  Actor,
  Basis,
  DecidedDraft,
  Delay,
  Draft,
  DraftState,
  Tray,
} from "../../generated/api";
import type { Tone } from "../../lib/tone";

export type { Tray };
export const TRAYS: readonly Tray[] = ["waiting", "not-sent", "done"];

/** An approval that waits for its service has not been sent either. */
export function trayOf({ state, sending }: Pick<Draft, "state" | "sending">): Tray {
  if (state === "waiting") return "waiting";
  return state === "failed" || (state === "approved" && sending.waits > 0) ? "not-sent" : "done";
}

/** The drafts of a decision that it did not leave as the person meant: their sending went wrong. */
export function notSent(drafts: DecidedDraft[]): DecidedDraft[] {
  return drafts.filter(({ state, isDelayed }) => state === "failed" || isDelayed);
}

export const KINDS: Record<ActionKind, { name: string; rule: string; approve: string }> = {
  file_defect: { name: "File a defect", rule: "File defects", approve: "Approve and file" },
  issue_create: { name: "Create an issue", rule: "Create issues", approve: "Approve and file" },
  ticket_comment: {
    name: "Comment on a ticket",
    rule: "Comment on tickets",
    approve: "Approve and comment",
  },
  run_untrusted: {
    name: "Run untrusted code",
    rule: "Run untrusted code",
    approve: "Approve and run",
  },
  post_report: { name: "Post a report", rule: "Post reports", approve: "Approve and post" },
  audit_pause: { name: "Answer an audit", rule: "Questions of audits", approve: "Answer" },
};

interface Label {
  label: string;
  tone: Tone;
}

export const BASES: Record<Basis, Label> = {
  reproduced: { label: "Reproduced", tone: "danger" },
  "behavior-change": { label: "Ran before and after", tone: "warning" },
  "by-hand": { label: "Failed by hand", tone: "danger" },
  reading: { label: "Found by reading the code", tone: "warning" },
};

export const STATES: Record<DraftState, Label> = {
  waiting: { label: "Waiting", tone: "warning" },
  approved: { label: "Approved", tone: "success" },
  sent: { label: "Sent", tone: "success" },
  failed: { label: "Not sent", tone: "danger" },
  rejected: { label: "Rejected", tone: "neutral" },
  expired: { label: "Expired", tone: "neutral" },
};

/** Set while an approved draft waits for its service. */
export function delayOf({ state, sending }: Draft): Delay | null {
  return state === "approved" ? sending.delay : null;
}

export function stateOf(draft: Draft): Label {
  if (draft.pause && draft.state === "sent") return { label: "Answered", tone: "success" };
  return delayOf(draft) ? { label: "Waits to send", tone: "warning" } : STATES[draft.state];
}

export const ACTORS: Record<Actor, string> = {
  window: "in the app",
  terminal: "in the terminal",
  owner: "with the owner's token",
  phone: "with the phone token",
  github: "on GitHub",
  localdost: "by localdost",
};

export function isOpen({ state }: Pick<Draft, "state">): boolean {
  return state === "waiting" || state === "failed";
}

export function mayDecide({ kind }: Pick<Draft, "kind">, isOwner: boolean): boolean {
  return isOwner || (kind !== "run_untrusted" && kind !== "audit_pause");
}

/** What to open once `decided` have left the list: the next draft down, or else the next one up. */
export function nextAfter(ids: string[], current: string, decided: string[]): string | undefined {
  const at = Math.max(0, ids.indexOf(current));
  const stays = (id: string) => !decided.includes(id);
  return ids.slice(at).find(stays) ?? ids.slice(0, at).findLast(stays);
}
