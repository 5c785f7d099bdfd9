import { useMemo, useState, type CSSProperties } from "react";
import { Badge } from "../../components/Badge";
import { LongList } from "../../components/LongList";
import type { Audit, Hotspot } from "../../generated/api";
import { count, number, visible } from "../../lib/format";
import { auditRoute, href } from "../../shell/routes";
import { Section } from "../run/Section";
import { tiles } from "./drawings";
import { isOpen } from "./filters";

const ASPECT = 2.4;
const MOST_TILES = 80;

export function Hotspots({ audit }: { audit: Audit }) {
  const { hotspots, testGaps, inventory } = audit;
  const drawn = useMemo(() => tiles(hotspots.slice(0, MOST_TILES), ASPECT), [hotspots]);
  const [pointed, setPointed] = useState<Hotspot>();
  const described = pointed ?? hotspots[0];
  const languages = inventory.languages.slice(0, 4).map(({ name }) => name);
  const list = (spots: Hotspot[]) => (
    <LongList items={spots} first={8}>
      {(spot) => <Facts spot={spot} audit={audit} />}
    </LongList>
  );

  return (
    <div className="column">
      <p className="muted">
        {count(inventory.files, "file")} with {count(inventory.lines, "line")}:{" "}
        {languages.join(", ")}. {count(inventory.commits, "commit")} read. A larger tile has more
        lines. A redder one has more changes, fixes and branches.
      </p>
      {described && (
        <div className="stack">
          <div
            className="treemap"
            role="img"
            aria-label="A map of the hotspots that are listed below"
            style={{ aspectRatio: ASPECT }}
          >
            {drawn.map(({ spot, box, heat }) => (
              <div
                key={spot.path}
                style={styleOf(box, heat)}
                onPointerEnter={() => setPointed(spot)}
              >
                {box.width > 5 && box.height > 5 && visible(spot.path.split("/").at(-1) ?? "")}
              </div>
            ))}
          </div>
          <Facts spot={described} audit={audit} />
        </div>
      )}
      <div className="columns log-beside">
        <Section title="Hotspots" size={hotspots.length} aside="">
          {list(hotspots)}
        </Section>
        <Section title="Test gaps" size={testGaps.length} aside="change often, never with a test">
          {list(testGaps)}
        </Section>
      </div>
    </div>
  );
}

function styleOf(box: Record<string, number>, heat: number): CSSProperties {
  const sides = Object.entries(box).map(([side, share]) => [side, `${share}%`] as const);
  return { ...Object.fromEntries(sides), "--heat": heat } as CSSProperties;
}

function Facts({ spot, audit }: { spot: Hotspot; audit: Audit }) {
  const isHere = ({ path }: { path: string }) => path === spot.path;
  const findings = audit.findings.filter((it) => isOpen(it) && it.places.some(isHere)).length;
  return (
    <div>
      <div className="row">
        <strong className="truncate">{visible(spot.path)}</strong>
        {spot.isTestGap && <Badge tone="warning">Test gap</Badge>}
        {findings > 0 && (
          <a
            className="small nowrap"
            href={href({ ...auditRoute(audit.runId, "findings"), search: spot.path })}
          >
            {count(findings, "finding")}
          </a>
        )}
      </div>
      <p className="muted small">
        {count(spot.lines, "line")} · {count(spot.touches, "change")}, {number(spot.recentTouches)}{" "}
        in 90 days · {Math.round(spot.bugRate * 100)}% fixes · pain {number(Math.round(spot.pain))}
      </p>
    </div>
  );
}
