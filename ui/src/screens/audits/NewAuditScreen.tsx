import { useState } from "react";
import { ErrorNotice, Spinner } from "../../components/States";
import type { AuditOrder, Protocol, RepoInfo, ReviewOptions } from "../../generated/api";
import { count, visible } from "../../lib/format";
import { useSettled } from "../../lib/useSettled";
import { go } from "../../shell/navigation";
import { auditRoute } from "../../shell/routes";
import { TextField } from "../dots/dialog/fields";
import { ModelPicker } from "../models/ModelPicker";
import { useModelForm } from "../models/useModelForm";
import { likelySides } from "../new-review/choices";
import { rememberFolder } from "../new-review/recentFolders";
import { RepoField } from "../new-review/RepoField";
import "./audits.css";
import { Options, firstChoices, orderOf } from "./Options";
import { useAuditChange, useEstimate } from "./queries";
import { PROTOCOLS } from "./words";

export function NewAuditScreen({ defaults }: { defaults: ReviewOptions }) {
  const [protocol, setProtocol] = useState<Protocol>("project");
  return (
    <div className="new-review">
      <h1>New audit</h1>
      <div className="protocols" role="radiogroup" aria-label="What is it for?">
        {Object.entries(PROTOCOLS).map(([id, { name, purpose, how }]) => (
          <label key={id} className="card">
            <input
              type="radio"
              name="protocol"
              checked={id === protocol}
              onChange={() => setProtocol(id as Protocol)}
            />
            <strong>{purpose}</strong>
            <span className="muted small">
              {name}. {how}
            </span>
          </label>
        ))}
      </div>
      <RepoField>
        {(repo) => <Form key={repo.path} repo={repo} protocol={protocol} defaults={defaults} />}
      </RepoField>
    </div>
  );
}

function Form(props: { repo: RepoInfo; protocol: Protocol; defaults: ReviewOptions }) {
  const { repo, protocol } = props;
  const [choices, setChoices] = useState(() => firstChoices(likelySides(repo)));
  const model = useModelForm("audit");
  const wanted = JSON.stringify(orderOf(repo, protocol, choices));
  const [settled] = useSettled(wanted);
  const order = JSON.parse(settled) as AuditOrder;
  // The estimate is the same for any model, and one that is badly set up must not hide it.
  const estimate = useEstimate({ ...order, review: { ...props.defaults, model: "none" } });
  const preview = settled === wanted ? estimate.data : undefined;
  const start = useAuditChange("startAudit");

  const submit = () => {
    const choice = preview && !start.isPending && model.submit();
    if (!choice) return;
    const onSuccess = ({ runId }: { runId: string }) => {
      model.remember(choice);
      rememberFolder(repo.path);
      go(auditRoute(runId));
    };
    const review = { ...props.defaults, ...choice };
    start.mutate({ ...order, review, estimateSeen: true }, { onSuccess });
  };

  return (
    <form
      className="change-form"
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <TextField
        label="Scope"
        optional
        help={`A file or a folder${protocol === "deep-dive" ? ", or a topic such as payments" : ""}. Only committed code is read.`}
        input={{ placeholder: "The whole repo" }}
        value={choices.scope}
        onChange={(scope) => setChoices({ ...choices, scope })}
      />
      <Options repo={repo} protocol={protocol} value={choices} onChange={setChoices} />
      <ModelPicker {...model.picker} />
      <section className="card stack" aria-label="Estimate" aria-live="polite">
        <h2>Estimate</h2>
        {preview ? (
          <>
            <p>
              {count(preview.inventory.files, "file")} with {count(preview.inventory.lines, "line")}
              . {visible(preview.cost)}
            </p>
            {preview.notes.map((note) => (
              <p key={note} className="muted small">
                {visible(note)}
              </p>
            ))}
            {model.picker.value.kind === "none" && (
              <p className="muted small">With no model, no reviewer runs and nothing is spent.</p>
            )}
          </>
        ) : estimate.error ? (
          <ErrorNotice error={estimate.error} />
        ) : (
          <p className="row muted">
            <Spinner /> Reading the code and its history…
          </p>
        )}
      </section>
      {start.error && <ErrorNotice error={start.error} />}
      <div className="row">
        <button
          className="button primary large"
          disabled={!preview || start.isPending || start.isSuccess}
        >
          Start the audit
        </button>
      </div>
    </form>
  );
}
