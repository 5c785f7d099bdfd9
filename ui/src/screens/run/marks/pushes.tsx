import type { FindingKind, FindingRef, RunContext } from "../../../generated/api";
import { number, visible } from "../../../lib/format";
import type { Tone } from "../../../lib/tone";
import { go } from "../../../shell/navigation";
import { href, runRoute } from "../../../shell/routes";
import { Picker } from "../Picker";
import "./marks.css";

interface Props {
  runId: string;
  context: RunContext;
}

export function PushPicker({ runId, context: { pushes } }: Props) {
  if (pushes.length < 2 || !pushes.some((push) => push.runId === runId)) return null;
  return (
    <Picker label="Push" value={runId} onChange={(to) => go(runRoute(to))}>
      {pushes.toReversed().map((push) => (
        <option key={push.runId} value={push.runId} title={push.result}>
          Push {push.number} of {pushes.length}
          {push.head && ` · ${push.head.slice(0, 7)}`}
        </option>
      ))}
    </Picker>
  );
}

const KINDS: Record<FindingKind, string> = {
  bug: "Bug",
  "behavior-change": "Behavior change",
  risk: "Risk",
};

/** What is new, still open and fixed since the previous push. */
export function SincePush({ runId, context: { since, pushes } }: Props) {
  if (!since) return null;
  const { previousRunId } = since;
  const previous = pushes.find((push) => push.runId === previousRunId);
  const groups: [name: string, findings: FindingRef[], tone: Tone, shownBy: string][] = [
    ["new", since.new, "warning", runId],
    ["still open", since.stillOpen, "neutral", runId],
    ["fixed", since.fixed, "success", previousRunId],
    ["not checked this time", since.notChecked, "warning", previousRunId],
  ];
  const filled = groups.filter(([, findings]) => findings.length > 0);
  const title = <strong>Since {previous ? `push ${previous.number}` : "the previous push"}</strong>;
  if (filled.length === 0) {
    return (
      <p className="since card">
        {title} <span className="muted">No finding came or went.</span>
      </p>
    );
  }
  return (
    <details className="since card">
      <summary>
        {title}
        {filled.map(([name, findings, tone]) => (
          <span key={name} className={`badge tone-${tone}`}>
            {number(findings.length)} {name}
          </span>
        ))}
      </summary>
      <dl className="facts">
        {filled.map(([name, findings, , shownBy]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              {findings.map(({ id, kind, title }) => (
                <p key={id}>
                  <a href={href({ ...runRoute(shownBy), focus: id })}>{visible(title)}</a>{" "}
                  <span className="muted small">{KINDS[kind]}</span>
                </p>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
