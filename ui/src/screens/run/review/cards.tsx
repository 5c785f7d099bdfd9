import { Badge } from "../../../components/Badge";
import { CopyButton } from "../../../components/CopyButton";
import type { BehaviorChange, Bug, Check } from "../../../generated/api";
import { count, visible, visibleLines } from "../../../lib/format";
import { Card, Fact, Steps } from "../parts";
import { CitationLink } from "./CitationLink";

export function BugCard({ runId, bug, focused }: { runId: string; bug: Bug; focused: boolean }) {
  const { attempts } = bug;
  const badge =
    bug.evidence === "reading" ? (
      <Badge tone="warning">Found by reading the code</Badge>
    ) : (
      <Badge tone="danger">Reproduced</Badge>
    );
  return (
    <Card title={bug.title} badges={badge} focused={focused}>
      <dl className="facts">
        <Fact label="Expected">{visibleLines(bug.expected)}</Fact>
        <Fact label="Happened">
          {visibleLines(bug.actual)}
          {attempts && ` Failed ${attempts.failed} of ${count(attempts.total, "time")}.`}
        </Fact>
      </dl>
      <Steps steps={bug.steps} />
      {bug.citations.map((citation, index) => (
        <CitationLink key={index} runId={runId} citation={citation} />
      ))}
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

export function CheckCard({ check }: { check: Check }) {
  if (check.result) {
    const { passed, note } = check.result;
    const badge = (
      <Badge tone={passed ? "success" : "danger"}>{passed ? "Passed" : "Failed"}</Badge>
    );
    return (
      <Card title={check.title} badges={badge}>
        <p className="muted">{visible(note)}</p>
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
