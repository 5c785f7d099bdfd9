import { useState } from "react";
import { Icon } from "../../components/Icon";
import { ErrorNotice, Spinner } from "../../components/States";
import { number, visible } from "../../lib/format";
import { useRepo } from "../../lib/queries";
import { useSettled } from "../../lib/useSettled";
import { href } from "../../shell/routes";
import { PickFolderButton } from "../dots/PickFolderButton";
import { ChangeForm } from "./ChangeForm";
import "./new-review.css";
import { recentFolders } from "./recentFolders";

export function NewReviewScreen() {
  const [typed, setTyped] = useState("");
  const [folder, setFolder] = useSettled(typed.trim());
  const [description, setDescription] = useState("");

  const inspection = useRepo(folder);
  const settled = typed.trim() === folder;
  const error = settled ? inspection.error : null;
  const repo = settled && !error ? inspection.data : undefined;

  const choose = (path: string) => {
    setTyped(path);
    setFolder(path.trim());
    if (path.trim() === folder && folder !== "") void inspection.refetch();
  };

  return (
    <div className="new-review">
      <header>
        <h1>New review</h1>
        <p className="muted">
          Choose a git repo on this machine and the change to review. No repo at hand?{" "}
          <a href={href({ screen: "demo" })}>Try the demo</a>.
        </p>
      </header>
      <form
        className="field"
        onSubmit={(event) => {
          event.preventDefault();
          choose(typed);
        }}
      >
        <label htmlFor="folder">Repo folder</label>
        <div className="row">
          <input
            id="folder"
            className="input"
            placeholder="The path of a clone, or of any folder inside one"
            autoFocus
            spellCheck={false}
            autoComplete="off"
            aria-invalid={error !== null}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
          />
          <PickFolderButton onPicked={choose} />
        </div>
        {typed === "" && <RecentFolders onChoose={choose} />}
        <p className="row small muted" role="status">
          {inspection.isLoading && (
            <>
              <Spinner /> Reading the repo…
            </>
          )}
          {repo && (
            <>
              <Icon name="success" className="tone-success" />
              {visible(repo.name)} · {number(repo.branches.length)}{" "}
              {repo.branches.length === 1 ? "branch" : "branches"}
            </>
          )}
        </p>
        {error && <ErrorNotice error={error} />}
      </form>
      {repo && (
        <ChangeForm
          key={repo.path}
          repo={repo}
          description={description}
          onDescription={setDescription}
        />
      )}
    </div>
  );
}

function RecentFolders({ onChoose }: { onChoose: (path: string) => void }) {
  const [folders] = useState(recentFolders);
  if (folders.length === 0) return null;
  return (
    <div className="row wrap">
      <span className="muted small">Recent</span>
      {folders.map((path) => (
        <button
          key={path}
          type="button"
          className="button"
          title={path}
          onClick={() => onChoose(path)}
        >
          {visible(path.split(/[\\/]/).findLast(Boolean) ?? path)}
        </button>
      ))}
    </div>
  );
}
