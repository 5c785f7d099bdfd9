import { Segmented } from "../../components/Segmented";
import type { TestScope } from "../../generated/api";

export interface TestChoice {
  scope: TestScope;
  allowNetwork: boolean;
  appUrl: string;
  budget: string;
}

const HELP: Record<TestScope, string> = {
  none: "The review only reads the code.",
  selected: "A quick look, with only the tests that reach the change. It can miss a failure.",
  all: "Every test, those that reach the change first. They run in a sandbox, on a copy.",
};

export const APP_URL_HELP =
  "It takes the place of starting the app. To reach it, those tests get the network.";

export const BUDGET_LABEL = "Budget, in seconds";
export const BUDGET_HELP =
  "The most time for running the old and the new code side by side. 0 turns that off.";
export const DAY_SECONDS = 86_400;

type Scope = Omit<TestChoice, "appUrl" | "budget">;

export function ScopeFields(props: { value: Scope; onChange: (part: Partial<Scope>) => void }) {
  const { scope, allowNetwork } = props.value;
  return (
    <div className="field">
      <strong>Tests to run</strong>
      <div className="row wrap test-choice">
        <Segmented
          label="Tests to run"
          options={[
            { value: "none", label: "None" },
            { value: "selected", label: "Selected" },
            { value: "all", label: "All" },
          ]}
          value={scope}
          onChange={(scope) => props.onChange({ scope })}
        />
        {scope !== "none" && (
          <label className="row checkbox">
            <input
              type="checkbox"
              checked={allowNetwork}
              onChange={(event) => props.onChange({ allowNetwork: event.target.checked })}
            />
            Let the tests use the network
          </label>
        )}
      </div>
      <p className="muted small">{HELP[scope]}</p>
    </div>
  );
}

export function TestFields(props: { value: TestChoice; onChange: (value: TestChoice) => void }) {
  const { scope, appUrl, budget } = props.value;
  const change = (part: Partial<TestChoice>) => props.onChange({ ...props.value, ...part });
  return (
    <>
      <ScopeFields value={props.value} onChange={change} />
      {scope !== "none" && (
        <div className="field">
          <label htmlFor="budget">{BUDGET_LABEL}</label>
          <input
            id="budget"
            className="input budget"
            type="number"
            required
            min={0}
            max={DAY_SECONDS}
            aria-describedby="budget-help"
            value={budget}
            onChange={(event) => change({ budget: event.target.value })}
          />
          <p id="budget-help" className="muted small">
            {BUDGET_HELP}
          </p>
        </div>
      )}
      {scope !== "none" && (
        <div className="field">
          <label htmlFor="app-url">
            A running environment for browser tests <span className="muted">(optional)</span>
          </label>
          <input
            id="app-url"
            className="input"
            placeholder="http://localhost:3000"
            spellCheck={false}
            aria-describedby="app-url-help"
            value={appUrl}
            onChange={(event) => change({ appUrl: event.target.value })}
          />
          <p id="app-url-help" className="muted small">
            {APP_URL_HELP}
          </p>
        </div>
      )}
    </>
  );
}
