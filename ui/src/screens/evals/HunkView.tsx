import type { ReactNode } from "react";
import type { Hunk, Place } from "../../generated/api";
import { visible } from "../../lib/format";
import { CodeLine } from "../run/CodeLine";
import { isAmong, placeOfLine } from "./results";

interface Props {
  path: string;
  hunk: Hunk;
  marked: Place[];
  /** Goes beside the file's name. */
  children?: ReactNode;
}

export function HunkView({ path, hunk, marked, children }: Props) {
  return (
    <div className="excerpt">
      <div className="excerpt-head small">
        <span className="truncate">{visible(path)}</span>
        {children}
      </div>
      <div className="eval-hunk" tabIndex={0} role="group" aria-label={`Lines of ${visible(path)}`}>
        {hunk.lines.map((line, index) => (
          <CodeLine key={index} line={line} marked={isAmong(marked, placeOfLine(path, line))} />
        ))}
      </div>
    </div>
  );
}
