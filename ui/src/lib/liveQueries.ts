// What grows while a run goes on. Each request asks only for what is new since the last.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { LiveRun, LogPart } from "../generated/api";
import { call } from "../platform";
import { queryClient } from "./queries";
import { mergeTests } from "./tests";
import { isActive } from "./tone";

const POLL_MS = 250;

/** Its data is `null` once the run has its result. */
export function useLiveRun(runId: string, enabled = true) {
  return useQuery({
    enabled,
    queryKey: ["live", runId],
    queryFn: async ({ queryKey }) => {
      const known = queryClient.getQueryData<LiveRun | null>(queryKey);
      let [tests, cursor] = [known?.tests ?? [], known?.cursor ?? 0];
      for (;;) {
        const news = await call("getLiveRun", { runId, cursor });
        if (!news) return null;
        [tests, cursor] = [mergeTests(tests, news.tests), news.cursor];
        // No later poll would fetch the rest of a run that has ended.
        if (isActive(news.summary.state) || news.tests.length === 0) return { ...news, tests };
      }
    },
    staleTime: 0,
    refetchInterval: ({ state: { data } }) =>
      data && isActive(data.summary.state) ? POLL_MS : false,
  });
}

export function useLog(runId: string, growing: boolean) {
  return useQuery({
    queryKey: ["log", runId, growing],
    queryFn: async ({ queryKey }) => {
      let log = queryClient.getQueryData<LogPart>(queryKey) ?? { lines: [], nextOffset: 0 };
      for (;;) {
        const part = await call("getLog", { runId, offset: log.nextOffset });
        if (part.lines.length === 0) return log;
        log = { ...part, lines: log.lines.concat(part.lines) };
      }
    },
    refetchInterval: growing && POLL_MS,
    placeholderData: keepPreviousData,
    structuralSharing: false,
  });
}
