import { useState } from "react";
import { Ago } from "../../components/Ago";
import { ErrorNotice, Spinner } from "../../components/States";
import type { LiveRun, Subject } from "../../generated/api";
import { duration, subjectLine, visible } from "../../lib/format";
import { forgetRun, useChange, useOverview } from "../../lib/queries";
import { isActive } from "../../lib/tone";
import { Confirm } from "../../shell/Confirm";
import { go, redirect } from "../../shell/navigation";
import { RUNS, runRoute } from "../../shell/routes";
import { PullLink } from "../github/PullLink";
import { useLiveContext } from "./marks/context";
import { PushPicker } from "./marks/pushes";

interface Props {
  runId: string;
  subject: Subject;
  startedAt: string;
  tookMs?: number;
  /** For a run with no result, or with a first report. */
  live?: LiveRun;
  /** The tests have ended, so a cancel loses nothing but the probes. */
  onlyProbes?: boolean;
  /** The run may still go on, and `live` has not come yet. */
  isLoading?: boolean;
}

/** A dot that is named after its repo stands for both. */
function placeOf(repoName: string, dotName?: string | null): string {
  if (!dotName) return repoName;
  const letters = (name: string) => name.toLowerCase().replace(/[\s_-]/g, "");
  return letters(dotName) === letters(repoName) ? dotName : `${dotName} · ${repoName}`;
}

export function RunHeader(props: Props) {
  const { runId, subject, startedAt, tookMs, live, onlyProbes, isLoading } = props;
  const active = live !== undefined && isActive(live.summary.state);
  const { data: context, error } = useLiveContext(runId, live?.hasReport ?? true);
  const isOwner = useOverview().data?.isOwner ?? false;
  const cancel = useChange("cancelRun");
  const again = useChange("checkAgain");
  const checkAgain = () =>
    again.mutate({ runId }, { onSuccess: (next) => go(runRoute(next.runId)) });

  return (
    <>
      <header className="page-head run-head">
        <div className="grow">
          <h1>{visible(subject.title)}</h1>
          <p className="muted">
            {subject.pull && <PullLink pull={subject.pull} />}
            {subjectLine({
              ...subject,
              repoName: placeOf(subject.repoName, context?.dotName),
            })}{" "}
            · <Ago timestamp={startedAt} />
            {tookMs !== undefined && ` · took ${duration(tookMs)}`}
          </p>
        </div>
        {context && <PushPicker runId={runId} context={context} />}
        {isOwner && active && (
          <button
            className="button"
            disabled={live.cancelAsked || cancel.isPending}
            onClick={() => cancel.mutate({ runId })}
          >
            {onlyProbes ? "Stop the probes" : "Cancel"}
          </button>
        )}{" "}
        {isOwner && !active && !isLoading && subject.origin !== "patch" && (
          <button className="button" disabled={again.isPending} onClick={checkAgain}>
            {again.isPending && <Spinner />}
            {again.isPending ? "Starting…" : "Check again"}
          </button>
        )}
        {subject.pull && (
          <a className="button" href={subject.pull.url} target="_blank" rel="noreferrer">
            Open on GitHub
          </a>
        )}
        {isOwner && !active && <DeleteButton runId={runId} />}
      </header>
      {error && <ErrorNotice error={error} />}
      {cancel.error && <ErrorNotice error={cancel.error} />}
      {again.error && <ErrorNotice error={again.error} />}
    </>
  );
}

function DeleteButton({ runId }: { runId: string }) {
  const [isAsking, setIsAsking] = useState(false);
  const deletion = useChange("deleteRun");
  const onSuccess = () => {
    redirect(RUNS);
    forgetRun(runId);
  };
  return (
    <>
      <button className="button" onClick={() => setIsAsking(true)}>
        Delete…
      </button>
      {isAsking && (
        <Confirm
          title="Delete this run?"
          action="Delete run"
          progress={deletion}
          onConfirm={() => deletion.mutate({ runId }, { onSuccess })}
          onClose={() => setIsAsking(false)}
        >
          <p className="muted">This cannot be undone. The repo stays as it is.</p>
        </Confirm>
      )}
    </>
  );
}
