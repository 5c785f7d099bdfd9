import { Ago } from "../../../components/Ago";
import { CopyButton } from "../../../components/CopyButton";
import type { RemarkKind } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { useRunContext } from "./context";

const SAID: Record<RemarkKind, string> = {
  "not-a-risk": "Marked Not a risk",
  rejected: "Draft rejected",
};

/** What testers said of similar findings. It hides nothing. */
export function Memory({ runId, id }: { runId: string; id: string }) {
  const memory = useRunContext(runId)?.memory.find(({ findingId }) => findingId === id);
  if (!memory) return null;
  return (
    <div className="memory stack" role="note" aria-label="Said of similar findings">
      <strong className="small">Said of similar findings</strong>
      {memory.remarks.map(({ kind, title, path, reason, at }, index) => (
        <div key={index}>
          {reason && <p>{visible(reason)}</p>}
          <p className="muted small">
            {SAID[kind]} <Ago timestamp={at} />: {visible(title)}
            {path && ` (${visible(path)})`}
          </p>
        </div>
      ))}
      {memory.rule && (
        <details>
          <summary>Make it a rule</summary>
          <div className="stack">
            <p className="muted small">
              Add this line to <code>.localdost/review.md</code> on the base branch. A model reads
              that file in each review.
            </p>
            <pre className="output">{memory.rule}</pre>
            <div>
              <CopyButton label="Copy the line" text={memory.rule} />
            </div>
          </div>
        </details>
      )}
    </div>
  );
}
