import { Segmented } from "../../../components/Segmented";
import { RULE_CHOICES, RULE_KINDS } from "../rules";
import { Tick } from "./fields";
import type { StageProps } from "./form";

export function RulesStage({ form, change }: StageProps) {
  return (
    <>
      <p className="muted">
        With Allow the dot acts at once. With Ask a draft waits for you in the Inbox.
      </p>
      <ul className="rows padded rule-list">
        {RULE_KINDS.map(({ kind, label, help }) => (
          <li key={kind} className="row wrap">
            <div className="grow">
              <strong>{label}</strong>
              {kind === "runUntrusted" && form.rules[kind] === "allow" ? (
                <p className="small tone-warning">
                  A fork's code runs unasked. Where no sandbox works, any code runs with your
                  rights.
                </p>
              ) : (
                <p className="small muted">{help}</p>
              )}
            </div>
            <Segmented
              label={label}
              options={RULE_CHOICES}
              value={form.rules[kind]}
              onChange={(rule) => change({ rules: { ...form.rules, [kind]: rule } })}
            />
          </li>
        ))}
      </ul>
      <Tick
        label="Demo mode"
        help="No defect or report leaves the app, whatever the rules say. A model is still asked."
        value={form.demoMode}
        onChange={(demoMode) => change({ demoMode })}
      />
    </>
  );
}
