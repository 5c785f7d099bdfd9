import type { KeyboardEvent } from "react";

/** The tab that an arrow key, Home or End leads to from the one at `index`. It uses up the key. */
export function tabForKey<Tab>(event: KeyboardEvent, tabs: readonly Tab[], index: number) {
  const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return undefined;
  event.preventDefault();
  return tabs.at(to % tabs.length);
}
