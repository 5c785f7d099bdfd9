import { LongList } from "../../../components/LongList";
import { EmptyState } from "../../../components/States";
import type { BehaviorChange, Risk, Run } from "../../../generated/api";
import { BY_HAND, findMark, useRunContext } from "../marks/context";
import { LeftRemarks } from "../marks/LeftRemarks";
import { SincePush } from "../marks/pushes";
import { cardKey, useOpenRemarks } from "../marks/remarks";
import { TaskCard } from "../marks/TaskCard";
import { isTask, progress, tasksOf } from "../marks/tasks";
import { Section, Sentences } from "../Section";
import { BehaviorCard, BugCard, SettledCard } from "./cards";
import { ProbeLists } from "./probes";
import "./review.css";
import { HiddenRisks, RiskCard } from "./risks";
import { TestGaps, TestsAtRisk } from "./tests";

const FIRST_CARDS = 20;

export function ReviewTab({ run, focus }: { run: Run; focus?: string }) {
  const { runId, questions } = run;
  // One that was only found by reading shows as its risk, and a tester's on the marked card.
  const bugs = run.bugs.filter(({ evidence }) => evidence !== "reading" && evidence !== "tester");
  const changes = run.behaviorChanges.filter((change) => change.shown);
  const risks = run.risks.filter((risk) => risk.shown);
  const linked = new Set(changes.map(({ riskId }) => riskId));
  const otherRisks = risks.filter(({ id }) => !linked.has(id));
  const settled = run.checks.filter((check) => check.result !== null);
  const tasks = tasksOf(run.checks, risks);
  const ideas = run.checks.filter((check) => check.result === null && !isTask(check));
  const context = useRunContext(runId);
  const done = context && progress(tasks.map(({ id }) => findMark(context, id, BY_HAND)));
  const toUpdate = run.testsAtRisk.filter((test) => test.needsUpdate);
  // One that has run is under Tests, with its result.
  const atRisk = run.testsAtRisk.filter((test) => !test.needsUpdate && test.result === null);
  const foundNothing = [run.bugs, questions, changes, risks].every((list) => list.length === 0);
  const openRemarks = useOpenRemarks(runId);
  const taskCards = tasks.map(({ id }) => cardKey("task", id));
  const riskCards = (some: Risk[]) => some.map(({ id }) => cardKey("risk", id));
  // A card with an open form never waits behind "Show more".
  const firstOf = (cards: string[]) =>
    Math.max(FIRST_CARDS, cards.findLastIndex((card) => openRemarks.has(card)) + 1);
  const riskCard = (risk: Risk) => (
    <RiskCard
      runId={runId}
      risk={risk}
      isFiled={run.bugs.some((bug) => bug.id === risk.id)}
      focused={risk.id === focus}
    />
  );

  return (
    <>
      {context && <SincePush runId={runId} context={context} />}
      <div className="columns">
        <div className="column">
          <LeftRemarks runId={runId} cards={[...taskCards, ...riskCards(risks)]} />
          {foundNothing && <NothingFound run={run} />}
          <Section title="Bugs found" size={bugs.length}>
            {bugs.map((bug) => (
              <BugCard key={bug.id} runId={runId} bug={bug} focused={bug.id === focus} />
            ))}
          </Section>
          <Sentences title="Questions for the team" items={questions.map(({ text }) => text)} />
          <Section title="Behavior changes to confirm" size={changes.length}>
            {withRisks(changes, risks).map(({ key, own, risk }) => (
              <div key={key} className="stack">
                {own.map((change) => (
                  <BehaviorCard
                    key={change.id}
                    runId={runId}
                    change={change}
                    focused={change.id === focus}
                  />
                ))}
                {risk && (
                  <div className="stack linked-risk">
                    <p className="muted small">A risk on the same line</p>
                    {riskCard(risk)}
                  </div>
                )}
              </div>
            ))}
          </Section>
          <Section title="Risks to test" size={otherRisks.length}>
            <LongList
              items={otherRisks}
              first={firstOf(riskCards(otherRisks))}
              className="cards stack"
            >
              {riskCard}
            </LongList>
          </Section>
          <HiddenRisks runId={runId} risks={run.risks.filter((risk) => !risk.shown)} />
        </div>
        <div className="column">
          <Section title="Please try by hand" size={tasks.length} aside={done}>
            <LongList items={tasks} first={firstOf(taskCards)} className="cards stack">
              {(task) => <TaskCard runId={runId} task={task} />}
            </LongList>
          </Section>
          <Section title="Settled by a test" size={settled.length}>
            <LongList items={settled} first={20} className="cards stack">
              {(check) => <SettledCard check={check} />}
            </LongList>
          </Section>
          <TestsAtRisk title="Tests to update" runId={runId} tests={toUpdate} />
          <TestsAtRisk title="Tests at risk" runId={runId} tests={atRisk} />
          <TestGaps runId={runId} gaps={run.testGaps} />
          <ProbeLists probes={run.probes} />
          <Sentences title="Other things to check" items={ideas.map(({ title }) => title)} />
          <Sentences title="Also uses the changed code" items={run.regressionScope} />
          <Sentences
            title="For the release notes"
            items={run.model?.releaseNote ? [run.model.releaseNote] : []}
          />
          <Sentences title="Notes" items={run.notes} />
        </div>
      </div>
    </>
  );
}

/** The changes on one risk's lines stand together, where the first of them does. */
function withRisks(changes: BehaviorChange[], risks: Risk[]) {
  const keyOf = ({ id, riskId }: BehaviorChange) => riskId ?? id;
  return [...new Set(changes.map(keyOf))].map((key) => ({
    key,
    own: changes.filter((change) => keyOf(change) === key),
    risk: risks.find(({ id }) => id === key),
  }));
}

function NothingFound({ run }: { run: Run }) {
  const [title, text] = run.summary.nothingToReview
    ? ["Nothing to review", "The change is empty, or holds only lock files and build output."]
    : ["No risk to show", `${run.engine}. A quiet review is no proof that the change is safe.`];
  return (
    <div className="card">
      <EmptyState icon="search" title={title}>
        <p className="muted">{text}</p>
      </EmptyState>
    </div>
  );
}
