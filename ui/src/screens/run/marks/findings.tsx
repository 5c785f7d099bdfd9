import { Badge } from "../../../components/Badge";
import type { DraftState, MarkOnRun } from "../../../generated/api";
import { visibleLines } from "../../../lib/format";
import { href, inboxRoute } from "../../../shell/routes";
import { useRunContext } from "./context";
import "./marks.css";

interface Finding {
  runId: string;
  id: string;
}

const DRAFT_WORDS: Record<DraftState, string> = {
  waiting: "Draft waits in the Inbox",
  approved: "Draft approved",
  sent: "Defect filed",
  failed: "Draft could not be sent",
  rejected: "Draft rejected",
  expired: "Draft expired",
};

export function DraftLinks({ runId, id }: Finding) {
  const links = useRunContext(runId)?.drafts.filter(({ findingId }) => findingId === id);
  return links?.map(({ draftId, state }) => (
    <a key={draftId} className="draft-link" href={href(inboxRoute(draftId))}>
      {DRAFT_WORDS[state]} →
    </a>
  ));
}

/** Shows on a finding that the previous push did not have. */
export function NewBadge({ runId, id }: Finding) {
  const isNew = useRunContext(runId)?.since?.new.some((finding) => finding.id === id);
  return isNew && <Badge tone="warning">New</Badge>;
}

/** The push that a mark comes from, and its note. `said` is such as `Passed`. */
export function MarkNote({ mark, said }: { mark: MarkOnRun; said: string }) {
  const { fromPush, tryAgain, note } = mark;
  return (
    <>
      {(fromPush !== null || tryAgain) && (
        <p className="muted">
          {said} {fromPush === null ? "earlier" : `on push ${fromPush}`}.
          {tryAgain && " Its code changed since."}
        </p>
      )}
      {note && <p className="mark-note lines">{visibleLines(note)}</p>}
    </>
  );
}
