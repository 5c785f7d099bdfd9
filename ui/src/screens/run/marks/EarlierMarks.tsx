import { Ago } from "../../../components/Ago";
import type { EarlierMark, Verdict } from "../../../generated/api";
import { count, visibleLines } from "../../../lib/format";
import { PastedScreenshot } from "./PastedScreenshot";

const SAID: Record<Verdict, string> = {
  "not-a-risk": "Not a risk",
  pass: "Pass",
  fail: "Fail",
  blocked: "Blocked",
  intended: "Intended",
  bug: "This is a bug",
};

/** The results that a card had before the one it shows, the newest first. */
export function EarlierMarks({ marks }: { marks: EarlierMark[] }) {
  if (marks.length === 0) return null;
  return (
    <details className="earlier-marks">
      <summary className="muted">{count(marks.length, "earlier result")}</summary>
      <div className="stack">
        {marks.map(({ number, verdict, fromPush, at, note, screenshot }) => (
          <div key={number} className="stack">
            <p className="muted small">
              {SAID[verdict]}
              {fromPush !== null && ` on push ${fromPush}`} · <Ago timestamp={at} />
            </p>
            {note && <p className="lines">{visibleLines(note)}</p>}
            {screenshot && <PastedScreenshot id={screenshot} />}
          </div>
        ))}
      </div>
    </details>
  );
}
