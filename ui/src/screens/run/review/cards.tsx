import { Badge } from "../../../components/Badge";
import { CopyButton } from "../../../components/CopyButton";
import type { BehaviorChange, Bug, Check, CheckResult } from "../../../generated/api";
import { visible, visibleLines } from "../../../lib/format";
import { AttemptsFact, Card, Fact, Steps } from "../parts";
import { CitationLink } from "./CitationLink";

export function BugCard({ runId, bug, focused }: { runId: string; bug: Bug; focused: boolean }) {
  const badge =
    bug.evidence === "reading" ? (
      <Badge tone="warning">Found by reading the code</Badge>
    ) : (
      <Badge tone="danger">Reproduced</Badge>
    );
  return (
    <Card title={bug.title} badges={badge} focused={focused}>
      <dl className="facts">
        <Fact label="Expected">
          <p className="value lines">{visibleLines(bug.expected)}</p>
        </Fact>
        <Fact label="Happened">
          <p className="value lines">{visibleLines(bug.actual)}</p>
        </Fact>
        <AttemptsFact attempts={bug.attempts} />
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
    </Card>
  );
}

export function BehaviorCard({ runId, change }: { runId: string; change: BehaviorChange }) {
  const { path, line, reproducer } = change;
  return (
    <Card title={change.title} badges={<Badge tone="warning">Ran before and after</Badge>}>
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
      <div className="card-head">
        <CitationLink runId={runId} citation={{ path, line, side: "new" }} />
        {reproducer && <CopyButton label="Copy reproducer" text={reproducer.source} />}
      </div>
    </Card>
  );
}

export function ResultBadge({ result: { passed } }: { result: CheckResult }) {
  return <Badge tone={passed ? "success" : "danger"}>{passed ? "Passed" : "Failed"}</Badge>;
}

export function CheckCard({ check }: { check: Check }) {
  if (check.result) {
    return (
      <Card title={check.title} badges={<ResultBadge result={check.result} />}>
        <p className="muted">{visible(check.result.note)}</p>
      </Card>
    );
  }
  const labelled = (label: string, text: string | null) =>
    text && (
      <p>
        <span className="muted">{label}:</span> {text}
      </p>
    );
  return (
    <Card title={check.title} badges={check.onPurpose && <Badge>On purpose</Badge>}>
      {labelled("Start at", check.startAt)}
      <Steps steps={check.steps} />
      {labelled("Test data", check.testData)}
      {labelled("Expected", check.expected)}
    </Card>
  );
}
