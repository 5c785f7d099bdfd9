import { useRef, useState } from "react";
import type { Decide, DecidedDraft } from "../../generated/api";
import { CommandError, call } from "../../platform";
import { refreshDrafts } from "./queries";

/** Longer than a double click, whose second half would otherwise decide the next draft. */
const PAUSE_MS = 500;
/** A rejection can be undone for good, so this only says how long the offer shows. */
const OFFER_MS = 8000;

/** A decision that was just made. */
export interface Recent {
  decision: Decide;
  drafts: DecidedDraft[];
  canUndo: boolean;
  /** In milliseconds since 1970. */
  until: number;
}

function recentOf(decision: Decide, drafts: DecidedDraft[]): Recent {
  // A draft that is sent again goes at once.
  const sendTimes = drafts.flatMap(({ sendAt }) => (sendAt && sendAt > Date.now() ? sendAt : []));
  const waits = decision === "approve" && sendTimes.length > 0;
  return {
    decision,
    drafts,
    canUndo: waits || decision === "reject",
    until: waits ? Math.min(...sendTimes) : Date.now() + OFFER_MS,
  };
}

/** `onDecided` gets the drafts that were decided, once the lists show it. */
export function useDecisions(onDecided: (decision: Decide, ids: string[]) => void) {
  const [recent, setRecent] = useState<Recent[]>([]);
  const [errors, setErrors] = useState<Error[]>([]);
  const [busy, setBusy] = useState(false);
  // Two clicks can come before the next render.
  const locked = useRef(false);
  const forget = (gone: Recent) => setRecent((all) => all.filter((each) => each !== gone));

  const send = async (decision: Decide, draftIds: string[], reason?: string) => {
    try {
      const { drafts, refused } = await call("decideDrafts", { draftIds, decision, reason });
      setErrors(refused.map((error) => CommandError.from(error)));
      const isOther = (each: Recent) => !each.drafts.some(({ id }) => draftIds.includes(id));
      setRecent((all) => all.filter(isOther));
      if (decision !== "undo") {
        const made = recentOf(decision, drafts);
        setRecent((all) => [...all, made]);
        setTimeout(() => forget(made), made.until - Date.now());
      }
      await refreshDrafts();
      onDecided(
        decision,
        drafts.map(({ id }) => id),
      );
    } catch (thrown) {
      setErrors([CommandError.from(thrown)]);
      await refreshDrafts();
    }
  };

  const decide = (decision: Decide, draftIds: string[], reason?: string) => {
    // Only an approval has no step before it and no way back after it.
    if (locked.current && decision === "approve") return;
    locked.current = true;
    setBusy(true);
    void send(decision, draftIds, reason).then(() =>
      setTimeout(() => {
        locked.current = false;
        setBusy(false);
      }, PAUSE_MS),
    );
  };

  return { decide, busy, last: recent.at(-1), errors, dismissErrors: () => setErrors([]) };
}
