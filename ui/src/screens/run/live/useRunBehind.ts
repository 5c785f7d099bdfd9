import { useEffect } from "react";
import type { LiveRun, Run } from "../../../generated/api";
import { useLiveRun } from "../../../lib/liveQueries";
import { refreshRun, refreshRuns } from "../../../lib/queries";

/** For a first report: the run as it goes on. The report is read again as each step ends. */
export function useRunBehind({ runId, probes }: Run): LiveRun | undefined {
  const goesOn = probes.state === "running";
  const { data: live } = useLiveRun(runId, goesOn);
  const stepsDone = live === null ? "all" : live?.progress.steps.length;
  useEffect(() => {
    if (goesOn) void Promise.all([refreshRun(runId), refreshRuns()]);
  }, [goesOn, stepsDone, runId]);
  return (goesOn && live) || undefined;
}
