import { LongList } from "../../../components/LongList";
import { EmptyState } from "../../../components/States";
import type { Run } from "../../../generated/api";
import { visible, withoutFlags } from "../../../lib/format";
import { href, runRoute } from "../../../shell/routes";
import { Section, Sentences } from "../Section";
import { Adopted, CiJobs } from "./CiJobs";
import { CoverageBadge } from "./CoverageBadge";
import { MissingTests } from "./MissingTests";
import { Conditions, Suites } from "./Suites";
import { TestResults } from "./TestResults";

export function TestsTab({ run }: { run: Run }) {
  return (
    <div className="columns">
      <div className="column">
        {run.tests.length > 0 ? (
          <TestResults runId={run.runId} tests={run.tests} artifacts={run.artifacts} />
        ) : (
          <div className="card">
            <EmptyState icon="neutral" title="Tests did not run">
              <p className="muted">
                {visible(withoutFlags(run.testsNotRun ?? "No test has a result."))}
              </p>
            </EmptyState>
          </div>
        )}
      </div>
      <div className="column">
        <MissingTests suites={run.suites} />
        <Sentences title="Suggestions" items={run.suggestions} />
        <Adopted adoption={run.ci.adopted} />
        <Suites suites={run.suites} />
        <CiJobs ci={run.ci} />
        <Coverage run={run} />
        <Conditions run={run} />
      </div>
    </div>
  );
}

function Coverage({ run }: { run: Run }) {
  const title = "Coverage of changed lines";
  if (run.coverage.length === 0 && run.tests.length > 0) {
    return (
      <Section title={title}>
        <p className="card muted">Unknown: none was collected.</p>
      </Section>
    );
  }
  return (
    <Section title={title} size={run.coverage.length} aside="">
      <LongList items={run.coverage} first={8}>
        {(file) => (
          <div className="card-head">
            <a
              className="small"
              href={href({ ...runRoute(run.runId, "files"), raw: true, file: file.path })}
            >
              {visible(file.path)}
            </a>
            <CoverageBadge coverage={file} />
          </div>
        )}
      </LongList>
    </Section>
  );
}
