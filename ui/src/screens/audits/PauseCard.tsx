import { Badge } from "../../components/Badge";
import { MaskNotice } from "../../components/MaskNotice";
import { ErrorNotice } from "../../components/States";
import type { Pause } from "../../generated/api";
import { visible } from "../../lib/format";
import { useUnsaved } from "../../lib/unsaved";
import { TextField } from "../dots/dialog/fields";
import "./audits.css";
import { useAuditChange } from "./queries";

export function PauseCard(props: { runId: string; pause: Pause; isOwner: boolean }) {
  const { runId, pause, isOwner } = props;
  const formKey = `answer ${runId} ${pause.id}`;
  const [note, setNote] = useUnsaved<string>(formKey);
  const answer = useAuditChange("answerAudit");
  const choose = (choice: string) =>
    answer.mutateAsync({ runId, pauseId: pause.id, choice, note: note ?? "" }).then(
      () => setNote(null),
      () => undefined,
    );
  return (
    <section className="card stack pause" aria-label="Question">
      <h2>{visible(pause.question)}</h2>
      {pause.details.map((detail) => (
        <p key={detail}>{visible(detail)}</p>
      ))}
      {isOwner && pause.noteLabel && (
        <TextField label={pause.noteLabel} optional value={note ?? ""} onChange={setNote} />
      )}
      <MaskNotice formKey={formKey} />
      {pause.choices.map(({ id, label, effect }) => (
        <div key={id} className="row wrap">
          <button
            className={`button ${id === pause.recommended ? "primary" : ""}`}
            disabled={!isOwner || answer.isPending}
            onClick={() => void choose(id)}
          >
            {label}
          </button>
          <span className="muted small">{effect}</span>
          {id === pause.recommended && <Badge tone="success">Recommended</Badge>}
        </div>
      ))}
      {answer.error && <ErrorNotice error={answer.error} />}
    </section>
  );
}
