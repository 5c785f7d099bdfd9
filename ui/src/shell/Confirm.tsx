import type { ReactNode } from "react";
import { ErrorNotice, Spinner } from "../components/States";
import "./confirm.css";
import { Modal } from "./Modal";

interface Props {
  title: string;
  /** The words on the button that goes ahead. */
  action: string;
  progress: { isPending: boolean; error: Error | null };
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({ title, action, progress, onConfirm, onClose, children }: Props) {
  return (
    <Modal label={title} className="confirm" onClose={onClose}>
      <h2>{title}</h2>
      {children}
      {progress.error && <ErrorNotice error={progress.error} />}
      <div className="row">
        <button className="button" onClick={onClose}>
          Cancel
        </button>
        <button
          className="button destructive"
          aria-disabled={progress.isPending}
          onClick={() => progress.isPending || onConfirm()}
        >
          {progress.isPending && <Spinner />}
          {action}
        </button>
      </div>
    </Modal>
  );
}
