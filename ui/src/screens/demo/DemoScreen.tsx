import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { ErrorState, LoadingState } from "../../components/States";
import { refreshRuns } from "../../lib/queries";
import { call } from "../../platform";
import { redirect } from "../../shell/navigation";
import { RUNS, runRoute } from "../../shell/routes";

async function makeDemo() {
  const demo = await call("demo", {});
  await refreshRuns();
  return demo;
}

/** Makes the demo, then gives way to its first run. */
export function DemoScreen() {
  const demo = useQuery({ queryKey: ["demo"], queryFn: makeDemo, gcTime: 0 });
  const runIds = demo.data?.runIds;
  useEffect(() => {
    if (!runIds) return;
    redirect(runIds[0] ? runRoute(runIds[0]) : RUNS);
  }, [runIds]);

  if (demo.error) {
    return (
      <ErrorState
        title="The demo could not be made"
        error={demo.error}
        onRetry={() => void demo.refetch()}
      />
    );
  }
  return <LoadingState>Making a sample shop repo…</LoadingState>;
}
