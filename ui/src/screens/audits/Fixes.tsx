import { Badge } from "../../components/Badge";
import { ErrorNotice } from "../../components/States";
import type { Audit, FixBatch } from "../../generated/api";
import { visible } from "../../lib/format";
import { HunkView } from "../evals/HunkView";
import { useAuditChange, useExport } from "./queries";

export function Fixes({ audit, isOwner }: { audit: Audit; isOwner: boolean }) {
  const { runId, fixes, branch } = audit;
  const [saving, branching] = [useExport(runId), useAuditChange("branchAudit")];
  const error = saving.error ?? branching.error;
  return (
    <div className="stack">
      {isOwner && fixes.some(({ isKept }) => isKept) && audit.state !== "running" && (
        <div className="row wrap">
          <button className="button" onClick={() => saving.mutate("patch")}>
            Save the patch…
          </button>
          {branch === null && (
            <button
              className="button"
              disabled={branching.isPending}
              onClick={() => branching.mutate({ runId })}
            >
              Put it on a new branch
            </button>
          )}
          <span className="muted small" role="status">
            {branch === null
              ? "A model wrote these fixes. Read them before you use them."
              : `The fixes are on the branch ${visible(branch)}. Nothing is pushed.`}
          </span>
        </div>
      )}
      {error && <ErrorNotice error={error} />}
      {fixes.map((batch) => (
        <Batch key={batch.round} batch={batch} />
      ))}
    </div>
  );
}

function Batch({ batch: { round, isKept, verdict, explanations, diffs } }: { batch: FixBatch }) {
  return (
    <article className="card stack" aria-label={`Round ${round}`}>
      <div className="row">
        <h2>Round {round}</h2>
        <Badge tone={isKept ? "success" : "danger"}>{isKept ? "In the patch" : "Not kept"}</Badge>
      </div>
      <p>{visible(verdict)}</p>
      {explanations.map((text, at) => (
        <p key={at} className="muted">
          The model says: {visible(text)}
        </p>
      ))}
      {diffs.flatMap(({ path, hunks }) =>
        hunks.map((hunk, at) => (
          <HunkView key={`${path} ${at}`} path={path} hunk={hunk} marked={[]} />
        )),
      )}
    </article>
  );
}
