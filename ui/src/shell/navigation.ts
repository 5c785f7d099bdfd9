import { useEffect, useMemo, useSyncExternalStore } from "react";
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

/** A desktop window has no browser around it to offer Alt+Left and Alt+Right. */
export function useHistoryKeys(): void {
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const typing = event.target instanceof Element && event.target.matches("input, textarea");
      if (!event.altKey || !step || typing) return;
      event.preventDefault();
      history.go(step);
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}
