import { Segmented } from "../../components/Segmented";
import type { TestScope } from "../../generated/api";

export interface TestChoice {
  scope: TestScope;
  allowNetwork: boolean;
  appUrl: string;
}

const HELP: Record<TestScope, string> = {
  none: "The review only reads the code.",
  selected: "Only the tests that the change can affect. They run in a sandbox, on a copy.",
  all: "Every test of the repo. They run in a sandbox, on a copy.",
};

export function TestFields(props: { value: TestChoice; onChange: (value: TestChoice) => void }) {
  const { scope, allowNetwork, appUrl } = props.value;
  const change = (part: Partial<TestChoice>) => props.onChange({ ...props.value, ...part });
  return (
    <>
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
            onChange={(scope) => change({ scope })}
          />
          {scope !== "none" && (
            <label className="row checkbox">
              <input
                type="checkbox"
                checked={allowNetwork}
                onChange={(event) => change({ allowNetwork: event.target.checked })}
              />
              Let the tests use the network
            </label>
          )}
        </div>
        <p className="muted small">{HELP[scope]}</p>
      </div>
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
            It takes the place of starting the app. To reach it, those tests get the network.
          </p>
        </div>
      )}
    </>
  );
}
