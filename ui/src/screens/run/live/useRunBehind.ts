import { useEffect } from "react";
import type { LiveRun, Run } from "../../../generated/api";
import { useLiveRun } from "../../../lib/liveQueries";
import { refreshRun, refreshRuns } from "../../../lib/queries";
import { isUnderWay } from "../../../lib/tests";

/** For a first report: the run as it goes on. The report is read again as each step ends. */
export function useRunBehind(run: Run): { live?: LiveRun; isLoading: boolean } {
  const { runId } = run;
  const goesOn = isUnderWay(run);
  const { data: live, isLoading } = useLiveRun(runId, goesOn);
  // A report is stored between two steps, so the next one's start is news too.
  const place =
    live === null ? "end" : `${live?.progress.steps.length} ${live?.progress.currentStep}`;
  useEffect(() => {
    if (goesOn) void Promise.all([refreshRun(runId), refreshRuns()]);
  }, [goesOn, place, runId]);
  return { live: (goesOn && live) || undefined, isLoading };
}
