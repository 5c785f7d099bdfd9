import { useEffect } from "react";
import { EmptyState } from "../components/States";
import type { Overview } from "../generated/api";
import { AuditScreen } from "../screens/audits/AuditScreen";
import { AuditsScreen } from "../screens/audits/AuditsScreen";
import { NewAuditScreen } from "../screens/audits/NewAuditScreen";
import { DemoScreen } from "../screens/demo/DemoScreen";
import { DotScreen } from "../screens/dots/DotScreen";
import { EvalsScreen } from "../screens/evals/EvalsScreen";
import { InboxScreen } from "../screens/inbox/InboxScreen";
import { NewReviewScreen } from "../screens/new-review/NewReviewScreen";
import { RunScreen } from "../screens/run/RunScreen";
import { RunsScreen } from "../screens/runs/RunsScreen";
import { SettingsScreen } from "../screens/settings/SettingsScreen";
import { Welcome } from "../screens/welcome/Welcome";
import { redirect } from "./navigation";
import { RUNS, href, inboxRoute, type Route } from "./routes";

export function Screen({ route, overview }: { route: Route; overview: Overview }) {
  const { isOwner } = overview;
  switch (route.screen) {
    case "home":
      return <Home draftsWait={overview.waitingDrafts + overview.failedDrafts > 0} />;
    case "inbox":
      return <InboxScreen draftId={route.draftId} />;
    case "runs":
      if (overview.dots.length === 0 && overview.runCount === 0)
        return <Welcome isOwner={isOwner} />;
      return <RunsScreen route={route} overview={overview} />;
    case "run":
      return <RunScreen route={route} />;
    case "dot":
      return <DotScreen route={route} overview={overview} />;
    case "audits":
      return <AuditsScreen isOwner={isOwner} />;
    case "audit":
      return <AuditScreen route={route} isOwner={isOwner} />;
    case "new-audit":
      if (!isOwner) return <DeadEnd title="The phone token cannot start an audit" />;
      return <NewAuditScreen defaults={overview.defaultSettings.review} />;
    case "evals":
      return <EvalsScreen route={route} overview={overview} />;
    case "settings":
      return <SettingsScreen overview={overview} />;
    case "new":
      return isOwner ? <NewReviewScreen /> : <DeadEnd title={OWNER_ONLY} />;
    case "demo":
      return isOwner ? <DemoScreen /> : <DeadEnd title={OWNER_ONLY} />;
    case "unknown":
      return <DeadEnd title="There is no such page" />;
  }
}

const OWNER_ONLY = "The phone token cannot start a review";

function Home({ draftsWait }: { draftsWait: boolean }) {
  useEffect(() => redirect(draftsWait ? inboxRoute() : RUNS), [draftsWait]);
  return null;
}

function DeadEnd({ title }: { title: string }) {
  return (
    <EmptyState icon="search" title={title}>
      <a href={href(RUNS)}>Go to the list of runs</a>
    </EmptyState>
  );
}
