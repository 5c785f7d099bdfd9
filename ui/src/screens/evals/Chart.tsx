import type { EvalSummary } from "../../generated/api";
import { dateOf } from "./results";

const [WIDTH, HEIGHT] = [420, 190];
const PLOT = { left: 34, right: WIDTH - 12, top: 10, bottom: HEIGHT - 26 };
const SERIES = { precision: "Precision", recall: "Recall" };
const TICKS = [0, 0.25, 0.5, 0.75, 1];

const y = (share: number) => PLOT.bottom - share * (PLOT.bottom - PLOT.top);

/** One step for each result, so that those of one day stay apart. */
export function Chart({ history, currentId }: { history: EvalSummary[]; currentId: string }) {
  const [first, last] = [history[0], history.at(-1)];
  if (!first || !last) return <p className="muted">The chart needs an eval of all the fixtures.</p>;
  const x = (index: number) =>
    PLOT.left + ((index + 0.5) / history.length) * (PLOT.right - PLOT.left);
  const points = (id: string) =>
    history.flatMap((result, index) => {
      const { value = null, text = "" } = result.metrics.find((it) => it.id === id) ?? {};
      return value === null ? [] : [{ result, text, x: x(index), y: y(value) }];
    });
  const newSets = history.flatMap((it, index) =>
    index > 0 && it.fixtureDigest !== history[index - 1]?.fixtureDigest ? [x(index - 0.5)] : [],
  );
  const said = Object.entries(SERIES).map(
    ([id, label]) =>
      `${label}: ${points(id)
        .map((it) => it.text)
        .join(", ")}.`,
  );

  return (
    <>
      <svg
        className="eval-chart"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={said.join(" ")}
      >
        {TICKS.map((tick) => (
          <g key={tick}>
            <line className="grid" x1={PLOT.left} x2={PLOT.right} y1={y(tick)} y2={y(tick)} />
            <text x={PLOT.left - 6} y={y(tick) + 4} textAnchor="end">
              {tick}
            </text>
          </g>
        ))}
        {newSets.map((at) => (
          <line key={at} className="new-set" x1={at} x2={at} y1={PLOT.top} y2={PLOT.bottom} />
        ))}
        {Object.entries(SERIES).map(([id, label]) => (
          <g key={id} className={id}>
            <polyline
              points={points(id)
                .map((it) => `${it.x},${it.y}`)
                .join(" ")}
            />
            {points(id).map(({ result, text, x, y }) => (
              <circle key={result.id} cx={x} cy={y} r={result.id === currentId ? 4.5 : 3}>
                <title>{`${label} ${text}, ${dateOf(result)}`}</title>
              </circle>
            ))}
          </g>
        ))}
        <text x={PLOT.left} y={HEIGHT - 6}>
          {dateOf(first)}
        </text>
        <text x={PLOT.right} y={HEIGHT - 6} textAnchor="end">
          {last !== first && dateOf(last)}
        </text>
      </svg>
      <p className="row wrap small eval-legend">
        <span className="precision">Precision</span>
        <span className="recall">Recall</span>
        {newSets.length > 0 && <span className="new-set">The fixtures changed</span>}
      </p>
    </>
  );
}
