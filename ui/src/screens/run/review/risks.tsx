import { useRef } from "react";
import { Badge } from "../../../components/Badge";
import { LongList } from "../../../components/LongList";
import { ErrorNotice } from "../../../components/States";
import type { Risk, RiskStatus } from "../../../generated/api";
import { capitalize, count, visible } from "../../../lib/format";
import { SEVERITY_TONE } from "../../../lib/tone";
import { CodeLine, isMarked } from "../CodeLine";
import { KeyButton } from "../KeyButton";
import { useMark } from "../marks/context";
import { DraftLinks, MarkNote, NewBadge } from "../marks/findings";
import { Memory } from "../marks/Memory";
import { RemarkForm } from "../marks/RemarkForm";
import { cardKey, useRemarkForm } from "../marks/remarks";
import { Card, Fact } from "../parts";
import { CitationLink } from "./CitationLink";

const STATUS: Record<RiskStatus, string> = {
  unverified: "Guess, not verified",
  confirmed: "Verifier agrees",
  uncertain: "Verifier unsure",
  refuted: "Refuted",
};

export function RiskCard(props: { runId: string; risk: Risk; isFiled: boolean; focused: boolean }) {
  const { runId, risk, isFiled, focused } = props;
  const card = useRef<HTMLElement>(null);
  const { mark, mayMark, error, set, undo } = useMark(runId, risk.id, ["not-a-risk"]);
  const form = useRemarkForm(runId, cardKey("risk", risk.id));
  // The control that had the focus is about to go.
  const close = () => {
    form.close();
    card.current?.focus({ preventScroll: true });
  };
  const takeBack = () => {
    undo();
    close();
  };
  const badges = (
    <>
      <NewBadge runId={runId} id={risk.id} />
      {risk.blocking && <Badge tone="danger">Blocks</Badge>}
      <Badge tone={SEVERITY_TONE[risk.severity]}>{capitalize(risk.severity)}</Badge>
      <Badge>{mark ? "Marked Not a risk" : STATUS[risk.status]}</Badge>
    </>
  );
  return (
    <Card ref={card} title={risk.title} badges={badges} focused={focused}>
      {mark && <MarkNote mark={mark} said="Marked" />}
      {isFiled && !mark && (
        <p className="muted">Found by reading the code, not reproduced (lower confidence).</p>
      )}
      {mark ? (
        <details>
          <summary className="muted">The risk and its code</summary>
          <Grounds runId={runId} risk={risk} />
        </details>
      ) : (
        <Grounds runId={runId} risk={risk} />
      )}
      <Memory runId={runId} id={risk.id} />
      {form.unsaved ? (
        <RemarkForm
          form={form}
          label="Why it is not a risk"
          action="Mark Not a risk"
          onSave={(remark) => set("not-a-risk", remark, close)}
          onCancel={close}
        />
      ) : (
        <div className="card-actions">
          <DraftLinks runId={runId} id={risk.id} />
          {mayMark && (
            <span className="row">
              <KeyButton onPress={mark ? takeBack : () => form.open("not-a-risk", risk.title)}>
                {mark ? "Undo" : "Not a risk"}
              </KeyButton>
            </span>
          )}
        </div>
      )}
      {error && <ErrorNotice error={error} />}
    </Card>
  );
}

function Grounds({ runId, risk }: { runId: string; risk: Risk }) {
  const [main, ...others] = risk.citations;
  return (
    <div className="stack">
      <dl className="facts">
        {risk.failingInput && <Fact label="Input">{visible(risk.failingInput)}</Fact>}
        <Fact label="User impact">{visible(risk.userImpact)}</Fact>
        {risk.expected && <Fact label="Expected">{visible(risk.expected)}</Fact>}
        <Fact label="Why">{visible(risk.why)}</Fact>
        {risk.verifierReason && <Fact label="Verifier">{visible(risk.verifierReason)}</Fact>}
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
    </div>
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
            <p className="muted">
              {risk.hiddenReason}
              {risk.status === "refuted" &&
                risk.verifierReason &&
                `: ${visible(risk.verifierReason)}`}
            </p>
            {risk.citations[0] && <CitationLink runId={runId} citation={risk.citations[0]} />}
          </>
        )}
      </LongList>
    </details>
  );
}
