import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { ErrorNotice } from "../../components/States";
import type { Dot, ExportFormat } from "../../generated/api";
import { visible } from "../../lib/format";
import { call, saveFile } from "../../platform";

/** With a dot, only its defects are exported. */
export function ExportButton({ dot }: { dot?: Pick<Dot, "id" | "name"> }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const saving = useMutation({
    mutationFn: async (format: ExportFormat) => {
      const { fileName, text, count } = await call("exportDefects", { format, dotId: dot?.id });
      if (count > 0) {
        await saveFile(fileName, text);
        dialog.current?.close();
      }
      return count;
    },
  });
  const save = (format: ExportFormat, label: string) => (
    <button className="button" disabled={saving.isPending} onClick={() => saving.mutate(format)}>
      {label}
    </button>
  );
  return (
    <>
      <button className="button" onClick={() => dialog.current?.showModal()}>
        Export…
      </button>
      <dialog ref={dialog} aria-labelledby="export-title" onClose={() => saving.reset()}>
        <div className="stack">
          <h2 id="export-title">Export defects</h2>
          <p className="muted">
            One file holds each approved defect of {dot ? visible(dot.name) : "all dots and runs"}.
          </p>
          <div role="status">
            {saving.data === 0 && (
              <p className="notice tone-warning">There is none yet. Approve a defect first.</p>
            )}
          </div>
          {saving.error && <ErrorNotice error={saving.error} />}
          <div className="row wrap">
            <button className="button" onClick={() => dialog.current?.close()}>
              Cancel
            </button>
            {save("markdown", "Save as Markdown")}
            {save("csv", "Save as CSV")}
          </div>
        </div>
      </dialog>
    </>
  );
}
