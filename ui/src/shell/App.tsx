import { useEffect, useRef } from "react";
import { ErrorNotice, ErrorState, LoadingState } from "../components/States";
import type { Overview } from "../generated/api";
import { usePolledOverview } from "../lib/queries";
import { DotDialog, useInterruptedDialog } from "../screens/dots/dialog/DotDialog";
import { ErrorBoundary } from "./ErrorBoundary";
import { useRoute } from "./navigation";
import { hideOverlay, useOverlay } from "./overlay";
import { Palette } from "./palette/Palette";
import type { Route } from "./routes";
import { Screen } from "./Screen";
import "./shell.css";
import { useShortcuts } from "./shortcuts";
import { Sidebar } from "./Sidebar";

const TITLES: Partial<Record<Route["screen"], string>> = {
  inbox: "Inbox",
  runs: "Runs",
  run: "Run",
  dot: "Dot",
  new: "New review",
  audits: "Audits",
  audit: "Audit",
  "new-audit": "New audit",
  evals: "Evals",
  settings: "Settings",
};

/** Within one place, a new tab, filter or draft keeps the screen's state and its focus. */
function placeOf(route: Route): string {
  if (route.screen === "run" || route.screen === "audit") return `run ${route.runId}`;
  if (route.screen === "evals") return `evals ${route.fixture ?? ""}`;
  return route.screen === "dot" ? `dot ${route.dotId}` : route.screen;
}

export function App() {
  const route = useRoute();
  const { data: overview, error, refetch } = usePolledOverview();
  useShortcuts();
  const place = placeOf(route);

  // A new screen starts at its top, and the keyboard starts there too.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [place]);
  useEffect(() => {
    document.title = [TITLES[route.screen], "localdost"].filter(Boolean).join(" · ");
  }, [route.screen]);

  return (
    <div className="shell">
      <Sidebar route={route} overview={overview} />
      <main ref={main} tabIndex={-1}>
        {overview && error && (
          <div className="out-of-date">
            <ErrorNotice error={error} />
          </div>
        )}
        {overview ? (
          <ErrorBoundary key={place}>
            <Screen route={route} overview={overview} />
          </ErrorBoundary>
        ) : error ? (
          <ErrorState title="Your data did not load" error={error} onRetry={() => void refetch()} />
        ) : (
          <LoadingState>Loading…</LoadingState>
        )}
      </main>
      {overview && <Overlays overview={overview} />}
    </div>
  );
}

function Overlays({ overview }: { overview: Overview }) {
  const overlay = useOverlay();
  const interrupted = useInterruptedDialog();
  if (!overlay)
    return interrupted ? <DotDialog {...interrupted} onClose={() => undefined} /> : null;
  const close = () => hideOverlay(overlay.kind);
  switch (overlay.kind) {
    case "palette":
      return <Palette overview={overview} />;
    case "add-dot":
      return (
        <DotDialog settings={overview.defaultSettings} folder={overlay.folder} onClose={close} />
      );
    case "edit-dot":
      return <DotDialog dotId={overlay.dot.id} settings={overlay.dot} onClose={close} />;
  }
}
