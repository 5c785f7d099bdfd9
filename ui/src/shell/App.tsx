import { useEffect, useRef } from "react";
import { EmptyState } from "../components/States";
import { usePolledOverview } from "../lib/queries";
import { DemoScreen } from "../screens/demo/DemoScreen";
import { InboxScreen } from "../screens/inbox/InboxScreen";
import { NewReviewScreen } from "../screens/new-review/NewReviewScreen";
import { RunScreen } from "../screens/run/RunScreen";
import { RunsScreen } from "../screens/runs/RunsScreen";
import { ErrorBoundary } from "./ErrorBoundary";
import { useHistoryKeys, useRoute } from "./navigation";
import { RUNS, href, type Route } from "./routes";
import { Sidebar } from "./Sidebar";
import "./shell.css";

export function App() {
  const route = useRoute();
  useHistoryKeys();
  usePolledOverview();
  // The Inbox stays one place as its drafts are opened, so it keeps its filters and its focus.
  const place =
    route.screen === "run" ? route.runId : route.screen === "inbox" ? "inbox" : href(route);

  // A new screen starts at its top, and the keyboard starts there too.
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    scrollTo(0, 0);
    if (!main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
  }, [place]);

  return (
    <div className="shell">
      <Sidebar route={route} />
      <main ref={main} tabIndex={-1}>
        <ErrorBoundary key={place}>
          <Screen route={route} />
        </ErrorBoundary>
      </main>
    </div>
  );
}

function Screen({ route }: { route: Route }) {
  switch (route.screen) {
    case "runs":
      return <RunsScreen page={route.page} />;
    case "run":
      return <RunScreen route={route} />;
    case "inbox":
      return <InboxScreen draftId={route.draftId} />;
    case "new":
      return <NewReviewScreen />;
    case "demo":
      return <DemoScreen />;
    case "unknown":
      return (
        <EmptyState icon="search" title="There is no such page">
          <a href={href(RUNS)}>Go to the list of runs</a>
        </EmptyState>
      );
  }
}
