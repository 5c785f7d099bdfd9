import { LongList } from "../../../components/LongList";
import type { TestAtRisk, TestGap } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { Section } from "../Section";
import { CitationLink } from "./CitationLink";

export function TestsAtRisk(props: { title: string; runId: string; tests: TestAtRisk[] }) {
  return (
    <Section title={props.title} size={props.tests.length}>
      <LongList items={props.tests} first={4}>
        {(test) => (
          <>
            <h3>{visible(test.title ?? test.file)}</h3>
            {test.title !== null && <p className="muted small">{visible(test.file)}</p>}
            <p>{test.reason}</p>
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
