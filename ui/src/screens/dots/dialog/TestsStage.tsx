import { APP_URL_HELP, BUDGET_HELP, BUDGET_LABEL, ScopeFields } from "../../new-review/TestFields";
import { CloneFields } from "./CloneFields";
import { TextField, Tick } from "./fields";
import type { StageProps } from "./form";

export function TestsStage({ form, change, problem }: StageProps) {
  return (
    <>
      <ScopeFields
        value={form.tests}
        onChange={(part) => change({ tests: { ...form.tests, ...part } })}
      />
      <Tick
        label="Adopt results from CI"
        help="For a GitHub repo with localdost's workflow. A fork's result is never adopted, nor that of a PR that edits workflows or test configuration."
        value={form.adoptCi}
        onChange={(adoptCi) => change({ adoptCi })}
      />
      <div className="clone-fields">
        <TextField
          label="Running environment"
          optional
          help={APP_URL_HELP}
          input={{ placeholder: "http://localhost:3000", inputMode: "url" }}
          problem={problem("appUrl")}
          value={form.appUrl}
          onChange={(appUrl) => change({ appUrl })}
        />
        <TextField
          label="Timeout, in seconds"
          help="For each command. Left empty: the repo's, or 600."
          input={{ inputMode: "numeric" }}
          problem={problem("timeoutSeconds")}
          value={form.timeoutSeconds}
          onChange={(timeoutSeconds) => change({ timeoutSeconds })}
        />{" "}
      </div>
      <TextField
        label={BUDGET_LABEL}
        help={BUDGET_HELP}
        input={{ inputMode: "numeric", className: "input budget" }}
        problem={problem("budgetSeconds")}
        value={form.budgetSeconds}
        onChange={(budgetSeconds) => change({ budgetSeconds })}
      />
      <div className="stage-part">
        <h3>Tests repo</h3>
        <p className="muted">
          End-to-end tests that are kept apart from the code. They run against the app as each
          change leaves it.
        </p>
      </div>
      <CloneFields
        label="Tests repo folder"
        branchLabel="Its branch"
        help="The path of a git clone."
        optional
        problem={problem("testsRepo")}
        value={form.testsRepo}
        onChange={(testsRepo) => change({ testsRepo })}
      />
    </>
  );
}
