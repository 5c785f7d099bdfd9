import type { ReactNode } from "react";
import { readUnsaved } from "../lib/unsaved";
import { MaskNotice } from "./MaskNotice";
import { ErrorNotice } from "./States";
import { Modal } from "../shell/Modal";

interface Props {
  title: string;
  action: string;
  isReady: boolean;
  error: Error | null;
  /** Its key in `useUnsaved`. Once it holds text, Escape no longer closes it. */
  formKey?: string;
  onSubmit: () => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog(props: Props) {
  const { title, action, isReady, error, formKey, onSubmit, onClose, children } = props;
  const isBlank = () => formKey === undefined || !readUnsaved(formKey);
  return (
    <Modal label={title} className="form-dialog" mayClose={isBlank} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (isReady) onSubmit();
        }}
      >
        <h2>{title}</h2>
        {children}
        {formKey && <MaskNotice formKey={formKey} />}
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
