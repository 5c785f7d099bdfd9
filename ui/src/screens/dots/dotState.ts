import type { DotStatus } from "../../generated/api";
import type { Tone } from "../../lib/tone";

/** One word for what a dot is doing. */
export function dotState(dot: DotStatus): { word: string; tone: Tone } {
  if (dot.paused) return { word: "paused", tone: "neutral" };
  if (dot.problems.length > 0) return { word: "problem", tone: "danger" };
  if (dot.running !== null) return { word: "testing…", tone: "neutral" };
  if (dot.delays.length > 0) return { word: "waiting", tone: "warning" };
  return { word: dot.queued > 0 ? "queued" : "idle", tone: "neutral" };
}
