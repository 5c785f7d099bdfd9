import { useState } from "react";
import type { Decide, DecidedDraft } from "../../generated/api";
import { CommandError, call } from "../../platform";
import { refreshDrafts } from "./queries";

/** Longer than a double tap, whose second half would otherwise approve the next draft. */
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
  const [underWay, setUnderWay] = useState(0);
  const [pauses, setPauses] = useState(0);
  const forget = (gone: Recent) => setRecent((all) => all.filter((each) => each !== gone));

  /** Gives whether the decision was taken. */
  const decide = async (decision: Decide, draftIds: string[], reason?: string) => {
    setUnderWay((count) => count + 1);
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
      return true;
    } catch (thrown) {
      setErrors([CommandError.from(thrown)]);
      await refreshDrafts();
      return false;
    } finally {
      setUnderWay((count) => count - 1);
      setPauses((count) => count + 1);
      setTimeout(() => setPauses((count) => count - 1), PAUSE_MS);
    }
  };

  return {
    decide,
    isDeciding: underWay > 0,
    /** It lasts a moment longer than `isDeciding`. */
    busy: underWay + pauses > 0,
    last: recent.at(-1),
    errors,
    dismissErrors: () => setErrors([]),
  };
}
