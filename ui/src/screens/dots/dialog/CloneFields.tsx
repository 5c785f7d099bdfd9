import { Icon } from "../../../components/Icon";
import { number, visible } from "../../../lib/format";
import { useRepo } from "../../../lib/queries";
import { useSettled } from "../../../lib/useSettled";
import { CommandError } from "../../../platform";
import { PickFolderButton } from "../PickFolderButton";
import { SelectField, TextField } from "./fields";
import type { Clone } from "./form";

interface Props {
  label: string;
  branchLabel: string;
  help: string;
  optional?: boolean;
  autoFocus?: boolean;
  problem: string | undefined;
  value: Clone;
  onChange: (clone: Clone) => void;
}

/** A clone's folder, which is looked at as it is typed, and one of its branches. */
export function CloneFields({ value, onChange, ...props }: Props) {
  const typed = value.path.trim();
  const [path, settle] = useSettled(typed);
  const inspection = useRepo(path);
  const error = path === typed && inspection.error ? CommandError.from(inspection.error) : null;
  const repo = path === typed && !error ? inspection.data : undefined;

  const branches = new Set([...(repo?.branches ?? []), value.branch].filter(Boolean));
  const byDefault = repo?.defaultBranch ? `Default (${visible(repo.defaultBranch)})` : "Default";
  const found = repo && (
    <span className="row">
      <Icon name="success" className="tone-success" />
      {visible(repo.name)} · {number(repo.branches.length)}{" "}
      {repo.branches.length === 1 ? "branch" : "branches"}
    </span>
  );
  return (
    <div className="clone-fields">
      <TextField
        label={props.label}
        optional={props.optional}
        help={found ?? (inspection.isLoading ? "Reading the repo…" : props.help)}
        problem={props.problem ?? (error ? `${error.message} ${error.hint}` : undefined)}
        input={{ autoFocus: props.autoFocus, "data-autofocus": props.autoFocus || undefined }}
        value={value.path}
        onChange={(next) => onChange({ ...value, path: next })}
      >
        <PickFolderButton
          onPicked={(picked) => {
            onChange({ path: picked, branch: "" });
            settle(picked);
          }}
        />
      </TextField>
      <SelectField
        label={props.branchLabel}
        options={[
          { value: "", label: byDefault },
          ...[...branches].map((name) => ({ value: name, label: visible(name) })),
        ]}
        value={value.branch}
        onChange={(branch) => onChange({ ...value, branch })}
      />
    </div>
  );
}
