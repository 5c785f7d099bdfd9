import { useEffect, useLayoutEffect, useMemo, useRef, useState, type CSSProperties } from "react";
import type { FileCoverage, Hunk } from "../../../generated/api";
import { visible } from "../../../lib/format";
import { CodeLine, LONGEST_LINE, isMarked, type Mark } from "../CodeLine";
import { ROW_HEIGHT, rowsInView, rowsOf, type Row } from "./diffRows";

/** Following the view forces a layout, which costs more than drawing so few rows. */
const MOST_ROWS_DRAWN_WHOLE = 80;

interface Props {
  hunks: Hunk[];
  mark?: Mark;
  coverage?: FileCoverage;
}

/** One file's hunks. Only the rows near the view are drawn, so a file may be of any length. */
export function DiffLines({ hunks, mark, coverage }: Props) {
  const ran = useMemo(() => linesThatRan(coverage), [coverage]);
  const rows = useMemo(() => rowsOf(hunks), [hunks]);
  const widths = useMemo(() => widthsOf(rows), [rows]);
  const box = useRef<HTMLDivElement>(null);
  const [firstInView, setFrom] = useState(0);
  const [endInView, setTo] = useState(0);
  const isShort = rows.length <= MOST_ROWS_DRAWN_WHOLE;
  const [from, to] = isShort ? [0, rows.length] : [firstInView, endInView];

  useLayoutEffect(() => {
    if (isShort) return;
    const follow = () => {
      const top = box.current?.getBoundingClientRect().top ?? 0;
      const [first, end] = rowsInView(rows.length, top, innerHeight);
      setFrom(first);
      setTo(end);
    };
    follow();
    // A file also moves, with no scroll, when one above it gets its real height.
    const page = new ResizeObserver(follow);
    page.observe(document.body);
    addEventListener("scroll", follow, { passive: true });
    addEventListener("resize", follow);
    return () => {
      page.disconnect();
      removeEventListener("scroll", follow);
      removeEventListener("resize", follow);
    };
  }, [rows, isShort]);

  const markedRow = useMemo(
    () => rows.findIndex((row) => typeof row !== "string" && isMarked(row, mark)),
    [rows, mark],
  );
  useEffect(() => {
    if (markedRow < 0) return;
    // By the next frame, the list has made room for this file's real height.
    const frame = requestAnimationFrame(() => {
      const top = (box.current?.getBoundingClientRect().top ?? 0) + markedRow * ROW_HEIGHT;
      if (top < innerHeight * 0.15 || top > innerHeight * 0.8) scrollBy(0, top - innerHeight / 2);
    });
    return () => cancelAnimationFrame(frame);
  }, [markedRow]);

  return (
    <div ref={box} className="diff-lines">
      <div style={{ ...widths, height: rows.length * ROW_HEIGHT, paddingTop: from * ROW_HEIGHT }}>
        {rows.slice(from, to).map((row, offset) =>
          typeof row === "string" ? (
            <div key={from + offset} className="code-line hunk-head">
              {visible(row)}
            </div>
          ) : (
            <CodeLine
              key={from + offset}
              line={row}
              marked={from + offset === markedRow}
              ran={ran}
            />
          ),
        )}
      </div>
    </div>
  );
}

function linesThatRan(coverage: FileCoverage | undefined): Map<number, boolean> | undefined {
  if (!coverage?.known) return undefined;
  const ran = new Map<number, boolean>();
  for (const line of coverage.covered) ran.set(line, true);
  for (const line of coverage.uncovered) ran.set(line, false);
  return ran.size > 0 ? ran : undefined;
}

/** From all rows, so that the columns and the scroll bar hold still as the drawn rows change. */
function widthsOf(rows: Row[]): CSSProperties & { "--number-width": string } {
  let longest = 0;
  let highest = 0;
  for (const row of rows) {
    if (typeof row === "string") continue;
    longest = Math.max(longest, Math.min(row.text.length, LONGEST_LINE));
    highest = Math.max(highest, row.old ?? 0, row.new ?? 0);
  }
  const numberWidth = Math.max(String(highest).length, 3) + 1.5;
  return {
    "--number-width": `${numberWidth}ch`,
    minWidth: `max(100%, ${longest + 2 * numberWidth + 6}ch)`,
  };
}
