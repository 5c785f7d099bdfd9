import { useSyncExternalStore } from "react";
import { keep, kept } from "../lib/kept";

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

const KEY = "theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

const listeners = new Set<() => void>();

function chosenTheme(): Theme {
  return THEMES.find((theme) => theme === kept(KEY)) ?? "system";
}

export function chooseTheme(theme: Theme): void {
  keep(KEY, theme);
  apply();
  listeners.forEach((listener) => listener());
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useChosenTheme(): Theme {
  return useSyncExternalStore(subscribe, chosenTheme);
}

export function followTheme(): void {
  systemIsDark.addEventListener("change", apply);
  apply();
}

function apply(): void {
  const chosen = chosenTheme();
  const system = systemIsDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = chosen === "system" ? system : chosen;
}
