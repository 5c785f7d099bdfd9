import { useEffect, useState } from "react";
import { Icon } from "../../components/Icon";
import { ErrorNotice } from "../../components/States";
import { count, visible, visibleLines } from "../../lib/format";
import { KeyButton } from "../run/KeyButton";
import { notSent } from "./drafts";
import type { Recent } from "./useDecisions";

interface Props {
  last?: Recent;
  onUndo?: () => void;
  undoKey?: string;
  errors: Error[];
  onDismiss: () => void;
}

/** What the last decision did, and the way to take it back. */
export function Outcome({ last, onUndo, undoKey, errors, onDismiss }: Props) {
  const stuck = notSent(last?.drafts ?? []);
  const decided = last?.drafts.filter((draft) => !stuck.includes(draft)) ?? [];
  const [only, second] = decided;
  return (
    <div className="outcome">
      {errors[0] && (
        <div className="row refusal">
          <div className="grow">
            <ErrorNotice error={errors[0]} />
            {errors.length > 1 && (
              <p className="small">{count(errors.length, "draft")} could not be decided.</p>
            )}
          </div>
          <button className="icon-button" onClick={onDismiss}>
            <Icon name="close" label="Dismiss" />
          </button>
        </div>
      )}
      <div role="status">
        {stuck[0] && (
          <p className="notice tone-danger lines">
            <strong>Not sent{stuck.length > 1 && `: ${count(stuck.length, "draft")}`}. </strong>
            <span className="notice-text">{visibleLines(stuck[0].note ?? "")}</span>
          </p>
        )}
        {last && only && (
          <div className="undo-bar row">
            <p className="grow truncate">
              <strong>{last.decision === "approve" ? "Approved" : "Rejected"}</strong>{" "}
              {second ? count(decided.length, "draft") : visible(only.title)}
            </p>
            {onUndo && last.decision === "approve" && (
              <Countdown key={last.until} until={last.until} />
            )}
            {onUndo && (
              <KeyButton shortcut={undoKey} onPress={onUndo}>
                Undo
              </KeyButton>
            )}
          </div>
        )}
      </div>
    </div>
  );
}

function Countdown({ until }: { until: number }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  // A screen reader would read out each second.
  return (
    <span className="muted small nowrap" aria-hidden>
      Goes out in {Math.max(0, Math.ceil((until - now) / 1000))} s
    </span>
  );
}
