import { useDeferredValue, useMemo, type ReactNode } from "react";
import { ErrorState, LoadingState } from "../../components/States";
import type { RunPage } from "../../generated/api";
import { useRun } from "../../lib/queries";
import { testsAreUnderWay } from "../../lib/tests";
import { TABS, runRoute, type RunRoute, type Tab } from "../../shell/routes";
import { ArtifactsTab } from "./artifacts/ArtifactsTab";
import { BrowserTab } from "./artifacts/BrowserTab";
import { artifactsByTest, isComparable } from "./artifacts/byTest";
import { ChangeSummary } from "./ChangeSummary";
import { CommentTab } from "./comment/CommentTab";
import { FilesTab } from "./files/FilesTab";
import { LiveScreen } from "./live/LiveScreen";
import { LiveStatus } from "./live/LiveStatus";
import { LiveTests } from "./live/LiveTests";
import { useRunBehind } from "./live/useRunBehind";
import { ResultLine } from "./ResultLine";
import { ReviewTab } from "./review/ReviewTab";
import "./run.css";
import { RunHeader } from "./RunHeader";
import { StepsTab } from "./steps/StepsTab";
import { Tabs } from "./Tabs";
import { TestsTab } from "./tests/TestsTab";

const ONLY_WITH_CONTENT: Tab[] = ["artifacts", "browser"];

export function RunScreen({ route }: { route: RunRoute }) {
  const { data: page, error, refetch } = useRun(route.runId);
  // A large run is parsed in one frame and laid out in later ones.
  const isParsed = useDeferredValue(page !== undefined);
  if (error) {
    return (
      <ErrorState title="This run did not open" error={error} onRetry={() => void refetch()} />
    );
  }
  if (page === undefined || !isParsed) return <LoadingState>Opening the run…</LoadingState>;
  return page ? <Result page={page} asked={route} /> : <LiveScreen route={route} />;
}

function Result({ page, asked }: { page: RunPage; asked: RunRoute }) {
  const { run } = page;
  const { live, isLoading } = useRunBehind(run);
  const testing = testsAreUnderWay(run) ? live : undefined;
  const groups = useMemo(() => artifactsByTest(run), [run]);
  const comparable = groups.filter(isComparable);
  const sizes: Partial<Record<Tab, number>> = {
    files: run.files.length,
    tests: (testing ?? run).tests.length,
    artifacts: run.artifacts.length,
    browser: comparable.length,
  };
  const tabs = TABS.filter((tab) => !ONLY_WITH_CONTENT.includes(tab) || sizes[tab]);
  const route = tabs.includes(asked.tab) ? asked : runRoute(asked.runId);
  const panels: Record<Tab, ReactNode> = {
    review: <ReviewTab run={run} focus={route.focus} />,
    files: <FilesTab run={run} route={route} />,
    tests: testing ? <LiveTests run={testing} /> : <TestsTab run={run} />,
    artifacts: <ArtifactsTab runId={run.runId} groups={groups} />,
    browser: <BrowserTab route={route} groups={comparable} />,
    comment: <CommentTab page={page} />,
    steps: <StepsTab run={run} />,
  };
  return (
    <>
      <RunHeader
        runId={run.runId}
        subject={run.subject}
        startedAt={run.startedAt}
        tookMs={live ? undefined : run.tookMs}
        live={live}
        onlyProbes={!testing}
        isLoading={isLoading}
      />
      {testing && <LiveStatus run={testing} />}
      <ResultLine run={run} />
      <ChangeSummary run={run} route={route} />
      <Tabs route={route} tabs={tabs.map((tab) => ({ tab, size: sizes[tab] }))}>
        {panels[route.tab]}
      </Tabs>
    </>
  );
}
