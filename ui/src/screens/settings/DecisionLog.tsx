import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Ago } from "../../components/Ago";
import { EmptyState, ErrorState, LoadingState } from "../../components/States";
import type { Actor, Decision } from "../../generated/api";
import { number, visible } from "../../lib/format";
import { pollOnceLoaded } from "../../lib/queries";
import { call } from "../../platform";
import { href, inboxRoute, runRoute } from "../../shell/routes";
import { Pager } from "../runs/Pager";

const PER_PAGE = 20;

const BY: Record<Actor, string> = {
  window: "In the window",
  terminal: "In the terminal",
  owner: "With the owner token",
  phone: "With the phone token",
  github: "On GitHub",
  localdost: "By localdost",
};

export function DecisionLog() {
  const [page, setPage] = useState(1);
  const { data, error, refetch } = useQuery({
    queryKey: ["decisions", page],
    // One more than shows tells whether another page follows.
    queryFn: () => call("listDecisions", { offset: (page - 1) * PER_PAGE, limit: PER_PAGE + 1 }),
    staleTime: 0,
    refetchInterval: pollOnceLoaded,
    placeholderData: keepPreviousData,
  });
  if (error) {
    return (
      <ErrorState title="The log could not be read" error={error} onRetry={() => void refetch()} />
    );
  }
  if (!data) return <LoadingState>Loading the decisions…</LoadingState>;
  if (data.length === 0) {
    return (
      <div className="card">
        <EmptyState icon="list" title="No decisions yet">
          <p className="muted">Each approval, rejection and mark is logged here.</p>
        </EmptyState>
      </div>
    );
  }
  return (
    <>
      <ul className="rows padded">
        {data.slice(0, PER_PAGE).map((decision, index) => (
          <Line key={index} decision={decision} />
        ))}
      </ul>
      <Pager page={page} isLast={data.length <= PER_PAGE} onTurn={setPage}>
        Page {number(page)}
      </Pager>
    </>
  );
}

function Line({ decision }: { decision: Decision }) {
  const { draftId, runId, detail } = decision;
  return (
    <li>
      <p>
        <strong>{decision.what}:</strong>{" "}
        <a href={href(draftId ? inboxRoute(draftId) : runRoute(runId))}>
          {visible(decision.title)}
        </a>
      </p>
      <p className="muted small">
        {BY[decision.by]} · <Ago timestamp={decision.at} />
        {detail && ` · ${visible(detail)}`}
      </p>
    </li>
  );
}
