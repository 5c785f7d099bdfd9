import { Spinner } from "../../components/States";
import { TextField } from "../dots/dialog/fields";
import type { Clone } from "../dots/dialog/form";
import { TestResult, useConnectionTest } from "./TestConnection";

interface Props {
  problem: string | undefined;
  value: Clone;
  onChange: (repo: Clone) => void;
}

export function GithubRepoFields({ problem, value, onChange }: Props) {
  const test = useConnectionTest();
  return (
    <div className="stack">
      <div className="clone-fields">
        <TextField
          label="GitHub repo"
          help="Its address, or owner/name."
          problem={problem}
          value={value.path}
          onChange={(path) => {
            test.reset();
            onChange({ ...value, path });
          }}
        >
          <button type="button" className="button" onClick={() => test.mutate(value.path)}>
            {test.isPending && <Spinner />}
            Test connection
          </button>
        </TextField>
        <TextField
          label="Only PRs into"
          input={{ placeholder: "Any branch" }}
          value={value.branch}
          onChange={(branch) => onChange({ ...value, branch })}
        />
      </div>
      <TestResult test={test} />
    </div>
  );
}
