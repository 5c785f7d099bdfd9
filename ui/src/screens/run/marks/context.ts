import { useMutation, useQuery } from "@tanstack/react-query";
import type { MarkOnRun, RunContext, Verdict } from "../../../generated/api";
import { pollOnceLoaded, queryClient, useOverview } from "../../../lib/queries";
import { call } from "../../../platform";
import { refreshDrafts } from "../../inbox/queries";

export const BY_HAND: Verdict[] = ["pass", "fail", "blocked"];

const keyOf = (runId: string) => ["runContext", runId];

/** A run's result line and comment follow its marks, wherever those were made. */
function followMarks(runId: string, fresh: RunContext): void {
  const marksOf = ({ marks }: RunContext) => marks.map(({ at }) => at).join();
  const known = queryClient.getQueryData<RunContext>(keyOf(runId));
  if (known && marksOf(known) !== marksOf(fresh)) {
    // A mark shows on the other pushes too.
    void queryClient.invalidateQueries({ queryKey: ["run"] });
  }
}

/** For the one component that keeps it fresh: pushes, marks and drafts change after a run. */
export function useLiveContext(runId: string, hasResult: boolean) {
  return useQuery({
    queryKey: keyOf(runId),
    queryFn: async () => {
      const fresh = await call("getRunContext", { runId });
      followMarks(runId, fresh);
      return fresh;
    },
    staleTime: 0,
    enabled: hasResult,
    refetchInterval: pollOnceLoaded,
  });
}

export function useRunContext(runId: string): RunContext | undefined {
  return useQuery({
    queryKey: keyOf(runId),
    queryFn: () => call("getRunContext", { runId }),
    enabled: false,
  }).data;
}

export function findMark(
  context: RunContext | undefined,
  findingId: string,
  verdicts: Verdict[],
): MarkOnRun | undefined {
  return context?.marks.find(
    (mark) => mark.findingId === findingId && verdicts.includes(mark.verdict),
  );
}

export interface Remark {
  note?: string;
  /** As a `data:` address. */
  screenshot?: string;
}

/** A part that is left out keeps its earlier value, so one that was removed is sent as empty. */
export function withRemovals(remark: Remark, kept: Remark | undefined): Remark {
  return {
    note: remark.note ?? (kept?.note && ""),
    screenshot: remark.screenshot ?? (kept?.screenshot && ""),
  };
}

/** A finding's mark, of those in `verdicts`, and the ways to change it. */
export function useMark(runId: string, findingId: string, verdicts: Verdict[]) {
  const context = useRunContext(runId);
  const isOwner = useOverview().data?.isOwner ?? false;
  const mark = findMark(context, findingId, verdicts);
  const change = useMutation({
    mutationFn: (send: () => Promise<RunContext>) => send(),
    onSuccess: async (fresh) => {
      // An answer that is still on its way is from before the change.
      await queryClient.cancelQueries({ queryKey: keyOf(runId) });
      followMarks(runId, fresh);
      queryClient.setQueryData(keyOf(runId), fresh);
      void refreshDrafts();
    },
  });
  const send = (command: () => Promise<RunContext>, onSuccess?: () => void) => {
    // `mutate` would skip `onSuccess` once the card has left the screen. `error` tells of a failure.
    if (!change.isPending) change.mutateAsync(command).then(onSuccess, () => undefined);
  };
  return {
    mark,
    mayMark: isOwner && context !== undefined,
    error: change.error,
    set: (verdict: Verdict, remark: Remark = {}, then?: () => void) =>
      send(() => call("mark", { runId, findingId, verdict, ...remark }), then),
    undo: () => {
      if (mark) send(() => call("unmark", { runId, findingId, verdict: mark.verdict }));
    },
  };
}
