import { useEffect } from "react";
import { ErrorState, LoadingState } from "../../../components/States";
import type { LiveRun } from "../../../generated/api";
import { useLiveRun } from "../../../lib/liveQueries";
import { refreshRun, refreshRuns } from "../../../lib/queries";
import { isActive } from "../../../lib/tone";
import type { RunRoute } from "../../../shell/routes";
import { RunHeader } from "../RunHeader";
import { Exchanges } from "../steps/Exchanges";
import { Log } from "../steps/Log";
import { Timings } from "../steps/Timings";
import { Tabs } from "../Tabs";
import { LiveStatus } from "./LiveStatus";
import { LiveTests } from "./LiveTests";

/** A run with no result: it goes on, or it ended early. */
export function LiveScreen({ route }: { route: RunRoute }) {
  const { data: run, error, refetch } = useLiveRun(route.runId);
  const state = run === null ? "done" : run?.summary.state;
  const hasReport = state === "done" || run?.hasReport;
  useEffect(() => {
    void refreshRuns();
    if (hasReport) void refreshRun(route.runId);
  }, [state, hasReport, route.runId]);

  if (error) {
    return (
      <ErrorState title="This run did not open" error={error} onRetry={() => void refetch()} />
    );
  }
  return run ? <Progress run={run} route={route} /> : <LoadingState>Opening the run…</LoadingState>;
}

function Progress({ run, route }: { run: LiveRun; route: RunRoute }) {
  const { summary, order, progress, tests } = run;
  const { runId, startedAt } = summary;
  const active = isActive(summary.state);
  const runsTests = order.testOptions.scope !== "none";
  // Until a tab is chosen the address says Review, which is what opens with the result.
  const tab = route.tab === "tests" || (route.tab !== "steps" && runsTests) ? "tests" : "steps";
  return (
    <>
      <RunHeader runId={runId} subject={order.subject} startedAt={startedAt} live={run} />
      <LiveStatus run={run} />
      <Tabs
        route={{ ...route, tab }}
        tabs={[{ tab: "tests", size: tests.length }, { tab: "steps" }]}
      >
        {tab === "steps" ? (
          <div className="columns log-beside">
            <div className="column">
              <Timings
                aside=""
                steps={progress.steps}
                current={progress.currentStep}
                active={active}
              />
              <Exchanges runId={runId} growing={active} />
            </div>
            <Log runId={runId} growing={active} />
          </div>
        ) : (
          <LiveTests run={run} />
        )}
      </Tabs>
    </>
  );
}
