import type { Conclusion, RunState, Severity } from "../generated/api";

export type Tone = "danger" | "warning" | "success" | "neutral";

/** Only a complete success is green. */
export function resultOf(
  conclusion: Conclusion,
  incomplete: boolean,
): { tone: Tone; label: string } {
  if (conclusion === "failure") return { tone: "danger", label: "Failed" };
  if (incomplete) return { tone: "warning", label: "Incomplete" };
  if (conclusion === "success") return { tone: "success", label: "Passed" };
  return { tone: "neutral", label: "Neutral" };
}

export const SEVERITY_TONE: Record<Severity, Tone> = {
  critical: "danger",
  high: "danger",
  medium: "warning",
  low: "neutral",
  info: "neutral",
};

export function isActive(state: RunState): boolean {
  return state === "queued" || state === "running" || state === "asking";
}
