// Each kind of tracker keeps its settings while another kind is chosen.
import type { JiraProject, LinearTeam, Tracker } from "../../../generated/api";

export interface TrackerForm {
  tracker: Tracker["kind"];
  trackerPath: string;
  jira: Omit<JiraProject, "labels">;
  linear: Omit<LinearTeam, "labels">;
  issuesRepo: string;
  /** With commas between them. */
  trackerLabels: string;
}

export const NO_JIRA: TrackerForm["jira"] = { site: "", project: "", issueType: null, fields: {} };

export function toTrackerForm(tracker: Tracker): TrackerForm {
  return {
    tracker: tracker.kind,
    trackerPath: tracker.kind === "folder" ? tracker.path : "",
    jira: tracker.kind === "jira" ? tracker : NO_JIRA,
    linear: tracker.kind === "linear" ? tracker : { team: "", projectName: null },
    issuesRepo: tracker.kind === "github" ? tracker.repo : "",
    trackerLabels: "labels" in tracker ? tracker.labels.join(", ") : "",
  };
}

export function toTracker(form: TrackerForm): Tracker {
  const labels = form.trackerLabels
    .split(",")
    .map((label) => label.trim())
    .filter(Boolean);
  switch (form.tracker) {
    case "none":
      return { kind: "none" };
    case "folder":
      return { kind: "folder", path: form.trackerPath.trim() };
    case "jira":
      return { ...form.jira, kind: "jira", labels };
    case "linear":
      return { ...form.linear, kind: "linear", labels };
    case "github":
      return { kind: "github", repo: form.issuesRepo.trim(), labels };
  }
}

/** The field that the chosen kind cannot do without, while it is empty. */
export function trackerGap(form: TrackerForm): { field: string; message: string } | undefined {
  const [value, field, message] = (
    {
      none: ["nothing", "", ""],
      folder: [form.trackerPath, "trackerPath", "Give the folder that the files go to."],
      jira: [form.jira.project, "trackerKey", "Choose the project that defects go to."],
      linear: [form.linear.team, "trackerKey", "Choose the team that defects go to."],
      github: [form.issuesRepo, "issuesRepo", "Give the repo that defects go to."],
    } as const
  )[form.tracker];
  return value.trim() === "" ? { field, message } : undefined;
}
