import { useState } from "react";
import { FormDialog } from "../../components/FormDialog";
import type { Evals, ReviewOptions } from "../../generated/api";
import { count, visible } from "../../lib/format";
import { SelectField } from "../dots/dialog/fields";
import { ModelPicker } from "../models/ModelPicker";
import { useModelForm } from "../models/useModelForm";
import { useEvalChange } from "./queries";

interface Props {
  fixtures: Evals["fixtures"];
  defaults: ReviewOptions;
  onStarted: () => void;
  onClose: () => void;
}

export function RunDialog({ fixtures, defaults, onStarted, onClose }: Props) {
  const model = useModelForm("eval");
  const [group, setGroup] = useState("");
  const [runs, setRuns] = useState("1");
  const start = useEvalChange("startEval");
  const submit = () => {
    const choice = model.submit();
    if (!choice) return;
    const order = {
      options: { ...defaults, ...choice },
      runs: Number(runs),
      only: group ? [group] : [],
    };
    const onSuccess = () => {
      model.remember(choice);
      onStarted();
    };
    start.mutate(order, { onSuccess });
  };
  const groups = fixtures.map(({ name }) => name.split("/")[0] ?? "");
  const size = (name: string) => count(groups.filter((it) => it === name).length, "fixture");

  return (
    <FormDialog
      title="Run evals"
      action="Start"
      isReady={!start.isPending}
      error={start.error}
      onSubmit={submit}
      onClose={onClose}
    >
      <ModelPicker {...model.picker} />
      <SelectField
        label="Fixtures"
        help="A model gets the code of each fixture, your own too."
        options={[
          { value: "", label: `All: ${count(fixtures.length, "fixture")}` },
          ...[...new Set(groups)].map((name) => ({
            value: name,
            label: `${visible(name)}: ${size(name)}`,
          })),
        ]}
        value={group}
        onChange={setGroup}
      />
      <SelectField
        label="Runs of each fixture"
        help="A model's answers vary. With several runs, each figure is their median."
        options={["1", "3", "5"].map((value) => ({ value, label: value }))}
        value={runs}
        onChange={setRuns}
      />
    </FormDialog>
  );
}
