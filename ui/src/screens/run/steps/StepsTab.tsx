import { Icon } from "../../../components/Icon";
import type { Run } from "../../../generated/api";
import { capitalize, duration, visible } from "../../../lib/format";
import { isUnderWay } from "../../../lib/tests";
import { Fact } from "../parts";
import { Section } from "../Section";
import { Exchanges } from "./Exchanges";
import { Log } from "./Log";
import "./steps.css";
import { Timings } from "./Timings";

export function StepsTab({ run }: { run: Run }) {
  const { steps, readability, subject } = run;
  const passed = readability.filter((check) => check.passed).length;
  const growing = isUnderWay(run);
  return (
    <div className="columns">
      <div className="column">
        <Timings steps={steps} aside={`${duration(run.tookMs)} in all`} />
        <Exchanges runId={run.runId} growing={growing} />
        <Log runId={run.runId} growing={growing} />
        <Section title="What was reviewed">
          <dl className="card facts">
            <Fact label="Repo">{subject.repoPath && visible(subject.repoPath)}</Fact>
            <Fact label="Base">{run.base && <code>{run.base}</code>}</Fact>
            <Fact label="Head">{run.head && <code>{run.head}</code>}</Fact>
            <Fact label="Run">
              <code>{run.runId}</code>
            </Fact>
            <Fact label="Engine">{run.engine}</Fact>
            <Fact label="Lenses">{run.lenses.map(({ name }) => name).join(", ")}</Fact>
            <Fact label="Description">
              {subject.description && <p className="description">{subject.description}</p>}
            </Fact>
          </dl>
        </Section>
      </div>
      <div className="column">
        <Section
          title="Readability of the comment"
          size={readability.length}
          aside={`${passed} of ${readability.length} passed`}
        >
          <ul className="rows padded">
            {readability.map((check) => {
              const tone = check.passed ? "success" : "danger";
              return (
                <li key={check.name} className="readability">
                  <Icon
                    name={tone}
                    label={check.passed ? "Passed" : "Failed"}
                    className={`tone-${tone}`}
                  />
                  <div>
                    {capitalize(check.name)}
                    <p className="muted small">{check.detail}</p>
                  </div>
                </li>
              );
            })}
          </ul>
        </Section>
      </div>
    </div>
  );
}
