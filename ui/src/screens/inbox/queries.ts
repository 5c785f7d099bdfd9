import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import type { ActionKind } from "../../generated/api";
import { pollOnceLoaded, queryClient } from "../../lib/queries";
import { call } from "../../platform";
import type { Tray } from "./drafts";

export const DRAFTS_PER_PAGE = 50;

export interface View {
  tray: Tray;
  /** From 1. */
  page: number;
  search: string;
  dotId?: string;
  kind?: ActionKind;
}

// Nothing is kept once it is out of view, so no one decides on a draft as it used to be.
const LIVE = {
  staleTime: 0,
  gcTime: 0,
  placeholderData: keepPreviousData,
  refetchInterval: pollOnceLoaded,
};

export function useDrafts({ tray, page, ...filters }: View) {
  const query = {
    ...filters,
    trays: [tray],
    offset: (page - 1) * DRAFTS_PER_PAGE,
    limit: DRAFTS_PER_PAGE,
  };
  return useQuery({
    ...LIVE,
    queryKey: ["drafts", query],
    queryFn: () => call("listDrafts", query),
  });
}

export function useDraft(draftId: string | undefined) {
  return useQuery({
    ...LIVE,
    queryKey: ["drafts", "one", draftId],
    queryFn: draftId === undefined ? skipToken : () => call("getDraft", { draftId }),
  });
}

export async function refreshDrafts(): Promise<void> {
  await Promise.all(
    ["drafts", "overview"].map((key) => queryClient.invalidateQueries({ queryKey: [key] })),
  );
}
