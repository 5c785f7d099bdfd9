import { ErrorNotice } from "../../components/States";
import type { Audit, FilingOutcome } from "../../generated/api";
import { capitalize, number, visible } from "../../lib/format";
import type { Tone } from "../../lib/tone";
import { href, inboxRoute } from "../../shell/routes";
import { useAuditChange } from "./queries";

const TONES: Record<FilingOutcome, Tone> = {
  drafted: "success",
  scripted: "success",
  skipped: "neutral",
  failed: "danger",
};

interface Props {
  audit: Audit;
  fileable: string[];
  selected: string[];
  onSelect: (ids: string[]) => void;
}

export function FilingBar({ audit, fileable, selected, onSelect }: Props) {
  const filing = useAuditChange("fileFindings");
  // A question is ticked by itself, so that none passes for a fix.
  const faults = audit.findings.filter((it) => it.standing === "open" && fileable.includes(it.id));
  const file = (asScript: boolean) =>
    filing.mutate(
      { runId: audit.runId, findingIds: selected, withQuestions: true, asScript },
      { onSuccess: () => onSelect([]) },
    );
  const isIdle = selected.length === 0 || filing.isPending;
  return (
    <>
      <div className="row wrap">
        <button className="button primary" disabled={isIdle} onClick={() => file(false)}>
          Draft {selected.length > 0 && number(selected.length)} in the Inbox
        </button>
        {audit.protocol === "tribunal" && (
          <button className="button" disabled={isIdle} onClick={() => file(true)}>
            Write a script instead
          </button>
        )}
        <button
          className="button"
          disabled={selected.length + faults.length === 0}
          onClick={() => onSelect(selected.length > 0 ? [] : faults.map(({ id }) => id))}
        >
          {selected.length > 0 ? "Select none" : "Select all shown"}
        </button>
        <span className="muted small">Nothing is filed until you approve it.</span>
      </div>
      {filing.error && <ErrorNotice error={filing.error} />}
      <div role="status">
        {filing.data && (
          <ul className="rows padded small">
            {filing.data.rows.map(({ name, outcome, detail, draftId }) => (
              <li key={name}>
                <p>
                  <strong className={`tone-${TONES[outcome]}`}>
                    {capitalize(outcome)}: {visible(name)}.
                  </strong>{" "}
                  {visible(detail)}{" "}
                  {draftId && <a href={href(inboxRoute(draftId))}>Open the draft</a>}
                </p>
              </li>
            ))}
            {filing.data.script && <li>The script is {visible(filing.data.script)}</li>}
          </ul>
        )}
      </div>
    </>
  );
}
