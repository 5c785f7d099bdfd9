import { useEffect } from "react";
import { showOverlay } from "./overlay";

const isMac = navigator.userAgent.includes("Mac");
export const SEARCH_KEYS = isMac ? "⌘ K" : "Ctrl K";
export const ALT_KEY = isMac ? "⌥" : "Alt";

const STEP_OF_KEY: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };
const STEP_OF_MOUSE_BUTTON: Partial<Record<number, number>> = { 3: -1, 4: 1 };

export function isSearchKey(event: Pick<KeyboardEvent, "ctrlKey" | "metaKey" | "key">): boolean {
  return (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "k";
}

const dialogIsOpen = () => document.querySelector("dialog[open]") !== null;

function travel(event: Event, step: number | undefined): void {
  if (!step) return;
  event.preventDefault();
  if (!dialogIsOpen()) history.go(step);
}

function onKey(event: KeyboardEvent): void {
  if (isSearchKey(event)) {
    event.preventDefault();
    if (!dialogIsOpen()) showOverlay({ kind: "palette" });
  }
  // On a Mac, these keys move the caret by a word.
  const movesCaret =
    isMac && event.target instanceof Element && event.target.matches("input, textarea");
  if (event.altKey && !movesCaret) travel(event, STEP_OF_KEY[event.key]);
}

function onMouseUp(event: MouseEvent): void {
  travel(event, STEP_OF_MOUSE_BUTTON[event.button]);
}

/** The palette's keys, and back and forward: a desktop window has no browser to offer those. */
export function useShortcuts(): void {
  useEffect(() => {
    addEventListener("keydown", onKey);
    addEventListener("mouseup", onMouseUp);
    return () => {
      removeEventListener("keydown", onKey);
      removeEventListener("mouseup", onMouseUp);
    };
  }, []);
}
