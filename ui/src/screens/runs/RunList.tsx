import { useEffect, type ReactNode } from "react";
import { Ago } from "../../components/Ago";
import { Badge } from "../../components/Badge";
import { RunIcon } from "../../components/RunIcon";
import { EmptyState, ErrorState, LoadingState } from "../../components/States";
import type { Dot, RunSummary } from "../../generated/api";
import { count, number, subjectLine, visible } from "../../lib/format";
import { RUNS_PER_PAGE, useRuns } from "../../lib/queries";
import { go, redirect } from "../../shell/navigation";
import { RUNS, dotRoute, href, runRoute, type ListRoute } from "../../shell/routes";
import { Pager } from "./Pager";
import { RunFilters, SEARCH_ID } from "./RunFilters";
import "./runs.css";

interface Props {
  route: ListRoute;
  /** Those to filter by. */
  dots: Dot[];
  /** How a first run comes about. */
  children: ReactNode;
}

export function RunList({ route, dots, children }: Props) {
  return (
    <div className="run-list">
      <RunFilters route={route} dots={dots} />
      <Results route={route}>{children}</Results>
    </div>
  );
}

function Results({ route, children }: Omit<Props, "dots">) {
  const { page, search, dotId, status } = route;
  const { data, error, refetch, isPlaceholderData } = useRuns(page, { search, dotId, status });
  const lastPage = Math.max(1, Math.ceil((data?.total ?? 0) / RUNS_PER_PAGE));
  const pastTheEnd = data !== undefined && !isPlaceholderData && page > lastPage;
  useEffect(() => {
    if (pastTheEnd) redirect({ ...route, page: lastPage });
  }, [pastTheEnd, route, lastPage]);

  if (!data) {
    if (!error) return <LoadingState>Loading the runs…</LoadingState>;
    return (
      <ErrorState title="The runs could not be read" error={error} onRetry={() => void refetch()} />
    );
  }
  const turn = (to: number) => {
    go({ ...route, page: to });
    scrollTo(0, 0);
  };
  return (
    <>
      <p className="visually-hidden" role="status">
        {count(data.total, "run")}
      </p>
      {data.total === 0 ? (
        <NoRuns route={route}>{children}</NoRuns>
      ) : (
        <ul className="rows">
          {data.runs.map((run) => (
            <RunRow key={run.runId} run={run} />
          ))}
        </ul>
      )}
      <Pager page={page} isLast={page >= lastPage} onTurn={turn}>
        Page {number(page)} of {number(lastPage)} · {count(data.total, "run")}
      </Pager>
    </>
  );
}

function NoRuns({ route, children }: Omit<Props, "dots">) {
  const unfiltered = href(route.screen === "dot" ? dotRoute(route.dotId) : RUNS);
  if (href(route) === unfiltered) {
    return (
      <EmptyState icon="list" title="No runs yet">
        <p className="muted">{children}</p>
      </EmptyState>
    );
  }
  return (
    <EmptyState icon="search" title="No run matches">
      <p className="muted">Try fewer words, or another filter.</p>
      <a
        className="button"
        href={unfiltered}
        onClick={() => document.getElementById(SEARCH_ID)?.focus()}
      >
        Clear the filters
      </a>
    </EmptyState>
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
          {run.pull && `PR #${run.pull.number} · `}
          {subjectLine(run)} · {count(run.fileCount, "file")} · <Ago timestamp={run.startedAt} />
        </span>
        <span className="muted small truncate">{visible(run.result)}</span>
      </a>
    </li>
  );
}
