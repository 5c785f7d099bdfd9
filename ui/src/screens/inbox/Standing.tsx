import type { Draft } from "../../generated/api";
import { visible, visibleLines } from "../../lib/format";
import { IssueAnchor } from "../trackers/IssueAnchor";
import { delayOf, stateOf } from "./drafts";

/** What became of the draft, or why it is held or waits. */
export function Standing({ draft }: { draft: Draft }) {
  const { state, note } = draft;
  if (state === "waiting" && note === null) return null;
  const { label, tone } = stateOf(draft);
  const delay = delayOf(draft);
  return (
    <div className={`notice standing tone-${tone}`}>
      <p className="lines">
        {state !== "waiting" && <strong>{label}. </strong>}
        <span className="notice-text">
          {state === "approved" && !delay && "It goes out in a moment. "}
          {note && `${visibleLines(note)} `}
          {state !== "waiting" && draft.isBranchDeleted && "Its branch was deleted. "}
          {state !== "expired" && draft.lapse && `${visible(draft.lapse.why)} `}
          {delay && `The next try is at ${new Date(delay.until).toLocaleTimeString()}.`}
          {state === "sent" && !draft.pause && <Place draft={draft} />}
        </span>
      </p>
    </div>
  );
}

function Place({ draft: { kind, sentTo, issue } }: { draft: Draft }) {
  if (sentTo === null) {
    return kind === "run_untrusted"
      ? "Its commit has a new run."
      : "It is kept in the app, and nowhere else.";
  }
  const lead = !issue
    ? "It is in"
    : kind === "ticket_comment"
      ? "It is a comment on"
      : "It is filed as";
  return (
    <>
      {lead} <IssueAnchor issue={{ key: issue?.key ?? visible(sentTo), url: sentTo }} />
    </>
  );
}
