import { LongList } from "../../../components/LongList";
import type { SuiteRun } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { MISSING_CAUSES } from "../../../lib/tests";
import { Section } from "../Section";

/** The tests that ran before the change, and do not run with it. */
export function MissingTests({ suites }: { suites: SuiteRun[] }) {
  const missing = suites.flatMap((suite) => suite.missing);
  return (
    <Section title="Tests that no longer run" size={missing.length}>
      <LongList items={missing} first={6} keyOf={(test) => test.testId}>
        {({ title, file, cause }) => (
          <>
            <p>{visible(title)}</p>
            <p className="muted small">
              {MISSING_CAUSES[cause]} <code>{visible(file)}</code>
            </p>
          </>
        )}
      </LongList>
    </Section>
  );
}
