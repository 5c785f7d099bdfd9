import { useMutation } from "@tanstack/react-query";
import { Icon } from "../../components/Icon";
import { ErrorNotice, Spinner } from "../../components/States";
import type { Fitness, ModelChoice } from "../../generated/api";
import { duration, visible } from "../../lib/format";
import { call } from "../../platform";
import { ModelPicker } from "./ModelPicker";
import { useModelForm } from "./useModelForm";

export function TestModel() {
  const { picker, submit, remember } = useModelForm("test");
  const trial = useMutation({
    mutationFn: (choice: ModelChoice) => call("testModel", choice),
    onSuccess: (_, choice) => remember(choice),
  });
  return (
    <form
      className="card model-test"
      aria-label="Test a model"
      onSubmit={(event) => {
        event.preventDefault();
        const choice = trial.isPending ? null : submit();
        if (choice) trial.mutate(choice);
      }}
    >
      <ModelPicker
        {...picker}
        onChange={(value) => {
          // A verdict must not stand beside another model's name.
          trial.reset();
          picker.onChange(value);
        }}
      />
      <div className="row wrap">
        <button className="button" aria-disabled={trial.isPending}>
          {trial.isPending && <Spinner />}
          {trial.isPending ? "Testing…" : "Test this model"}
        </button>
        <span className="muted small">
          It reviews one known bug and one clean change. None of your code is sent.
        </span>
      </div>
      {trial.error && <ErrorNotice error={trial.error} />}
      <div className="stack" role="status">
        {trial.data && <Verdict fitness={trial.data} />}
      </div>
    </form>
  );
}

function Verdict({ fitness }: { fitness: Fitness }) {
  const tone = (passed: boolean) => (passed ? "success" : "danger");
  return (
    <>
      <div className={`notice tone-${tone(fitness.fit)}`}>
        <Icon name={tone(fitness.fit)} />
        <p className="notice-text">{visible(fitness.verdict)}</p>
      </div>
      {fitness.trials.map(({ name, passed, detail, ms }) => (
        <div key={name} className="trial">
          <Icon
            name={tone(passed)}
            label={passed ? "Passed" : "Failed"}
            className={`tone-${tone(passed)}`}
          />
          <div className="grow">
            {name}
            <p className="muted small">{visible(detail)}</p>
          </div>
          <span className="muted small">{duration(ms)}</span>
        </div>
      ))}
    </>
  );
}
