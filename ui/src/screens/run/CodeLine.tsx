import type { DiffLine, Side } from "../../generated/api";
import { count, visible } from "../../lib/format";

/** Minified code would be too wide to draw. */
export const LONGEST_LINE = 2000;

export interface Mark {
  line: number;
  side: Side;
}

export function isMarked(line: DiffLine, mark: Mark | undefined): boolean {
  return mark !== undefined && line[mark.side] === mark.line;
}

interface Props {
  line: DiffLine;
  marked: boolean;
  /** Whether tests ran each added line that is known. With it, the line has a column for that. */
  ran?: Map<number, boolean>;
}

export function CodeLine({ line, marked, ran }: Props) {
  const [kind, sign] =
    line.old === null ? ["added", "+"] : line.new === null ? ["removed", "−"] : ["context", " "];
  const cut = line.text.length - LONGEST_LINE;
  return (
    <div className={`code-line ${kind}`} aria-current={marked ? "location" : undefined}>
      {ran && <Ran ran={line.new === null ? undefined : ran.get(line.new)} />}
      <span className="line-number">{line.old}</span>
      <span className="line-number">{line.new}</span>
      <span className="line-sign">{sign}</span>
      <span className="line-text">
        {visible(line.text.slice(0, LONGEST_LINE))}
        {cut > 0 && <em className="muted"> … and {count(cut, "more character")}</em>}
      </span>
    </div>
  );
}

function Ran({ ran }: { ran: boolean | undefined }) {
  if (ran === undefined) return <span className="line-ran" />;
  return (
    <span
      className={`line-ran tone-${ran ? "success" : "warning"}`}
      title={ran ? "A test ran this line" : "No test ran this line"}
    >
      {ran ? "ran" : "not run"}
    </span>
  );
}
