import { useMemo, useState } from "react";
import type { WiredFile } from "../../generated/api";
import { visible } from "../../lib/format";
import { layers } from "./drawings";

const BOX = { width: 200, height: 26 };
const STEP = { x: 252, y: 36 };
const LONGEST_NAME = 24;

export function WiringMap({ wiring }: { wiring: WiredFile[] }) {
  const columns = useMemo(() => layers(wiring), [wiring]);
  const [pointed, setPointed] = useState<string>();
  const boxes = columns.flatMap((files, column) =>
    files.map((file, row) => ({ file, x: column * STEP.x + 1, y: row * STEP.y + 1 })),
  );
  const wires = boxes.flatMap((from) =>
    boxes.filter((to) => from.file.imports.includes(to.file.path)).map((to) => ({ from, to })),
  );
  const height = Math.max(...columns.map(({ length }) => length)) * STEP.y;

  return (
    <div className="stack">
      <p className="muted">
        Each file stands left of those that it imports. Point at one to follow its lines. The report
        has the same map as text.
      </p>
      <div className="card wiring" tabIndex={0} role="group" aria-label="Wiring map">
        <svg width={(columns.length - 1) * STEP.x + BOX.width + 2} height={height} aria-hidden>
          {wires.map(({ from, to }, at) => {
            const [x1, y1, y2] = [
              from.x + BOX.width,
              from.y + BOX.height / 2,
              to.y + BOX.height / 2,
            ];
            const isLit = pointed === from.file.path || pointed === to.file.path;
            const curve = `M${x1} ${y1}C${x1 + 36} ${y1} ${to.x - 36} ${y2} ${to.x} ${y2}`;
            return <path key={at} className={isLit ? "lit" : undefined} d={curve} />;
          })}
          {boxes.map(({ file: { path }, x, y }) => (
            <g
              key={path}
              transform={`translate(${x} ${y})`}
              onPointerEnter={() => setPointed(path)}
            >
              <title>{visible(path)}</title>
              <rect {...BOX} rx={6} className={pointed === path ? "lit" : undefined} />
              <text x={8} y={17}>
                {path.length > LONGEST_NAME && "…"}
                {visible(path.slice(-LONGEST_NAME))}
              </text>
            </g>
          ))}
        </svg>
      </div>
    </div>
  );
}
