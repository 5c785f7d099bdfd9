import { Badge } from "../../../components/Badge";
import { LongList } from "../../../components/LongList";
import type { Side } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { OUTCOMES } from "../../../lib/tests";
import type { RunRoute } from "../../../shell/routes";
import { Card } from "../parts";
import { BlameBadge } from "../tests/FailureCard";
import { ArtifactFigure, SIDES } from "./ArtifactFigure";
import type { TestArtifacts } from "./byTest";

export function BrowserTab({ route, groups }: { route: RunRoute; groups: TestArtifacts[] }) {
  const focused = groups.findIndex(({ testId }) => testId === route.focus);
  return (
    <LongList items={groups} first={Math.max(10, focused + 1)} className="cards stack">
      {(group) => (
        <Card
          title={group.title}
          badges={group.test && <BlameBadge test={group.test} />}
          focused={group.testId === route.focus}
        >
          <p className="muted">{visible(group.test?.failure?.verdict ?? "")}</p>
          <div className="compared">
            <OneSide runId={route.runId} group={group} side="old" />
            <OneSide runId={route.runId} group={group} side="new" />
          </div>
        </Card>
      )}
    </LongList>
  );
}

function OneSide({ runId, group, side }: { runId: string; group: TestArtifacts; side: Side }) {
  const screenshots = group.screenshots.filter((artifact) => artifact.side === side);
  const outcome = side === "old" ? group.test?.onBase : group.test?.outcome;
  const result = outcome && outcome !== "absent" && OUTCOMES[outcome];
  const whyNone = result
    ? "The test left no screenshot here."
    : outcome === "absent"
      ? "The test is new in this change."
      : "The test did not run on the base.";
  return (
    <section className="stack" aria-label={SIDES[side]}>
      <p className="row">
        <strong>{SIDES[side]}</strong>
        {result && <Badge tone={result.tone}>{result.label}</Badge>}
      </p>
      {screenshots.map((artifact) => (
        <ArtifactFigure key={artifact.id} runId={runId} artifact={artifact} />
      ))}
      {screenshots.length === 0 && <p className="no-picture muted">{whyNone}</p>}
    </section>
  );
}
