import { Spinner } from "../../../components/States";
import type { Step } from "../../../generated/api";
import { capitalize, duration, visible } from "../../../lib/format";
import { Section } from "../Section";
import "./steps.css";

interface Props {
  steps: Step[];
  aside?: string;
  /** A step that has not ended. It goes on if the run is `active`. */
  current?: string | null;
  active?: boolean;
}

export function Timings({ steps, aside, current, active }: Props) {
  const slowest = Math.max(...steps.map(({ ms }) => ms), 1);
  return (
    <Section title="Timings" aside={aside} size={steps.length + (current ? 1 : 0)}>
      <ol className="rows padded">
        {steps.map((step, index) => (
          <li key={index} className="timing">
            <div>
              <strong>{capitalize(step.name)}</strong>{" "}
              <span className="muted small">{visible(step.detail)}</span>
            </div>
            <span className="timing-bar" aria-hidden>
              <span style={{ width: `${(100 * step.ms) / slowest}%` }} />
            </span>
            <span className="timing-ms small">{duration(step.ms)}</span>
          </li>
        ))}
        {current && (
          <li className="row" aria-current="step">
            <strong className="grow">{capitalize(current)}</strong>
            <span className="row muted small">
              {active && <Spinner />}
              {active ? "Running" : "Did not end"}
            </span>
          </li>
        )}
      </ol>
    </Section>
  );
}
