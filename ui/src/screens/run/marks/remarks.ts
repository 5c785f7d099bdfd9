// The notes and reasons that are being written on a run's cards.
import { skipToken, useQuery } from "@tanstack/react-query";
import { del, get, set } from "idb-keyval";
import type { Verdict } from "../../../generated/api";
import { queryClient } from "../../../lib/queries";
import { readUnsaved, setUnsaved, useUnsaved, useUnsavedUnder } from "../../../lib/unsaved";

/** A risk can have both: a card of its own, and one under the things to try. */
export type CardKind = "risk" | "task";

export interface UnsavedRemark {
  verdict: Verdict;
  /** Of its finding, which may leave the page while the run goes on. */
  title: string;
  /** Like `screenshot`, it is left out until it differs from what was recorded before. */
  note?: string;
  screenshot?: "added" | "removed";
}

const prefixOf = (runId: string) => `remark ${runId} `;

export const cardKey = (kind: CardKind, findingId: string) => `${kind} ${findingId}`;

/** By `cardKey`. */
export function useOpenRemarks(runId: string): ReadonlyMap<string, UnsavedRemark> {
  return useUnsavedUnder(prefixOf(runId));
}

export type RemarkFormState = ReturnType<typeof useRemarkForm>;

/** `card` is a `cardKey`. */
export function useRemarkForm(runId: string, card: string) {
  const key = prefixOf(runId) + card;
  const [unsaved, setRemark] = useUnsaved<UnsavedRemark>(key);
  const change = (part: Partial<UnsavedRemark>) => {
    const now = readUnsaved(key) as UnsavedRemark | null;
    if (now) setUnsaved(key, { ...now, ...part });
  };
  return {
    key,
    unsaved,
    open: (verdict: Verdict, title: string) => setRemark({ verdict, title }),
    setNote: (note: string) => change({ note }),
    /** `address` is a `data:` address, or `null` to remove it. */
    setScreenshot: async (address: string | null) => {
      await keepScreenshot(key, address);
      change({ screenshot: address ? "added" : "removed" });
    },
    close: () => {
      setRemark(null);
      void keepScreenshot(key, null);
    },
  };
}

const screenshotQuery = (key: string) => ["unsavedScreenshot", key];

/** A screenshot is too large for the storage that holds the form's text. */
async function keepScreenshot(key: string, address: string | null): Promise<void> {
  queryClient.setQueryData(screenshotQuery(key), address);
  try {
    await (address ? set(key, address) : del(key));
  } catch {
    // Where a browser refuses storage, it lasts until the page closes.
  }
}

/** Its data is the `data:` address of the screenshot that was added to the form. */
export function useAddedScreenshot({ key, unsaved }: RemarkFormState) {
  const read = async () => (await get<string>(key)) ?? null;
  return useQuery({
    queryKey: screenshotQuery(key),
    queryFn: unsaved?.screenshot === "added" ? read : skipToken,
    gcTime: Infinity,
  });
}
