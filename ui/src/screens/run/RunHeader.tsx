import { useRef } from "react";
import { Ago } from "../../components/Ago";
import { ErrorNotice, Spinner } from "../../components/States";
import type { Run } from "../../generated/api";
import { duration, subjectLine, visible } from "../../lib/format";
import { forgetRun, useChange } from "../../lib/queries";
import { go, redirect } from "../../shell/navigation";
import { RUNS, runRoute } from "../../shell/routes";

export function RunHeader({ run }: { run: Run }) {
  const { runId, subject } = run;
  const again = useChange("checkAgain");
  const checkAgain = () =>
    again.mutate({ runId }, { onSuccess: (next) => go(runRoute(next.runId)) });

  return (
    <>
      <header className="page-head run-head">
        <div className="grow">
          <h1>{visible(subject.title)}</h1>
          <p className="muted">
            {subjectLine(subject)} · <Ago timestamp={run.startedAt} /> · took {duration(run.tookMs)}
          </p>
        </div>
        {subject.origin !== "patch" && (
          <button className="button" disabled={again.isPending} onClick={checkAgain}>
            {again.isPending && <Spinner />}
            {again.isPending ? "Checking…" : "Check again"}
          </button>
        )}
        <DeleteButton runId={runId} />
      </header>
      {again.error && <ErrorNotice error={again.error} />}
    </>
  );
}

function DeleteButton({ runId }: { runId: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const deletion = useChange("deleteRun");
  const onSuccess = () => {
    redirect(RUNS);
    forgetRun(runId);
  };
  return (
    <>
      <button className="button" onClick={() => dialog.current?.showModal()}>
        Delete…
      </button>
      <dialog ref={dialog} aria-labelledby="delete-title">
        <div className="stack">
          <h2 id="delete-title">Delete this run?</h2>
          <p className="muted">This cannot be undone. The repo stays as it is.</p>
          {deletion.error && <ErrorNotice error={deletion.error} />}
          <div className="row">
            <button className="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            <button
              className="button destructive"
              disabled={deletion.isPending}
              onClick={() => deletion.mutate({ runId }, { onSuccess })}
            >
              Delete run
            </button>
          </div>
        </div>
      </dialog>
    </>
  );
}
