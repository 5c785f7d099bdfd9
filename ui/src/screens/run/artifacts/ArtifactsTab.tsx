import { LongList } from "../../../components/LongList";
import { Card } from "../parts";
import { BlameBadge } from "../tests/FailureCard";
import { ArtifactFigure } from "./ArtifactFigure";
import type { TestArtifacts } from "./byTest";

export function ArtifactsTab({ runId, groups }: { runId: string; groups: TestArtifacts[] }) {
  return (
    <LongList items={groups} first={10} className="cards stack">
      {({ title, test, screenshots, files }) => (
        <Card title={title} badges={test?.failure && <BlameBadge test={test} />}>
          {[screenshots, files].map((artifacts, index) => (
            <div key={index} className="artifacts">
              {artifacts.map((artifact) => (
                <ArtifactFigure key={artifact.id} runId={runId} artifact={artifact} />
              ))}
            </div>
          ))}
        </Card>
      )}
    </LongList>
  );
}
