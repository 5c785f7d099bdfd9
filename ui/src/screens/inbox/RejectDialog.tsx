import { useEffect, useRef, useState } from "react";
import type { Draft } from "../../generated/api";
import { count, visible } from "../../lib/format";

interface Props {
  drafts: Draft[];
  onReject: (reason?: string) => void;
  onClose: () => void;
}

export function RejectDialog({ drafts, onReject, onClose }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [reason, setReason] = useState("");
  useEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal();
  }, []);

  const [only, second] = drafts;
  return (
    <dialog ref={dialog} className="reject" aria-labelledby="reject-title" onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          dialog.current?.close();
          onReject(reason.trim() || undefined);
        }}
      >
        <h2 id="reject-title">Reject {second ? count(drafts.length, "draft") : "this draft"}?</h2>
        {only && !second && <p>{visible(only.title)}</p>}
        <p className="muted">
          Nothing is sent.
          {drafts.some(({ defect }) => defect) && " Later pushes do not draft the same bug again."}
        </p>
        <label htmlFor="reject-reason">
          <strong>Reason</strong> <span className="muted">optional</span>
        </label>
        <input
          id="reject-reason"
          className="input"
          autoComplete="off"
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <div className="row">
          <button type="button" className="button" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button className="button destructive">Reject</button>
        </div>
      </form>
    </dialog>
  );
}
