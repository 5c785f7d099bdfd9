import type { ReviewOptions, Severity } from "../../../generated/api";
import { capitalize } from "../../../lib/format";
import { ModelPicker } from "../../models/ModelPicker";
import { SelectField, TextField, Tick } from "./fields";
import type { StageProps } from "./form";

const SEVERITIES = (["critical", "high", "medium", "low", "info"] satisfies Severity[]).map(
  (value) => ({ value, label: capitalize(value) }),
);

export function ReviewerStage({ form, change, problem }: StageProps) {
  const { review } = form;
  const set = (part: Partial<ReviewOptions>) => change({ review: { ...review, ...part } });
  return (
    <>
      <Tick
        label="Look for risks in each change"
        help="Without it, the tests still run, and the report has only areas and ideas to try."
        value={review.enabled}
        onChange={(enabled) => set({ enabled })}
      />
      <div className="field-grid">
        <SelectField
          label="Show risks from"
          help="Milder ones are left out."
          options={SEVERITIES}
          value={review.showFrom}
          onChange={(showFrom) => set({ showFrom })}
        />
        <TextField
          label="Lowest confidence"
          help="From 0 to 1."
          input={{ inputMode: "decimal" }}
          problem={problem("minConfidence")}
          value={form.minConfidence}
          onChange={(minConfidence) => change({ minConfidence })}
        />
        <SelectField<Severity | "">
          label="Fail the check from"
          help="For bugs and confirmed risks. A failed test always fails it."
          options={[{ value: "", label: "Never" }, ...SEVERITIES]}
          value={review.blockOn ?? ""}
          onChange={(blockOn) => set({ blockOn: blockOn || null })}
        />
      </div>
      <div className="stage-part">
        <h3>With a model</h3>
        <p className="muted">
          A model reads each change after the rules. Keys and a test of the model are in the
          app&apos;s Settings.
        </p>
      </div>
      <ModelPicker value={form.model} onChange={(model) => change({ model })} problem={problem} />
      <Tick
        label="Verify the model's risks"
        help="A second pass checks each of them against the code."
        value={review.verify}
        onChange={(verify) => set({ verify })}
      />
      <div className="field-grid">
        <TextField
          label="Token limit"
          optional
          help="For each run, sent and received."
          input={{ inputMode: "numeric" }}
          problem={problem("maxTokens")}
          value={form.maxTokens}
          onChange={(maxTokens) => change({ maxTokens })}
        />
        <TextField
          label="Largest prompt, in kB"
          help="From 16 to 1024."
          input={{ inputMode: "numeric" }}
          problem={problem("maxPromptKb")}
          value={form.maxPromptKb}
          onChange={(maxPromptKb) => change({ maxPromptKb })}
        />
        <SelectField
          label="The model's tools"
          help="It may ask to read, search or list callers."
          options={[
            { value: "none", label: "None" },
            { value: "read", label: "Read the repo" },
          ]}
          value={review.toolMode}
          onChange={(toolMode) => set({ toolMode })}
        />
      </div>
    </>
  );
}
