import { Icon } from "../../../components/Icon";
import type { Run } from "../../../generated/api";
import { capitalize, duration, visible } from "../../../lib/format";
import { Fact } from "../parts";
import { Section } from "../Section";
import "./steps.css";

export function StepsTab({ run }: { run: Run }) {
  const { steps, readability, subject } = run;
  const slowest = Math.max(...steps.map(({ ms }) => ms), 1);
  const passed = readability.filter((check) => check.passed).length;
  return (
    <div className="columns">
      <div className="column">
        <Section title="Timings" aside={`${duration(run.tookMs)} in all`}>
          <ol className="rows padded">
            {steps.map((step, index) => (
              <li key={index} className="timing">
                <div>
                  <strong>{capitalize(step.name)}</strong>
                  <p className="muted small">{step.detail}</p>
                </div>
                <span className="timing-bar" aria-hidden>
                  <span style={{ width: `${(100 * step.ms) / slowest}%` }} />
                </span>
                <span className="timing-ms small">{duration(step.ms)}</span>
              </li>
            ))}
          </ol>
        </Section>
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
            <Fact label="Tests">{run.testsNotRun}</Fact>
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
