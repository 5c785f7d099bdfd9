import { Ago } from "../../components/Ago";
import { Badge } from "../../components/Badge";
import { LongList } from "../../components/LongList";
import { EmptyState, ErrorState, LoadingState } from "../../components/States";
import type { AuditSummary } from "../../generated/api";
import { visible } from "../../lib/format";
import { auditRoute, href } from "../../shell/routes";
import "./audits.css";
import { useAudits } from "./queries";
import { PROTOCOLS, sidesOf, standingOf } from "./words";

export function AuditsScreen({ isOwner }: { isOwner: boolean }) {
  const { data, error, refetch } = useAudits();
  if (!data) {
    if (!error) return <LoadingState>Loading the audits…</LoadingState>;
    const retry = () => void refetch();
    return <ErrorState title="The audits did not load" error={error} onRetry={retry} />;
  }
  return (
    <>
      <header className="page-head">
        <div className="grow">
          <h1>Audits</h1>
          <p className="muted">A look at a whole codebase. Your clone stays as it is.</p>
        </div>
        {isOwner && (
          <a className="button primary" href={href({ screen: "new-audit" })}>
            New audit
          </a>
        )}
      </header>
      {data.length === 0 ? (
        <EmptyState icon="search" title="No audits yet">
          <p className="muted">
            With no model, an audit shows the hotspots and the test gaps. With one, reviewers read
            the code for bugs.
          </p>
        </EmptyState>
      ) : (
        <LongList items={data} first={50} keyOf={({ runId }) => runId} className="rows">
          {(audit) => <Row audit={audit} />}
        </LongList>
      )}
    </>
  );
}

function Row({ audit }: { audit: AuditSummary }) {
  const { label, tone } = standingOf(audit);
  return (
    <a className="audit-row" href={href(auditRoute(audit.runId))}>
      <span className="row wrap">
        <strong>
          {PROTOCOLS[audit.protocol].name} of {visible(audit.repoName)}
        </strong>
        {audit.sides && <span className="muted">{visible(sidesOf(audit))}</span>}
        <Badge tone={tone}>{label}</Badge>
        <span className="muted small">
          <Ago timestamp={audit.startedAt} />
        </span>
      </span>
      <span className="muted small">{visible(audit.headline)}</span>
    </a>
  );
}
