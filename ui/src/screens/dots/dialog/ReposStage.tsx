import { useRef, useState } from "react";
import { Icon } from "../../../components/Icon";
import { Segmented } from "../../../components/Segmented";
import { GithubRepoFields } from "../../github/GithubRepoFields";
import { PostChoice } from "../../github/PostChoice";
import { CloneFields } from "./CloneFields";
import { TextField } from "./fields";
import { repoField, type StageProps } from "./form";

const PLACES = [
  { value: "local", label: "On this machine" },
  { value: "github", label: "On GitHub" },
];

export function ReposStage({ form, change, problem }: StageProps) {
  const { repos } = form;
  const [newestKey, setNewestKey] = useState(0);
  const addButton = useRef<HTMLButtonElement>(null);
  const add = () => {
    const key = Math.max(...repos.map((repo) => repo.key)) + 1;
    change({ repos: [...repos, { key, path: "", branch: "" }] });
    setNewestKey(key);
  };
  const edit = (key: number, part: Partial<(typeof repos)[number]>) =>
    change({ repos: repos.map((repo) => (repo.key === key ? { ...repo, ...part } : repo)) });
  const hasGithub = repos.some((repo) => repo.onGithub);
  const move = (key: number, onGithub: boolean) => {
    edit(key, { onGithub, path: "", branch: "" });
    // The focus stays on the choice.
    setNewestKey(-1);
    // Allow was chosen for reports that stay on this machine.
    if (onGithub && !hasGithub && form.rules.postReport === "allow") {
      change({ rules: { ...form.rules, postReport: "ask" } });
    }
  };
  const remove = (key: number) => {
    change({ repos: repos.filter((repo) => repo.key !== key) });
    addButton.current?.focus();
  };
  return (
    <>
      <p className="muted">
        On GitHub, a dot checks each pull request and each merge. In a local clone, it checks each
        branch that moves: it only reads your clone, and never fetches.
      </p>
      {repos.map(({ key, onGithub, ...clone }, index) => (
        <div key={key} className="repo-row" role="group" aria-label={`Repo ${index + 1}`}>
          <div className="stack grow">
            <div className="row">
              <Segmented
                label="Where it is"
                options={PLACES}
                value={onGithub ? "github" : "local"}
                onChange={(place) => move(key, place === "github")}
              />
            </div>
            {onGithub ? (
              <GithubRepoFields
                problem={problem(repoField(key))}
                value={clone}
                onChange={(next) => edit(key, next)}
              />
            ) : (
              <CloneFields
                label="Repo folder"
                branchLabel="Base branch"
                help="The path of a git clone."
                autoFocus={key === newestKey}
                problem={problem(repoField(key))}
                value={clone}
                onChange={(next) => edit(key, next)}
              />
            )}
          </div>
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
      {hasGithub && <PostChoice form={form} change={change} />}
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
