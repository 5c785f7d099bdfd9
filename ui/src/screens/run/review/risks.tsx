import { Badge } from "../../../components/Badge";
import { LongList } from "../../../components/LongList";
import type { Risk, RiskStatus } from "../../../generated/api";
import { capitalize, count, visible } from "../../../lib/format";
import { SEVERITY_TONE } from "../../../lib/tone";
import { CodeLine, isMarked } from "../CodeLine";
import { Card, Fact } from "../parts";
import { CitationLink } from "./CitationLink";

const STATUS: Record<RiskStatus, string> = {
  unverified: "Guess, not verified",
  confirmed: "Confirmed",
  uncertain: "Uncertain",
  refuted: "Refuted",
};

export function RiskCard({ runId, risk }: { runId: string; risk: Risk }) {
  const [main, ...others] = risk.citations;
  const badges = (
    <span className="row">
      {risk.blocking && <Badge tone="danger">Blocks</Badge>}
      <Badge tone={SEVERITY_TONE[risk.severity]}>{capitalize(risk.severity)}</Badge>
      <Badge>{STATUS[risk.status]}</Badge>
    </span>
  );
  return (
    <Card title={risk.title} badges={badges}>
      <dl className="facts">
        <Fact label="User impact">{risk.userImpact}</Fact>
        <Fact label="Why">{visible(risk.why)}</Fact>
      </dl>
      <div className="excerpt">
        <div className="excerpt-head">
          {main && <CitationLink runId={runId} citation={main} />}
          <span className="muted small">{visible(risk.area)}</span>
        </div>
        {risk.excerpt.map((line, index) => (
          <CodeLine key={index} line={line} marked={isMarked(line, main)} />
        ))}
      </div>
      {others.length > 0 && (
        <details className="small">
          <summary className="muted">{count(others.length, "more cited line")}</summary>
          <LongList items={others} first={20} className="more-citations">
            {(citation) => <CitationLink runId={runId} citation={citation} />}
          </LongList>
        </details>
      )}
    </Card>
  );
}

export function HiddenRisks({ runId, risks }: { runId: string; risks: Risk[] }) {
  if (risks.length === 0) return null;
  return (
    <details className="hidden-risks">
      <summary className="muted">{count(risks.length, "hidden risk")}</summary>
      <LongList items={risks} first={20}>
        {(risk) => (
          <>
            <div className="card-head">
              <h3>{visible(risk.title)}</h3>
              <Badge>
                {capitalize(risk.severity)} · {STATUS[risk.status]}
              </Badge>
            </div>
            <p className="muted">{risk.hiddenReason}</p>
            {risk.citations[0] && <CitationLink runId={runId} citation={risk.citations[0]} />}
          </>
        )}
      </LongList>
    </details>
  );
}
