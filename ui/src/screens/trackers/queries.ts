import { useQuery } from "@tanstack/react-query";
import type { Tracker, TrackerService } from "../../generated/api";
import { queryClient } from "../../lib/queries";
import { call } from "../../platform";

export const SERVICE_NAMES: Record<TrackerService, string> = { jira: "Jira", linear: "Linear" };

export function useTrackerConnections() {
  return useQuery({
    queryKey: ["trackers", "connections"],
    queryFn: () => call("listTrackerConnections", {}),
    staleTime: 0,
  });
}

/** Asks the service, so `tracker` holds only the settings that the answer depends on. */
export function useChoices(tracker: Tracker) {
  return useQuery({
    queryKey: ["trackers", "choices", tracker],
    queryFn: () => call("getTrackerChoices", { tracker }),
  });
}

export function refreshTrackers(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["trackers"] });
}
