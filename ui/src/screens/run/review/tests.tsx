import { LongList } from "../../../components/LongList";
import type { TestAtRisk, TestGap } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { Section } from "../Section";
import { ResultBadge } from "./cards";
import { CitationLink } from "./CitationLink";

export function TestsAtRisk(props: { title: string; runId: string; tests: TestAtRisk[] }) {
  return (
    <Section title={props.title} size={props.tests.length}>
      <LongList items={props.tests} first={4}>
        {(test) => (
          <>
            <div className="card-head">
              <h3>{visible(test.title ?? test.file)}</h3>
              {test.result && <ResultBadge result={test.result} />}
            </div>
            {test.title !== null && <p className="muted small">{visible(test.file)}</p>}
            <p>{test.reason}</p>
            {test.result && <p className="muted">{visible(test.result.note)}</p>}
            <CitationLink runId={props.runId} citation={test.citation} />
          </>
        )}
      </LongList>
    </Section>
  );
}

export function TestGaps({ runId, gaps }: { runId: string; gaps: TestGap[] }) {
  return (
    <Section title="Test gaps" size={gaps.length}>
      <LongList items={gaps} first={4}>
        {({ detail, path, line }) => (
          <>
            <p>{visible(detail)}</p>
            <CitationLink runId={runId} citation={{ path, line, side: "new" }} />
          </>
        )}
      </LongList>
    </Section>
  );
}
