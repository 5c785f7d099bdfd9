import { useEffect, useId, useRef, useState, type KeyboardEvent } from "react";
import { MaskNotice } from "../../../components/MaskNotice";
import { ErrorNotice } from "../../../components/States";
import { CommandError } from "../../../platform";
import type { Remark } from "./context";
import { IMAGE_TYPES, pastedFile, readImage } from "./images";
import { Shot } from "./PastedScreenshot";
import { useAddedScreenshot, type RemarkFormState } from "./remarks";

interface Props {
  form: RemarkFormState;
  label: string;
  /** What its main button says. */
  action: string;
  takesScreenshot?: boolean;
  /** What was recorded before. */
  kept?: Remark;
  onSave: (remark: Remark) => void;
  onCancel: () => void;
}

/** A form also comes back with its tab, or moves with its card. It then takes no one's focus. */
function focusIfFree(field: HTMLTextAreaElement): void {
  if (!document.activeElement?.contains(field)) return;
  field.focus();
  field.setSelectionRange(field.value.length, field.value.length);
}

/** The words, and perhaps the screenshot, that go with a mark. */
export function RemarkForm(props: Props) {
  const { form, label, action, takesScreenshot, kept, onSave, onCancel } = props;
  const id = useId();
  const chooser = useRef<HTMLInputElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (field.current) focusIfFree(field.current);
  }, []);
  const [error, setError] = useState<Error | null>(null);
  const note = form.unsaved?.note ?? kept?.note ?? "";
  const added = useAddedScreenshot(form);
  const isScreenshotChanged = form.unsaved?.screenshot !== undefined;
  const screenshot = isScreenshotChanged ? (added.data ?? undefined) : kept?.screenshot;

  const attach = async (file: Promise<Blob | undefined> | Blob | undefined) => {
    try {
      const image = await file;
      if (image) await form.setScreenshot(await readImage(image));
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
    if (event.key === "Escape" && note === (kept?.note ?? "") && !isScreenshotChanged) onCancel();
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (!event.repeat) event.currentTarget.form?.requestSubmit();
  };

  return (
    <form
      className="remark stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!added.isLoading) onSave({ note: note.trim() || undefined, screenshot });
      }}
      onPaste={(event) => {
        if (takesScreenshot) void attach(pastedFile(event.clipboardData));
      }}
    >
      <label htmlFor={id}>
        <strong>{label}</strong> <span className="muted">optional</span>
      </label>
      <textarea
        ref={field}
        id={id}
        className="input"
        rows={2}
        placeholder={takesScreenshot ? "You can paste a screenshot here too." : undefined}
        value={note}
        onChange={(event) => form.setNote(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <MaskNotice formKey={form.key} />
      {(screenshot ?? added.isLoading) && <Shot address={screenshot} />}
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
            onClick={() => (screenshot ? void form.setScreenshot(null) : chooser.current?.click())}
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
