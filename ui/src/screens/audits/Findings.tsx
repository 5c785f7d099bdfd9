import { useState } from "react";
import { Badge } from "../../components/Badge";
import { Icon } from "../../components/Icon";
import { LongList } from "../../components/LongList";
import { EmptyState } from "../../components/States";
import type { Audit, AuditFinding } from "../../generated/api";
import { capitalize, visible } from "../../lib/format";
import { SEVERITY_TONE } from "../../lib/tone";
import { redirect } from "../../shell/navigation";
import type { AuditRoute } from "../../shell/routes";
import { FilingBar } from "./FilingBar";
import { canBeFiled, filtered } from "./filters";
import { FindingPane, Fate } from "./FindingPane";
import { laneLabel, type LaneLabels } from "./words";

interface Props {
  audit: Audit;
  laneLabels: LaneLabels;
  route: AuditRoute;
  isOwner: boolean;
}

export function Findings({ audit, laneLabels, route, isOwner }: Props) {
  const [ticked, setTicked] = useState<string[]>([]);
  const [search, setSearch] = useState(route.search ?? "");
  const show = (change: Partial<AuditRoute>) => redirect({ ...route, tab: "findings", ...change });
  const shown = filtered(audit.findings, { ...route, search });
  const current = audit.findings.find(({ id }) => id === route.finding) ?? shown[0];
  // Until the audit stops, its findings may be numbered anew.
  const mayFile = isOwner && audit.state !== "running";
  const fileable = shown.filter(canBeFiled).map(({ id }) => id);
  const toggle = (id: string) =>
    setTicked(ticked.includes(id) ? ticked.filter((it) => it !== id) : [...ticked, id]);
  const select = (
    key: "show" | "severity" | "lane",
    label: string,
    none: string,
    values: string[],
  ) => (
    <div className="select">
      <select
        className="input"
        aria-label={label}
        value={route[key] ?? ""}
        onChange={(event) => show({ [key]: event.target.value, finding: undefined })}
      >
        <option value="">{none}</option>
        {[...new Set(values)].map((value) => (
          <option key={value} value={value}>
            {capitalize(key === "lane" ? laneLabel(laneLabels, value) : value)}
          </option>
        ))}
      </select>
      <Icon name="down" />
    </div>
  );

  if (audit.findings.length === 0) {
    let title = audit.state === "done" ? "No finding was raised" : "No findings so far";
    if (audit.isIncomplete) title = "The audit is incomplete, and has no result yet";
    return (
      <EmptyState icon="list" title={title}>
        <p className="muted">Lanes shows which reviewers have read the code.</p>
      </EmptyState>
    );
  }
  return (
    <div className="stack">
      <div className="run-filters">
        <div className="search-field">
          <Icon name="search" />
          <input
            className="input"
            aria-label="Search the findings"
            placeholder="Search by words or by file"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </div>
        {select("show", "Standing", "Open", ["closed", "all"])}
        {select(
          "severity",
          "Severity",
          "Any severity",
          audit.findings.map((it) => it.severity),
        )}
        {select(
          "lane",
          "Reviewer",
          "Any reviewer",
          audit.findings.flatMap((it) => it.lanes),
        )}
      </div>
      {mayFile && (
        <FilingBar
          audit={audit}
          fileable={fileable}
          selected={fileable.filter((id) => ticked.includes(id))}
          onSelect={setTicked}
        />
      )}
      <div className="findings">
        {shown.length === 0 ? (
          <p className="card muted">No finding matches. Try fewer words, or another filter.</p>
        ) : (
          <LongList items={shown} first={100} className="rows finding-list">
            {(finding) => (
              <Row
                finding={finding}
                isCurrent={finding === current}
                isTicked={mayFile && canBeFiled(finding) ? ticked.includes(finding.id) : undefined}
                onTick={() => toggle(finding.id)}
                onOpen={() => show({ finding: finding.id })}
              />
            )}
          </LongList>
        )}
        {current && (
          <FindingPane
            key={current.id}
            audit={audit}
            laneLabels={laneLabels}
            finding={current}
            isOwner={isOwner}
            onMarking={() => show({ finding: current.id })}
          />
        )}
      </div>
    </div>
  );
}

interface RowProps {
  finding: AuditFinding;
  isCurrent: boolean;
  /** Left out for one that cannot be selected. */
  isTicked?: boolean;
  onTick: () => void;
  onOpen: () => void;
}

function Row({ finding, isCurrent, isTicked, onTick, onOpen }: RowProps) {
  const [place] = finding.places;
  return (
    <div className="finding-row" aria-current={isCurrent || undefined}>
      <label>
        <input
          type="checkbox"
          aria-label={`Select ${finding.id}`}
          disabled={isTicked === undefined}
          checked={isTicked ?? false}
          onChange={onTick}
        />
      </label>
      <button onClick={onOpen}>
        <span>{visible(finding.title)}</span>
        <span className="row small muted">
          <Badge tone={SEVERITY_TONE[finding.severity]}>{capitalize(finding.severity)}</Badge>
          <Fate finding={finding} />
          <span className="truncate">{place && `${visible(place.path)}:${place.line}`}</span>
        </span>
      </button>
    </div>
  );
}
