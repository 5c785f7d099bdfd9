import { MaskNotice } from "../../components/MaskNotice";
import { ErrorNotice } from "../../components/States";
import type { Draft } from "../../generated/api";
import { count, visible } from "../../lib/format";
import { setUnsaved, useUnsaved } from "../../lib/unsaved";
import { Modal } from "../../shell/Modal";

const FORM_KEY = "rejection";

interface Rejection {
  drafts: Pick<Draft, "id" | "title">[];
  hasDefect: boolean;
  reason: string;
}

export function askToReject(drafts: Draft[]): void {
  const rejection: Rejection = {
    drafts: drafts.map(({ id, title }) => ({ id, title })),
    hasDefect: drafts.some(({ defect }) => defect),
    reason: "",
  };
  setUnsaved(FORM_KEY, rejection);
}

interface Props {
  /** Gives whether the decision was taken. */
  onReject: (draftIds: string[], reason?: string) => Promise<boolean>;
  error?: Error;
}

/** Shows after `askToReject`, and again with its reason if the rejection fails. */
export function RejectDialog({ onReject, error }: Props) {
  const [rejection, setRejection] = useUnsaved<Rejection>(FORM_KEY);
  if (!rejection) return null;
  const { drafts, hasDefect, reason } = rejection;
  const close = () => setRejection(null);
  const submit = async () => {
    close();
    const ids = drafts.map(({ id }) => id);
    const isTaken = await onReject(ids, reason.trim() || undefined);
    if (!isTaken && reason.trim() !== "") setRejection(rejection);
  };

  const [only, second] = drafts;
  const title = `Reject ${second ? count(drafts.length, "draft") : "this draft"}?`;
  return (
    <Modal label={title} className="reject" mayClose={() => reason === ""} onClose={close}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <h2>{title}</h2>
        {only && !second && <p>{visible(only.title)}</p>}
        <p className="muted">
          Nothing is sent.
          {hasDefect && " Later pushes do not draft the same bug again."}
        </p>
        <label htmlFor="reject-reason">
          <strong>Reason</strong> <span className="muted">optional</span>
        </label>
        <input
          id="reject-reason"
          className="input"
          autoComplete="off"
          value={reason}
          onChange={(event) => setRejection({ ...rejection, reason: event.target.value })}
        />
        <MaskNotice formKey={FORM_KEY} />
        {error && <ErrorNotice error={error} />}
        <div className="row">
          <button type="button" className="button" onClick={close}>
            Cancel
          </button>
          <button className="button destructive">Reject</button>
        </div>
      </form>
    </Modal>
  );
}
