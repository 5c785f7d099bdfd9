import { useEffect } from "react";
import { Ago } from "../../components/Ago";
import { Badge } from "../../components/Badge";
import { Icon } from "../../components/Icon";
import { RunIcon } from "../../components/RunIcon";
import { EmptyState, ErrorNotice, ErrorState, LoadingState } from "../../components/States";
import type { RunSummary } from "../../generated/api";
import { count, number, subjectLine, visible } from "../../lib/format";
import { RUNS_PER_PAGE, useRuns } from "../../lib/queries";
import { go, redirect } from "../../shell/navigation";
import { href, runRoute } from "../../shell/routes";
import "./runs.css";

export function RunsScreen({ page }: { page: number }) {
  const { data, error, refetch } = useRuns(page);
  const lastPage = data ? Math.max(1, Math.ceil(data.total / RUNS_PER_PAGE)) : page;
  useEffect(() => {
    if (page > lastPage) redirect({ screen: "runs", page: lastPage });
  }, [page, lastPage]);

  if (!data) {
    if (!error) return <LoadingState>Loading the runs…</LoadingState>;
    return (
      <ErrorState title="The runs could not be read" error={error} onRetry={() => void refetch()} />
    );
  }
  if (data.total === 0) return <Welcome />;
  return (
    <>
      <header className="page-head">
        <div className="grow">
          <h1>Runs</h1>
          <p className="muted">Each review made here or in the terminal, the newest first.</p>
        </div>
        <a className="button primary" href={href({ screen: "new" })}>
          <Icon name="plus" />
          New review
        </a>
      </header>
      <div className="stack">
        {error && <ErrorNotice error={error} />}
        <ul className="rows">
          {data.runs.map((run) => (
            <RunRow key={run.runId} run={run} />
          ))}
        </ul>
        {lastPage > 1 && <Pager page={page} lastPage={lastPage} total={data.total} />}
      </div>
    </>
  );
}

function RunRow({ run }: { run: RunSummary }) {
  return (
    <li>
      <a className="run-row" href={href(runRoute(run.runId))}>
        <RunIcon run={run} />
        <strong className="truncate">{visible(run.title)}</strong>
        <span className="row">
          {run.incomplete && <Badge tone="warning">Incomplete</Badge>}
          {run.shownRisks > 0 && <Badge tone="warning">{count(run.shownRisks, "risk")}</Badge>}
        </span>
        <span className="run-row-subject muted small truncate">
          {subjectLine(run)} · {count(run.fileCount, "file")} · <Ago timestamp={run.startedAt} />
        </span>
        <span className="muted small nowrap">{run.result}</span>
      </a>
    </li>
  );
}

function Pager({ page, lastPage, total }: { page: number; lastPage: number; total: number }) {
  const turn = (label: string, to: number) => (
    <button
      className="button"
      disabled={to < 1 || to > lastPage}
      onClick={() => go({ screen: "runs", page: to })}
    >
      {label}
    </button>
  );
  return (
    <nav className="row" aria-label="Pages">
      <span className="grow muted small">
        Page {number(page)} of {number(lastPage)} · {count(total, "run")}
      </span>
      {turn("Newer", page - 1)}
      {turn("Older", page + 1)}
    </nav>
  );
}

function Welcome() {
  return (
    <EmptyState icon="search" title="No runs yet">
      <p className="muted">
        localdost reads a change as a tester would: what could break for users, and what to try by
        hand. It needs no account, and your code stays on this machine.
      </p>
      <div className="row">
        <a className="button large primary" href={href({ screen: "new" })}>
          Review your own repo
        </a>
        <a className="button large" href={href({ screen: "demo" })}>
          Try the demo
        </a>
      </div>
    </EmptyState>
  );
}
