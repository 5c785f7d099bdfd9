import { ErrorState, LoadingState } from "../../components/States";
import type { RunPage } from "../../generated/api";
import { useRun } from "../../lib/queries";
import type { RunRoute } from "../../shell/routes";
import { ChangeSummary } from "./ChangeSummary";
import { CommentTab } from "./comment/CommentTab";
import { FilesTab } from "./files/FilesTab";
import { ResultLine } from "./ResultLine";
import { ReviewTab } from "./review/ReviewTab";
import "./run.css";
import { RunHeader } from "./RunHeader";
import { StepsTab } from "./steps/StepsTab";
import { Tabs } from "./Tabs";

export function RunScreen({ route }: { route: RunRoute }) {
  const { data: page, error, refetch } = useRun(route.runId);
  if (error) {
    return (
      <ErrorState title="This run did not open" error={error} onRetry={() => void refetch()} />
    );
  }
  if (!page) return <LoadingState>Opening the run…</LoadingState>;
  const { run } = page;
  return (
    <>
      <RunHeader run={run} />
      <ResultLine run={run} />
      <ChangeSummary run={run} route={route} />
      <Tabs route={route} fileCount={run.files.length}>
        <Panel page={page} route={route} />
      </Tabs>
    </>
  );
}

function Panel({ page, route }: { page: RunPage; route: RunRoute }) {
  switch (route.tab) {
    case "review":
      return <ReviewTab run={page.run} />;
    case "files":
      return <FilesTab run={page.run} route={route} />;
    case "comment":
      return <CommentTab page={page} />;
    case "steps":
      return <StepsTab run={page.run} />;
  }
}
