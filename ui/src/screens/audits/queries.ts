import { useMutation, useQuery } from "@tanstack/react-query";
import type { AuditFormat, AuditOrder } from "../../generated/api";
import { pollOnceLoaded, queryClient } from "../../lib/queries";
import { call, saveFile, type Input, type Output } from "../../platform";
import { refreshDrafts } from "../inbox/queries";

const WHILE_RUNNING_MS = 500;

export function useAudits() {
  return useQuery({
    queryKey: ["audits", "all"],
    queryFn: () => call("listAudits", {}),
    staleTime: 0,
    refetchInterval: pollOnceLoaded,
  });
}

export function useAudit(runId: string) {
  return useQuery({
    queryKey: ["audits", "one", runId],
    queryFn: () => call("getAudit", { runId }),
    staleTime: 0,
    refetchInterval: (query) =>
      query.state.data?.audit.state === "running" ? WHILE_RUNNING_MS : pollOnceLoaded(query),
  });
}

export function useEstimate(order: AuditOrder) {
  return useQuery({
    queryKey: ["auditEstimate", order],
    queryFn: () => call("previewAudit", order),
    gcTime: 0,
  });
}

type Change =
  | "startAudit"
  | "answerAudit"
  | "cancelAudit"
  | "resumeAudit"
  | "deleteAudit"
  | "markFinding"
  | "fileFindings"
  | "branchAudit";

export function useAuditChange<Name extends Change>(name: Name) {
  return useMutation<Output<Name>, Error, Input<Name>>({
    mutationFn: (input) => call(name, input),
    onSuccess: () =>
      Promise.all([queryClient.invalidateQueries({ queryKey: ["audits"] }), refreshDrafts()]),
  });
}

export function useExport(runId: string) {
  return useMutation({
    mutationFn: async (format: AuditFormat) => {
      const { fileName, text } = await call("exportAudit", { runId, format });
      await saveFile(fileName, text);
    },
  });
}
