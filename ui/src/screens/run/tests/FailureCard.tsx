import { Badge } from "../../../components/Badge";
import type { TestResult } from "../../../generated/api";
import { count, visible, visibleLines } from "../../../lib/format";
import { BLAMES } from "../../../lib/tests";
import { href, runRoute } from "../../../shell/routes";
import { AttemptsFact, Card, Fact } from "../parts";

export function BlameBadge({ test, judging }: { test: TestResult; judging?: boolean }) {
  const blame = test.failure?.blame ?? "unknown";
  if (blame === "unknown" && judging) return <Badge>Not judged yet</Badge>;
  return <Badge tone={BLAMES[blame].tone}>{BLAMES[blame].label}</Badge>;
}

interface Props {
  runId: string;
  test: TestResult;
  judging: boolean;
  hasScreenshot?: boolean;
}

export function FailureCard({ runId, test, judging, hasScreenshot }: Props) {
  const { failure, history } = test;
  const { attempts, verdict, expected, actual, message, output, bugId } = failure ?? {};
  const value = (text: string | null | undefined, className = "") =>
    text != null && <pre className={`value ${className}`}>{visibleLines(text)}</pre>;
  const bug = judging ? null : bugId;
  return (
    <Card title={test.label} badges={<BlameBadge test={test} judging={judging} />}>
      <p className="test-place muted small">
        {visible([test.file, test.source].filter(Boolean).join(" · "))}
      </p>
      {verdict && <p>{visible(verdict)}</p>}
      <dl className="facts">
        <Fact label="Expected">{value(expected)}</Fact>
        <Fact label="Actual">{value(actual, "tone-danger")}</Fact>
        <Fact label="Message">{expected == null && message && value(message)}</Fact>
        <AttemptsFact attempts={attempts} />
        <Fact label="History">
          {history &&
            `Known to be flaky: in ${history.flaky} of its last ${count(history.runs, "run")}.`}
        </Fact>
      </dl>
      {(output || (expected != null && message)) && (
        <details>
          <summary>Output</summary>
          <pre className="output">{visibleLines(output || (message ?? ""))}</pre>
        </details>
      )}
      {(bug || hasScreenshot) && (
        <div className="row test-links">
          {bug && <a href={href({ ...runRoute(runId), focus: bug })}>See the bug</a>}
          {hasScreenshot && test.outcome === "failed" && (
            <a href={href({ ...runRoute(runId, "browser"), focus: test.id })}>
              Compare the screenshots
            </a>
          )}
        </div>
      )}
    </Card>
  );
}
