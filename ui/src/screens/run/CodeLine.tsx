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

export function CodeLine({ line, marked }: { line: DiffLine; marked: boolean }) {
  const [kind, sign] =
    line.old === null ? ["added", "+"] : line.new === null ? ["removed", "−"] : ["context", " "];
  const cut = line.text.length - LONGEST_LINE;
  return (
    <div className={`code-line ${kind}`} aria-current={marked ? "location" : undefined}>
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
