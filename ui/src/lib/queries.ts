import { QueryClient, keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { call, type Input, type Output } from "../platform";

export const RUNS_PER_PAGE = 25;
/** How soon a review made in the terminal appears. */
const REFRESH_MS = 2000;

// The back end is on this machine: it answers with no network, and only a mark changes a result.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: Infinity, gcTime: 60_000 },
    mutations: { networkMode: "always" },
  },
});

/** With nothing to show, each new attempt would make the error flicker. */
export function pollOnceLoaded({ state }: { state: { data: unknown } }): number | false {
  return state.data ? REFRESH_MS : false;
}

const OVERVIEW = { queryKey: ["overview"], queryFn: () => call("getOverview", {}) };

/** Only the shell calls this: each caller would poll on a timer of its own. */
export function usePolledOverview() {
  return useQuery({ ...OVERVIEW, staleTime: 0, refetchInterval: pollOnceLoaded });
}

/** What the shell last heard. */
export function useOverview() {
  return useQuery(OVERVIEW);
}

export function useRuns(page: number, filters: Omit<Input<"listRuns">, "offset" | "limit">) {
  const query = { ...filters, offset: (page - 1) * RUNS_PER_PAGE, limit: RUNS_PER_PAGE };
  return useQuery({
    queryKey: ["runs", query],
    queryFn: () => call("listRuns", query),
    staleTime: 0,
    refetchInterval: pollOnceLoaded,
    placeholderData: keepPreviousData,
  });
}

export function useRun(runId: string) {
  return useQuery({ queryKey: ["run", runId], queryFn: () => call("getRun", { runId }) });
}

export function useDiffs(runId: string, paths: string[]) {
  return useQuery({
    queryKey: ["diff", runId, paths],
    queryFn: () => call("getDiff", { runId, paths }),
  });
}

export function useScreenshot(runId: string, artifactId: string) {
  return useQuery({
    queryKey: ["screenshot", runId, artifactId],
    queryFn: () => call("getScreenshot", { runId, artifactId }),
  });
}

export function useRepo(path: string) {
  return useQuery({
    queryKey: ["repo", path],
    queryFn: () => call("inspectRepo", { path }),
    enabled: path !== "",
    // Branches come and go while the form is open.
    staleTime: 0,
  });
}

type Change =
  | "checkDot"
  | "pauseDot"
  | "deleteDot"
  | "review"
  | "checkAgain"
  | "deleteRun"
  | "cancelRun"
  | "answerUnsandboxed";

/** A command that adds, changes or removes runs or dots. */
export function useChange<Name extends Change>(name: Name) {
  return useMutation<Output<Name>, Error, Input<Name>>({
    mutationFn: (input) => call(name, input),
    onSuccess: refreshRuns,
  });
}

/** The overview too, which counts the runs. */
export async function refreshRuns(): Promise<void> {
  await Promise.all([
    queryClient.invalidateQueries({ queryKey: ["runs"] }),
    queryClient.invalidateQueries({ queryKey: ["overview"] }),
  ]);
}

export function refreshRun(runId: string): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["run", runId] });
}

export function forgetRun(runId: string): void {
  queryClient.removeQueries({ queryKey: ["run", runId] });
}
