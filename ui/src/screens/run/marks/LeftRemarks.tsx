import { CopyButton } from "../../../components/CopyButton";
import { visibleLines } from "../../../lib/format";
import { Card } from "../parts";
import { Section } from "../Section";
import { Shot } from "./PastedScreenshot";
import { useAddedScreenshot, useOpenRemarks, useRemarkForm } from "./remarks";

/** What was written on cards that have gone since. `cards` has the `cardKey` of each that shows. */
export function LeftRemarks({ runId, cards }: { runId: string; cards: string[] }) {
  const left = [...useOpenRemarks(runId)].filter(
    ([card, { note, screenshot }]) => !cards.includes(card) && (!!note || screenshot === "added"),
  );
  return (
    <Section title="Notes that you did not save" size={left.length}>
      {left.map(([card]) => (
        <LeftRemark key={card} runId={runId} card={card} />
      ))}
    </Section>
  );
}

function LeftRemark({ runId, card }: { runId: string; card: string }) {
  const form = useRemarkForm(runId, card);
  const screenshot = useAddedScreenshot(form).data;
  const { title = "", note } = form.unsaved ?? {};
  return (
    <Card title={title}>
      <p className="muted">The run went on, and this item no longer needs your answer.</p>
      {note && <p className="mark-note lines">{visibleLines(note)}</p>}
      {screenshot && <Shot address={screenshot} />}
      <div className="card-actions">
        {note && <CopyButton label="Copy the note" text={note} />}
        <button className="button" onClick={form.close}>
          Discard
        </button>
      </div>
    </Card>
  );
}
