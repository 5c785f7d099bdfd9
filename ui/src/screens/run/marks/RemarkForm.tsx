import { useId, useRef, useState, type KeyboardEvent } from "react";
import { ErrorNotice } from "../../../components/States";
import { CommandError } from "../../../platform";
import type { Remark } from "./context";
import { IMAGE_TYPES, pastedFile, readImage } from "./images";
import { Shot } from "./PastedScreenshot";

interface Props {
  label: string;
  /** What its main button says. */
  action: string;
  takesScreenshot?: boolean;
  /** What was recorded before. */
  kept?: Remark;
  onSave: (remark: Remark) => void;
  onCancel: () => void;
}

/** The words, and perhaps the screenshot, that go with a mark. */
export function RemarkForm({ label, action, takesScreenshot, kept, onSave, onCancel }: Props) {
  const id = useId();
  const chooser = useRef<HTMLInputElement>(null);
  const [note, setNote] = useState(kept?.note ?? "");
  // `null` once it is removed.
  const [added, setAdded] = useState<string | null>();
  const [error, setError] = useState<Error | null>(null);
  const screenshot = added === undefined ? kept?.screenshot : (added ?? undefined);

  const attach = async (file: Promise<Blob | undefined> | Blob | undefined) => {
    try {
      const image = await file;
      if (image) setAdded(await readImage(image));
      setError(null);
    } catch (thrown) {
      setError(CommandError.from(thrown));
    }
  };
  const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => {
    // The key that opened the form may still be down.
    if (event.repeat && note === (kept?.note ?? "") && event.key.length === 1) {
      event.preventDefault();
    }
    if (event.key === "Escape" && note === (kept?.note ?? "") && added === undefined) onCancel();
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!event.repeat) event.currentTarget.form?.requestSubmit();
  };

  return (
    <form
      className="remark stack"
      onSubmit={(event) => {
        event.preventDefault();
        onSave({ note: note.trim() || undefined, screenshot });
      }}
      onPaste={(event) => {
        if (takesScreenshot) void attach(pastedFile(event.clipboardData));
      }}
    >
      <label htmlFor={id}>
        <strong>{label}</strong> <span className="muted">optional</span>
      </label>
      <textarea
        id={id}
        className="input"
        rows={2}
        autoFocus
        placeholder={takesScreenshot ? "You can paste a screenshot here too." : undefined}
        value={note}
        onChange={(event) => setNote(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {screenshot && <Shot address={screenshot} />}
      {error && <ErrorNotice error={error} />}
      <div className="row wrap">
        <button className="button primary">
          {action} <kbd aria-hidden>Enter</kbd>
        </button>
        <button type="button" className="button" onClick={onCancel}>
          Cancel
        </button>
        {takesScreenshot && (
          <button
            type="button"
            className="button"
            onClick={() => (screenshot ? setAdded(null) : chooser.current?.click())}
          >
            {screenshot ? "Remove the screenshot" : "Choose a screenshot…"}
          </button>
        )}
      </div>
      {takesScreenshot && (
        <input
          ref={chooser}
          type="file"
          hidden
          accept={IMAGE_TYPES.join()}
          onChange={({ target }) => {
            void attach(target.files?.[0]).then(() => (target.value = ""));
          }}
        />
      )}
    </form>
  );
}
