import { useRef, useState } from "react";
import { Icon } from "../../../components/Icon";
import { CloneFields } from "./CloneFields";
import { TextField } from "./fields";
import { repoField, type StageProps } from "./form";

export function ReposStage({ form, change, problem }: StageProps) {
  const { repos } = form;
  const [newestKey, setNewestKey] = useState(0);
  const addButton = useRef<HTMLButtonElement>(null);
  const add = () => {
    const key = Math.max(...repos.map((repo) => repo.key)) + 1;
    change({ repos: [...repos, { key, path: "", branch: "" }] });
    setNewestKey(key);
  };
  const remove = (key: number) => {
    change({ repos: repos.filter((repo) => repo.key !== key) });
    addButton.current?.focus();
  };
  return (
    <>
      <p className="muted">
        A dot checks each branch that moves, and the base branch after a merge. It only reads your
        clone and never fetches: a branch from a remote arrives when you fetch it.
      </p>
      {repos.map(({ key, ...clone }, index) => (
        <div key={key} className="repo-row" role="group" aria-label={`Repo ${index + 1}`}>
          <CloneFields
            label="Repo folder"
            branchLabel="Base branch"
            help="The path of a git clone."
            autoFocus={key === newestKey}
            problem={problem(repoField(key))}
            value={clone}
            onChange={(next) =>
              change({ repos: repos.map((repo) => (repo.key === key ? { key, ...next } : repo)) })
            }
          />
          {repos.length > 1 && (
            <button type="button" className="icon-button" onClick={() => remove(key)}>
              <Icon name="close" label={`Remove repo ${index + 1}`} />
            </button>
          )}
        </div>
      ))}
      <div>
        <button ref={addButton} type="button" className="button" onClick={add}>
          <Icon name="plus" />
          Add another repo
        </button>
      </div>
      <TextField
        label="Name"
        optional
        help="Left empty, the dot takes the name of its first repo."
        problem={problem("name")}
        value={form.name}
        onChange={(name) => change({ name })}
      />
    </>
  );
}
