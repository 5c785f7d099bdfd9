import type { ReactNode } from "react";
import { ErrorNotice } from "./States";
import { Modal } from "../shell/Modal";

interface Props {
  title: string;
  action: string;
  isReady: boolean;
  error: Error | null;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ title, action, isReady, error, onSubmit, onClose, children }: Props) {
  return (
    <Modal label={title} className="form-dialog" onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady) onSubmit();
        }}
      >
        <h2>{title}</h2>
        {children}
        {error && <ErrorNotice error={error} />}
        <div className="row form-dialog-buttons">
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
          <button className="button primary" disabled={!isReady}>
            {action}
          </button>
        </div>
      </form>
    </Modal>
  );
}
