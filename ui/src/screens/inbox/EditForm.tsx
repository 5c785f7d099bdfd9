import { useMutation } from "@tanstack/react-query";
import type { ChangeEvent, KeyboardEvent, ReactNode } from "react";
import { MaskNotice } from "../../components/MaskNotice";
import { ErrorNotice } from "../../components/States";
import type { Draft, Severity } from "../../generated/api";
import { capitalize } from "../../lib/format";
import { SEVERITY_TONE } from "../../lib/tone";
import { call } from "../../platform";
import { Picker } from "../run/Picker";
import { changesOf, editKey, isChanged, keepEdit, type Edit, type Fields } from "./edits";
import { refreshDrafts } from "./queries";

export function EditForm({ draft, edit }: { draft: Draft; edit: Edit }) {
  const set = (change: Partial<Fields>) =>
    keepEdit(draft.id, { ...edit, now: { ...edit.now, ...change } });
  const close = () => {
    keepEdit(draft.id, null);
    document.querySelector<HTMLElement>(".draft")?.focus({ preventScroll: true });
  };
  const saving = useMutation({
    mutationFn: async () => {
      if (isChanged(edit)) await call("editDraft", { draftId: draft.id, ...changesOf(edit) });
      await refreshDrafts();
    },
    onSuccess: close,
  });

  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      event.currentTarget.requestSubmit();
    }
    // Only the Discard button throws typed text away.
    if (event.key === "Escape" && !isChanged(edit)) close();
  };
  const field = (name: Exclude<keyof Fields, "severity">) => ({
    name,
    className: "input",
    value: edit.now[name],
    readOnly: saving.isPending,
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      set({ [name]: target.value }),
  });

  return (
    <form
      className="draft-form"
      aria-label="Edit the draft"
      onKeyDown={onKeyDown}
      onSubmit={(event) => {
        event.preventDefault();
        if (!saving.isPending) saving.mutate();
      }}
    >
      <Field label="Title">
        <input {...field("title")} required autoFocus autoComplete="off" />
      </Field>
      {draft.defect ? (
        <>
          <div className="row">
            <Field label="Severity">
              <Picker
                label="Severity"
                value={edit.now.severity}
                onChange={(severity) => set({ severity: severity as Severity })}
              >
                {Object.keys(SEVERITY_TONE).map((severity) => (
                  <option key={severity} value={severity}>
                    {capitalize(severity)}
                  </option>
                ))}
              </Picker>
            </Field>
            <Field label="Labels" hint="with commas between">
              <input {...field("labels")} autoComplete="off" />
            </Field>
          </div>
          <Field label="Steps" hint="one on each line">
            <textarea {...field("steps")} rows={5} />
          </Field>
          <Field label="Expected">
            <textarea {...field("expected")} rows={2} />
          </Field>
          <Field label="Actual">
            <textarea {...field("actual")} rows={2} />
          </Field>
        </>
      ) : (
        <Field label="Text" hint="in Markdown">
          <textarea {...field("body")} rows={18} />
        </Field>
      )}
      <MaskNotice formKey={editKey(draft.id)} />
      {saving.error && <ErrorNotice error={saving.error} />}
      <div className="row draft-save">
        <button className="button primary" aria-keyshortcuts="Control+Enter">
          Save <kbd aria-hidden>Ctrl Enter</kbd>
        </button>
        <button type="button" className="button" onClick={close}>
          {isChanged(edit) ? "Discard the changes" : "Cancel"}
        </button>
      </div>
    </form>
  );
}

function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <label className="draft-field">
      <span>
        <strong>{label}</strong> <span className="muted">{hint}</span>
      </span>
      {children}
    </label>
  );
}
