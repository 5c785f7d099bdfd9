import { useState } from "react";
import { Badge } from "../../components/Badge";
import { Segmented } from "../../components/Segmented";
import { Notice } from "../../components/Notice";
import { ErrorState, LoadingState } from "../../components/States";
import type { EvalResult, FixtureFacts } from "../../generated/api";
import { capitalize, visible } from "../../lib/format";
import { redirect } from "../../shell/navigation";
import { href, type EvalsRoute } from "../../shell/routes";
import { Section } from "../run/Section";
import { DeleteFixture } from "./DeleteFixture";
import { Actual, Expected } from "./ExpectedAndActual";
import { isOwn } from "./FixtureList";
import { HunkView } from "./HunkView";
import { MockNotice } from "./MockNotice";
import { useFixture } from "./queries";
import { resultLabel } from "./results";

interface Props {
  route: EvalsRoute;
  name: string;
  result: EvalResult | undefined;
  isOwner: boolean;
}

export function FixtureScreen({ route, name, result, isOwner }: Props) {
  const { data: page, error, refetch } = useFixture(name);
  const [run, setRun] = useState("0");
  const scored = result?.fixtures.find((it) => it.name === name);
  const facts: FixtureFacts | undefined = scored ?? page?.facts;
  if (!facts && error)
    return (
      <ErrorState title="The fixture did not load" error={error} onRetry={() => void refetch()} />
    );
  if (!facts) return <LoadingState>Loading the fixture…</LoadingState>;
  const score = scored?.runs[Number(run)];
  const list = { ...route, fixture: undefined };
  const marked = [...facts.mustFind, ...facts.mustNotFlag].flatMap((it) => it.at);
  const diffs = page?.facts.digest === facts.digest ? page.diffs : undefined;

  return (
    <div className="evals">
      <header className="page-head">
        <div className="grow">
          <h1>{visible(facts.title)}</h1>
          <p className="muted">
            <a href={href(list)}>Evals</a> · {visible(name)}
            {facts.labels && ` · ${visible(facts.labels)}`}
          </p>
          {facts.source && <p className="muted small">{visible(facts.source)}</p>}
        </div>
        {scored && scored.runs.length > 1 && (
          <Segmented
            label="Run"
            options={scored.runs.map((_, index) => ({
              value: String(index),
              label: `Run ${index + 1}`,
            }))}
            value={run}
            onChange={setRun}
          />
        )}
        {isOwner && page && isOwn(name) && (
          <DeleteFixture name={name} onDeleted={() => redirect(list)}>
            Later evals leave it out. Its candidate shows again.
          </DeleteFixture>
        )}
      </header>
      {score && result?.isMock && <MockNotice />}
      {score && result && !result.isMock && (
        <Notice tone={score.passed ? "success" : "danger"} title={`${capitalize(score.outcome)}.`}>
          {visible(score.modelFailure ?? score.incomplete.join(" "))} {resultLabel(result)}
        </Notice>
      )}
      <div className="eval-sides">
        <Expected facts={facts} score={score} />
        <Actual score={score} />
      </div>
      <Section
        title="The change"
        action={diffs && marked.length > 0 && <Badge>Expected lines are marked</Badge>}
      >
        {diffs?.flatMap(({ path, hunks }) =>
          hunks.map((hunk, index) => (
            <HunkView key={`${path} ${index}`} path={path} hunk={hunk} marked={marked} />
          )),
        )}
        {!diffs && (page ?? error) && (
          <p className="card muted">
            The fixture has changed since this result, or is not in the app.
          </p>
        )}
      </Section>
    </div>
  );
}
