import { useState, type ReactNode } from "react";
import { Icon } from "../../components/Icon";
import { ErrorNotice, Spinner } from "../../components/States";
import type { RepoInfo } from "../../generated/api";
import { number, visible } from "../../lib/format";
import { useRepo } from "../../lib/queries";
import { useSettled } from "../../lib/useSettled";
import { PickFolderButton } from "../dots/PickFolderButton";
import "./new-review.css";
import { recentFolders } from "./recentFolders";

interface Props {
  firstFolder?: string;
  children: (repo: RepoInfo) => ReactNode;
}

/** Asks for a clone, and shows `children` once it has one. */
export function RepoField({ firstFolder = "", children }: Props) {
  const [typed, setTyped] = useState(firstFolder);
  const [folder, setFolder] = useSettled(typed.trim());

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
    <>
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
      {repo && children(repo)}
    </>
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
