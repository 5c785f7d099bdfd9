import { Icon, type IconName } from "../../components/Icon";
import { Spinner } from "../../components/States";
import type { Audit, Lane, LaneState } from "../../generated/api";
import { count, visible } from "../../lib/format";
import { Section } from "../run/Section";

const ICONS: Record<Exclude<LaneState, "running">, IconName> = {
  queued: "clock",
  done: "success",
  skipped: "stopped",
  failed: "danger",
};

export function Lanes({ audit: { lanes, tokensUsed, estimate } }: { audit: Audit }) {
  const stages = [...new Set(lanes.map(({ stage }) => stage))];
  return (
    <div className="column">
      <p className="muted">
        {count(tokensUsed, "token")} used, of about {count(estimate.point, "token")}.
      </p>
      {stages.map((stage) => (
        <Section key={stage} title={stage}>
          <ul className="rows padded">
            {lanes.map((lane, at) => lane.stage === stage && <Row key={at} lane={lane} />)}
          </ul>
        </Section>
      ))}
    </div>
  );
}

function Row({ lane }: { lane: Lane }) {
  const { name, state, done, total, findings, detail, filesRead } = lane;
  const tone = state === "failed" ? "tone-danger" : state === "done" ? "tone-success" : "muted";
  // That it raised nothing means something only once it has read all its files.
  const hasCount = findings > 0 || (state === "done" && filesRead > 0);
  return (
    <li className="row wrap lane">
      {state === "running" ? (
        <Spinner />
      ) : (
        <Icon name={ICONS[state]} label={state} className={tone} />
      )}
      <strong>{name}</strong>
      <span className="muted small grow">{visible(detail ?? "")}</span>
      {state === "running" && (
        <progress aria-label={`Requests of ${name}`} value={done} max={total || 1} />
      )}
      {hasCount && <span className="muted small nowrap">{count(findings, "finding")} raised</span>}
      {filesRead > 0 && <FilesRead lane={lane} />}
    </li>
  );
}

function FilesRead({ lane: { filesRead, paths } }: { lane: Lane }) {
  const others = filesRead - paths.length;
  return (
    <details className="lane-files small">
      <summary>Read {count(filesRead, "file")}</summary>
      <p className="muted">
        {visible(paths.join(", "))}
        {others > 0 && ` and ${count(others, "other file")}`}
      </p>
    </details>
  );
}
