import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { pollOnceLoaded, queryClient } from "../../lib/queries";
import { call, type Input, type Output } from "../../platform";

const WHILE_RUNNING_MS = 400;

export function useEvalStatus() {
  return useQuery({
    queryKey: ["evals", "status"],
    queryFn: () => call("getEvalStatus", {}),
    staleTime: 0,
    refetchInterval: (query) =>
      query.state.data?.progress ? WHILE_RUNNING_MS : pollOnceLoaded(query),
  });
}

/** Read again when a new result is saved, from here or from a terminal. */
export function useEvals(newestResultId: string | null | undefined) {
  return useQuery({
    queryKey: ["evals", "all", newestResultId],
    queryFn: () => call("getEvals", {}),
    enabled: newestResultId !== undefined,
    staleTime: 0,
    placeholderData: keepPreviousData,
  });
}

export function useEvalResult(resultId: string | undefined) {
  return useQuery({
    queryKey: ["evalResult", resultId],
    queryFn: () => call("getEvalResult", { resultId: resultId ?? "" }),
    enabled: resultId !== undefined,
  });
}

export function useChanges(beforeId: string, afterId: string) {
  return useQuery({
    queryKey: ["evalChanges", beforeId, afterId],
    queryFn: () => call("compareEvals", { beforeId, afterId }),
  });
}

export function useFixture(name: string) {
  return useQuery({
    queryKey: ["fixture", name],
    queryFn: () => call("getFixture", { name }),
    staleTime: 0,
  });
}

type Change =
  | "startEval"
  | "cancelEval"
  | "deleteEval"
  | "addMissedBug"
  | "dismissCandidate"
  | "makeFixture"
  | "deleteFixture"
  | "exportFixtures";

export function useEvalChange<Name extends Change>(
  name: Name,
  onDone?: (output: Output<Name>) => void,
) {
  return useMutation<Output<Name>, Error, Input<Name>>({
    mutationFn: (input) => call(name, input),
    onSuccess: (output) => {
      onDone?.(output);
      return queryClient.invalidateQueries({ queryKey: ["evals"] });
    },
  });
}
