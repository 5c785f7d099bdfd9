import { useState } from "react";
import { Notice } from "../../components/Notice";
import {
  EmptyState,
  ErrorNotice,
  ErrorState,
  LoadingState,
  Spinner,
} from "../../components/States";
import type { EvalProgress, Overview } from "../../generated/api";
import { visible } from "../../lib/format";
import { CommandError } from "../../platform";
import { redirect } from "../../shell/navigation";
import { EVALS, type EvalsRoute } from "../../shell/routes";
import { Candidates } from "./Candidates";
import { DeleteFixture } from "./DeleteFixture";
import "./evals.css";
import { FixtureList, isOwn } from "./FixtureList";
import { FixtureScreen } from "./FixtureScreen";
import { useEvalChange, useEvalResult, useEvalStatus, useEvals } from "./queries";
import { Result } from "./Result";
import { RunDialog } from "./RunDialog";

export function EvalsScreen({ route, overview }: { route: EvalsRoute; overview: Overview }) {
  const { isOwner } = overview;
  const [isStarting, setStarting] = useState(false);
  const status = useEvalStatus();
  const all = useEvals(status.data?.newestResultId);
  const summary = all.data?.results.find((it) => it.id === route.result) ?? all.data?.results[0];
  const result = useEvalResult(summary?.id);
  const failed = [status, all].find((query) => query.error);
  if (failed?.error) {
    return (
      <ErrorState
        title="The evals did not load"
        error={failed.error}
        onRetry={() => void failed.refetch()}
      />
    );
  }
  if (!all.data || !status.data || (route.fixture && result.isLoading)) {
    return <LoadingState>Loading the evals…</LoadingState>;
  }
  if (route.fixture) {
    return (
      <FixtureScreen route={route} name={route.fixture} result={result.data} isOwner={isOwner} />
    );
  }
  const { candidates, fixtures, broken, withdrawn, results, unreadable } = all.data;
  const { progress, error } = status.data;
  const onStarted = () => {
    setStarting(false);
    redirect(EVALS);
  };

  return (
    <div className="evals">
      <header className="page-head">
        <div className="grow">
          <h1>Evals</h1>
          <p className="muted">How well the review does on changes with known answers.</p>
        </div>
        {isOwner && (
          <button
            className="button primary"
            disabled={progress !== null}
            onClick={() => setStarting(true)}
          >
            Run evals…
          </button>
        )}
      </header>
      {progress && <Progress progress={progress} isOwner={isOwner} />}
      {error && <ErrorNotice error={CommandError.from(error)} />}
      {result.error && <ErrorNotice error={result.error} />}
      {broken.map(({ name, file, problem }) => (
        <Notice key={file} tone="danger" title={`${visible(file)} is malformed.`}>
          {visible(problem)} It counts against the coverage.{" "}
          {isOwner && isOwn(name) && (
            <DeleteFixture name={name}>Its file is deleted.</DeleteFixture>
          )}
        </Notice>
      ))}
      {withdrawn.map(({ name }) => (
        <Notice key={name} tone="warning" title={`Evals leave out ${visible(name)}.`}>
          The mark that it was made from was taken back. Marking it again brings it back.{" "}
          {isOwner && <DeleteFixture name={name}>Its file is deleted.</DeleteFixture>}
        </Notice>
      ))}
      {unreadable.length > 0 && <Notice tone="warning">{visible(unreadable.join(" "))}</Notice>}
      {summary ? (
        <Result route={route} results={results} summary={summary} isOwner={isOwner} />
      ) : (
        <div className="card">
          <EmptyState icon="list" title="No eval has run yet">
            <p className="muted">
              With no model, one takes a few seconds and sends nothing anywhere.
            </p>
          </EmptyState>
        </div>
      )}
      {/* A new result ends the notice that the next eval runs a new fixture. */}
      <Candidates key={results[0]?.id} candidates={candidates} isOwner={isOwner} />
      <FixtureList route={route} fixtures={fixtures} result={result.data} isOwner={isOwner} />
      {isStarting && (
        <RunDialog
          fixtures={fixtures}
          defaults={overview.defaultSettings.review}
          onStarted={onStarted}
          onClose={() => setStarting(false)}
        />
      )}
    </div>
  );
}

function Progress({ progress, isOwner }: { progress: EvalProgress; isOwner: boolean }) {
  const cancel = useEvalChange("cancelEval");
  const { done, total, name } = progress;
  return (
    <div className="card stack eval-progress">
      <div className="row">
        <Spinner />
        <p className="grow truncate">
          <strong>
            {done} of {total} reviewed
          </strong>{" "}
          <span className="muted">{visible(name)}</span>
        </p>
        {isOwner && (
          <button className="button" disabled={cancel.isSuccess} onClick={() => cancel.mutate({})}>
            Cancel
          </button>
        )}
      </div>
      <progress aria-label="Fixtures reviewed" value={done} max={total} />
      {cancel.error && <ErrorNotice error={cancel.error} />}
    </div>
  );
}
