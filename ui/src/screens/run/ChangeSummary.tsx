import { Badge } from "../../components/Badge";
import type { Area, Run } from "../../generated/api";
import { capitalize, count, number, visible } from "../../lib/format";
import { SEVERITY_TONE } from "../../lib/tone";
import { go } from "../../shell/navigation";
import { runRoute, type RunRoute } from "../../shell/routes";

export function ChangeSummary({ run, route }: { run: Run; route: RunRoute }) {
  const { text, size, added, removed } = run.summary;
  const toggle = ({ name }: Area) =>
    go({
      ...runRoute(run.runId, "files"),
      raw: route.raw,
      area: route.area === name ? undefined : name,
    });

  return (
    <section className="change-summary" aria-label="What this change does">
      <p>
        {text}{" "}
        {run.files.length > 0 && (
          <span className="muted nowrap">
            {capitalize(size)} change: {count(run.files.length, "file")}, +{number(added)} −
            {number(removed)}.
          </span>
        )}
      </p>
      <div className="row wrap" role="group" aria-label="Filter the changed files by area">
        {run.areas.map((area) => (
          <button
            key={area.name}
            className="chip"
            aria-pressed={route.area === area.name}
            onClick={() => toggle(area)}
          >
            <strong className="truncate">{visible(area.name)}</strong>
            <span className="muted nowrap">{capitalize(area.size)}</span>
            <Badge tone={SEVERITY_TONE[area.risk]}>{capitalize(area.risk)} risk</Badge>
          </button>
        ))}
      </div>
    </section>
  );
}
