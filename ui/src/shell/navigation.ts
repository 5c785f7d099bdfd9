import { useMemo, useSyncExternalStore } from "react";
import { href, parseRoute, type Route } from "./routes";

function onHashChange(notify: () => void): () => void {
  addEventListener("hashchange", notify);
  return () => removeEventListener("hashchange", notify);
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(onHashChange, () => location.hash);
  return useMemo(() => parseRoute(hash), [hash]);
}

export function go(route: Route): void {
  location.hash = href(route);
}

/** Leaves no step for Back to return to. */
export function redirect(route: Route): void {
  location.replace(href(route));
}
