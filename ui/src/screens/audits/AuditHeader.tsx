import { useState } from "react";
import { Ago } from "../../components/Ago";
import { FormDialog } from "../../components/FormDialog";
import { ErrorNotice } from "../../components/States";
import type { AuditFormat, AuditPage } from "../../generated/api";
import { visible } from "../../lib/format";
import { redirect } from "../../shell/navigation";
import { Confirm } from "../../shell/Confirm";
import { SelectField } from "../dots/dialog/fields";
import { useAuditChange, useExport } from "./queries";
import { ResumeDialog } from "./ResumeDialog";
import { PROTOCOLS, sidesOf } from "./words";

const FORMATS: { value: AuditFormat; label: string }[] = [
  { value: "markdown", label: "Markdown, for people" },
  { value: "json", label: "JSON, with every field" },
  { value: "sarif", label: "SARIF, for code scanning" },
];

export function AuditHeader({ page, isOwner }: { page: AuditPage; isOwner: boolean }) {
  const { runId, protocol, repoName, head, order, model, startedAt, state } = page.audit;
  const [dialog, setDialog] = useState<"export" | "delete" | "model" | null>(null);
  const [format, setFormat] = useState<AuditFormat>("markdown");
  const cancel = useAuditChange("cancelAudit");
  const resume = useAuditChange("resumeAudit");
  const deletion = useAuditChange("deleteAudit");
  const saving = useExport(runId);
  const isRunning = state === "running";
  const mayResume = isOwner && page.canResume && state !== "waiting";
  const facts = [
    sidesOf(page.audit),
    `commit ${head.slice(0, 7)}`,
    order.scope,
    model ?? "no model",
  ].filter(Boolean);
  const close = () => setDialog(null);
  const button = (label: string, onClick: () => void, isBusy = false) => (
    <button className="button" disabled={isBusy} onClick={onClick}>
      {label}
    </button>
  );

  return (
    <>
      <header className="page-head run-head">
        <div className="grow">
          <h1>
            {PROTOCOLS[protocol].name} of {visible(repoName)}
          </h1>
          <p className="muted">
            {visible(facts.join(" · "))} · <Ago timestamp={startedAt} />
          </p>
        </div>
        {isOwner && isRunning && button("Cancel", () => cancel.mutate({ runId }), cancel.isPending)}
        {mayResume && button("Resume", () => resume.mutate({ runId }), resume.isPending)}
        {mayResume && model !== null && button("Change the model…", () => setDialog("model"))}
        {!isRunning && button("Export…", () => setDialog("export"))}
        {isOwner && !isRunning && button("Delete…", () => setDialog("delete"))}
      </header>
      {cancel.error && <ErrorNotice error={cancel.error} />}
      {resume.error && <ErrorNotice error={resume.error} />}
      {dialog === "model" && <ResumeDialog audit={page.audit} onClose={close} />}
      {dialog === "export" && (
        <FormDialog
          title="Export this audit"
          action="Save"
          isReady={!saving.isPending}
          error={saving.error}
          onSubmit={() => saving.mutate(format, { onSuccess: close })}
          onClose={close}
        >
          <SelectField
            label="Format"
            help="It holds every finding, those on security too."
            options={FORMATS}
            value={format}
            onChange={setFormat}
          />
        </FormDialog>
      )}
      {dialog === "delete" && (
        <Confirm
          title="Delete this audit?"
          action="Delete audit"
          progress={deletion}
          onConfirm={() =>
            deletion.mutate({ runId }, { onSuccess: () => redirect({ screen: "audits" }) })
          }
          onClose={close}
        >
          <p className="muted">Its findings and its patch go. Your marks and drafts stay.</p>
        </Confirm>
      )}
    </>
  );
}
