import { useRef } from "react";
import { Badge } from "../../../components/Badge";

import { ErrorNotice } from "../../../components/States";
import type { BehaviorChange, Bug, Check, CheckResult } from "../../../generated/api";
import { visible, visibleLines } from "../../../lib/format";
import { KeyButton } from "../KeyButton";
import { useMark } from "../marks/context";
import { DraftLinks, MarkNote, NewBadge } from "../marks/findings";
import { Memory } from "../marks/Memory";
import { IssueAnchor } from "../../trackers/IssueAnchor";
import { AttemptsFact, Card, Fact, Steps } from "../parts";
import { CitationLink } from "./CitationLink";
import { CopyReproducer, ReproducerSource } from "./Reproducer";

export function BugCard({ runId, bug, focused }: { runId: string; bug: Bug; focused: boolean }) {
  return (
    <Card
      title={bug.title}
      badges={
        <>
          <NewBadge runId={runId} id={bug.id} />
          <Badge tone="danger">Reproduced</Badge>
        </>
      }
      focused={focused}
    >
      <dl className="facts">
        <Fact label="Expected">
          <p className="value lines">{visibleLines(bug.expected)}</p>
        </Fact>
        <Fact label="Happened">
          <p className="value lines">{visibleLines(bug.actual)}</p>
        </Fact>
        <AttemptsFact attempts={bug.attempts} />
        {bug.filed && (
          <Fact label="Filed as">
            <IssueAnchor issue={bug.filed} />
          </Fact>
        )}
      </dl>
      <Steps steps={bug.steps} />
      <div className="row wrap citations">
        {bug.citations.map((citation, index) => (
          <CitationLink key={index} runId={runId} citation={citation} />
        ))}
      </div>
      {bug.output && (
        <details>
          <summary>Evidence</summary>
          <pre className="output">{visibleLines(bug.output)}</pre>
        </details>
      )}
      <ReproducerSource reproducer={bug.reproducer} />
      <Memory runId={runId} id={bug.id} />
      <div className="card-actions">
        {" "}
        <DraftLinks runId={runId} id={bug.id} />
        <span className="row">
          <CopyReproducer reproducer={bug.reproducer} />
        </span>
      </div>
    </Card>
  );
}

export function BehaviorCard(props: { runId: string; change: BehaviorChange; focused: boolean }) {
  const { runId, change, focused } = props;
  const { id, path, line, reproducer } = change;
  const card = useRef<HTMLElement>(null);
  const { mark, mayMark, error, set, undo } = useMark(runId, id, ["intended", "bug"]);
  const holds = mark && !mark.tryAgain;
  const isBug = mark?.verdict === "bug";
  const button = (label: string, act: () => void) => (
    <KeyButton
      onPress={() => {
        act();
        card.current?.focus({ preventScroll: true });
      }}
    >
      {label}
    </KeyButton>
  );
  const badges = (
    <>
      <NewBadge runId={runId} id={id} />
      {change.byReading ? (
        <Badge>Read from the code, not run</Badge>
      ) : (
        <Badge tone="warning">Ran before and after</Badge>
      )}
      {holds && <Badge tone={isBug ? "danger" : "success"}>{isBug ? "A bug" : "Intended"}</Badge>}
    </>
  );
  return (
    <Card ref={card} title={change.title} badges={badges} focused={focused}>
      <dl className="facts">
        <Fact label="Input">
          <pre>{change.input}</pre>
        </Fact>
        <Fact label="Before">
          <pre>{change.before}</pre>
        </Fact>
        <Fact label="Now">
          <pre className="tone-danger">{change.after}</pre>
        </Fact>
      </dl>
      <div>
        <CitationLink runId={runId} citation={{ path, line, side: "new" }} />
      </div>
      <ReproducerSource reproducer={reproducer} />
      {change.opinion && <p className="muted">{visible(change.opinion)}</p>}
      {mark && <MarkNote mark={mark} said={isBug ? "Called a bug" : "Marked Intended"} />}
      <div className="card-actions">
        <DraftLinks runId={runId} id={id} />
        <span className="row">
          <CopyReproducer reproducer={reproducer} />
          {mayMark && !holds && button("Intended", () => set("intended"))}
          {mayMark && !holds && button("This is a bug", () => set("bug"))}
          {mayMark && holds && button("Undo", undo)}
        </span>
      </div>
      {error && <ErrorNotice error={error} />}
    </Card>
  );
}

export function ResultBadge({ result: { passed } }: { result: CheckResult }) {
  return <Badge tone={passed ? "success" : "danger"}>{passed ? "Passed" : "Failed"}</Badge>;
}

/** A test gave its result, so it cannot be ticked. */
export function SettledCard({ check: { title, result } }: { check: Check }) {
  return (
    <Card title={title} badges={result && <ResultBadge result={result} />}>
      <p className="muted">{result && visible(result.note)}</p>
    </Card>
  );
}
