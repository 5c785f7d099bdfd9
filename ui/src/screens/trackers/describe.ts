import type { DotSettings } from "../../generated/api";

export function describeTracker({ tracker, repos }: DotSettings): string {
  switch (tracker.kind) {
    case "none":
      return repos.some(({ github }) => github)
        ? "None: a GitHub repo's defects become its issues"
        : "None: defects stay in the app";
    case "folder":
      return tracker.path;
    case "jira":
      return `Jira project ${tracker.project}`;
    case "linear":
      return `Linear team ${tracker.team}${tracker.projectName ? `, project ${tracker.projectName}` : ""}`;
    case "github":
      return `Issues of ${tracker.repo}`;
  }
}
