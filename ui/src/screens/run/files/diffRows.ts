import type { DiffLine, Hunk } from "../../../generated/api";

/** Every row is this tall, so a row's place follows from its index. Matches `.code-line`. */
export const ROW_HEIGHT = 20;
/** Rows are drawn in blocks, so that most scroll events redraw nothing. */
const BLOCK = 40;

/** A hunk's header, or one of its lines. */
export type Row = string | DiffLine;

export function rowsOf(hunks: Hunk[]): Row[] {
  return hunks.flatMap(({ oldStart, newStart, heading, lines }): Row[] => {
    const olds = lines.filter((line) => line.old !== null).length;
    const news = lines.filter((line) => line.new !== null).length;
    const header = `@@ -${oldStart},${olds} +${newStart},${news} @@ ${heading}`.trimEnd();
    return [header, ...lines];
  });
}

/** The rows worth drawing when the first row is `top` pixels below the top of the window. */
export function rowsInView(rowCount: number, top: number, windowHeight: number): [number, number] {
  const block = (pixels: number) => Math.floor(pixels / ROW_HEIGHT / BLOCK);
  const clamp = (row: number) => Math.min(Math.max(row, 0), rowCount);
  return [clamp((block(-top) - 1) * BLOCK), clamp((block(windowHeight - top) + 2) * BLOCK)];
}
