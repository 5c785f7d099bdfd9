import type { LiveRun } from "../../../generated/api";
import { isActive } from "../../../lib/tone";
import { Log } from "../steps/Log";
import { TestResults } from "../tests/TestResults";

/** The results as they come, before they are judged. */
export function LiveTests({ run: { summary, order, tests } }: { run: LiveRun }) {
  const active = isActive(summary.state);
  const expectsResults = active && order.testOptions.scope !== "none";
  return (
    <div className="column">
      {tests.length > 0 ? (
        <TestResults runId={summary.runId} tests={tests} judging={active} />
      ) : (
        <p className="card muted">
          {expectsResults ? "Each test shows here as soon as it ends." : "No test has a result."}
        </p>
      )}
      <Log runId={summary.runId} growing={active} />
    </div>
  );
}
