import { useState } from "react";
import { FormDialog } from "../../components/FormDialog";
import type { Audit } from "../../generated/api";
import { count } from "../../lib/format";
import { TextField } from "../dots/dialog/fields";
import { isTokenCount, modelProblems, toChoice, toModelForm } from "../models/choice";
import { ModelPicker } from "../models/ModelPicker";
import { useAuditChange } from "./queries";

/** Goes on with another model or a higher limit. What the earlier model finished stays. */
export function ResumeDialog({ audit, onClose }: { audit: Audit; onClose: () => void }) {
  const { review, tribunal } = audit.order;
  const [form, setForm] = useState(() =>
    toModelForm({
      model: review?.model ?? audit.model,
      modelUrl: review?.modelUrl ?? null,
      contextTokens: review?.contextTokens ?? null,
    }),
  );
  const [lighterModel, setLighterModel] = useState(tribunal?.lighterModel ?? "");
  const [maxTokens, setMaxTokens] = useState(String(review?.maxTokens ?? ""));
  const resume = useAuditChange("resumeAudit");
  const problems = modelProblems(form);
  const isLimitSound = isTokenCount(maxTokens, 1);

  const submit = () => {
    const { model, modelUrl, contextTokens } = toChoice(form);
    const changes = {
      model: model ?? undefined,
      modelUrl: modelUrl ?? "",
      contextTokens: contextTokens ?? undefined,
      lighterModel,
      maxTokens: maxTokens.trim() === "" ? undefined : Number(maxTokens),
    };
    resume.mutate({ runId: audit.runId, ...changes }, { onSuccess: onClose });
  };

  return (
    <FormDialog
      title="Resume with another model"
      action="Resume"
      isReady={Object.keys(problems).length === 0 && isLimitSound && !resume.isPending}
      error={resume.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="muted">Finished work stays, and is not asked for again.</p>
      <ModelPicker value={form} onChange={setForm} problem={(field) => problems[field]} />
      {tribunal?.lighterModel && (
        <TextField
          label="Lighter model"
          optional
          help="Leave it empty to use the model above for every lens."
          value={lighterModel}
          onChange={setLighterModel}
        />
      )}
      {typeof review?.maxTokens === "number" && (
        <TextField
          label="Token limit"
          help={`For the whole audit, which has used ${count(audit.tokensUsed, "token")}.`}
          input={{ inputMode: "numeric" }}
          problem={isLimitSound ? undefined : "Give a whole number."}
          value={maxTokens}
          onChange={setMaxTokens}
        />
      )}
    </FormDialog>
  );
}
