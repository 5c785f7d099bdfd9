import type { ReactNode } from "react";
import { TabStrip } from "../../components/TabStrip";
import { go } from "../../shell/navigation";
import { href, runRoute, type RunRoute, type Tab } from "../../shell/routes";

const LABELS: Record<Tab, string> = {
  review: "Review",
  files: "Changed files",
  tests: "Tests",
  artifacts: "Artifacts",
  browser: "Browser view",
  comment: "Comment",
  steps: "Steps",
};

interface Props {
  route: RunRoute;
  tabs: { tab: Tab; size?: number }[];
  children: ReactNode;
}

export function Tabs({ route, tabs, children }: Props) {
  return (
    <TabStrip
      label="Parts of the run"
      tabs={tabs.map((it) => ({ ...it, label: LABELS[it.tab] }))}
      current={route.tab}
      view={href(route)}
      onOpen={(tab) => go(runRoute(route.runId, tab))}
    >
      {children}
    </TabStrip>
  );
}
