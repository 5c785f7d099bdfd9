// The dialog that the shell shows above the screen. Any screen may open one.
import { useSyncExternalStore } from "react";
import type { Dot } from "../generated/api";

export type Overlay =
  { kind: "palette" } | { kind: "add-dot"; folder?: string } | { kind: "edit-dot"; dot: Dot };

let shown: Overlay | null = null;
const listeners = new Set<() => void>();

export function showOverlay(overlay: Overlay | null): void {
  shown = overlay;
  listeners.forEach((listener) => listener());
}

/** Leaves it alone if another has taken its place. */
export function hideOverlay(kind: Overlay["kind"]): void {
  if (shown?.kind === kind) showOverlay(null);
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useOverlay(): Overlay | null {
  return useSyncExternalStore(subscribe, () => shown);
}
