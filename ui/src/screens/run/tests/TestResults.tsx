import { useDeferredValue, useMemo, useState } from "react";
import { Badge } from "../../../components/Badge";
import { Icon } from "../../../components/Icon";
import { LongList } from "../../../components/LongList";
import { ScrollRows } from "../../../components/ScrollRows";
import { Segmented } from "../../../components/Segmented";
import type { Artifact, Outcome, TestResult } from "../../../generated/api";
import { duration, number, visible } from "../../../lib/format";
import {
  OUTCOMES,
  SKIPS,
  countOutcomes,
  countSentence,
  hasFailed,
  searchTests,
  worstFirst,
} from "../../../lib/tests";
import { Section } from "../Section";
import { FailureCard } from "./FailureCard";
import "./tests.css";

interface Props {
  runId: string;
  tests: TestResult[];
  artifacts?: Artifact[];
  /** The run goes on, so a failure may yet get its blame. */
  judging?: boolean;
}

export function TestResults({ runId, tests, artifacts, judging = false }: Props) {
  const [only, setOnly] = useState<Outcome | "all">("all");
  const [typed, setTyped] = useState("");
  const search = useDeferredValue(typed);
  const counts = useMemo(() => countOutcomes(tests), [tests]);
  const [failed, others] = useMemo(() => {
    const shown = searchTests(tests, search).filter(
      (test) => only === "all" || test.outcome === only,
    );
    return [worstFirst(shown.filter(hasFailed)), shown.filter((test) => !hasFailed(test))];
  }, [tests, search, only]);
  const filters = (Object.keys(OUTCOMES) as Outcome[])
    .filter((outcome) => counts[outcome] > 0 || outcome === only)
    .map((value) => ({ value, label: `${OUTCOMES[value].label} ${number(counts[value])}` }));

  return (
    <>
      <div className="stack">
        <h2 className="test-counts">
          {judging && <span className="muted">So far: </span>}
          {countSentence(counts)}
        </h2>
        <div className="row wrap test-filters">
          <Segmented
            label="Result"
            options={[{ value: "all", label: "All" }, ...filters]}
            value={only}
            onChange={setOnly}
          />
          <input
            className="input grow"
            type="search"
            aria-label="Search the tests"
            placeholder="Search by title or file"
            spellCheck={false}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
        </div>
      </div>
      {failed.length + others.length === 0 && <p className="card muted">No test matches.</p>}
      <Section title="Failures" size={failed.length}>
        <LongList items={failed} first={20} className="cards stack">
          {(test) => (
            <FailureCard
              key={test.id}
              runId={runId}
              test={test}
              judging={judging}
              hasScreenshot={artifacts?.some(
                ({ testId, kind }) => testId === test.id && kind === "screenshot",
              )}
            />
          )}
        </LongList>
      </Section>
      <Section title={failed.length > 0 ? "Other tests" : "Tests"} size={others.length}>
        <ScrollRows
          key={`${only} ${search}`}
          label="Tests with no failure"
          className="test-rows"
          items={others}
          rowHeight={38}
          rowsInView={14}
        >
          {(test) => <TestRow test={test} />}
        </ScrollRows>
      </Section>
    </>
  );
}

function TestRow({ test }: { test: TestResult }) {
  const { label, tone } = OUTCOMES[test.outcome];
  const skipped = test.outcome === "skipped";
  return (
    <div className="row test-row" title={visible(`${test.label} · ${test.file || test.source}`)}>
      <Icon name={tone} label={label} className={`tone-${tone}`} />
      <span className="truncate">{visible(test.label)}</span>
      {test.history && (
        <Badge tone="warning">
          Flaky in {test.history.flaky} of {test.history.runs}
        </Badge>
      )}
      <span className="test-file muted small truncate">{visible(test.file)}</span>
      <span className="test-time muted small" title={test.skip && visible(test.skip.reason)}>
        {skipped ? SKIPS[test.skip?.kind ?? "marked"] : test.ms !== null && duration(test.ms)}
      </span>
    </div>
  );
}
