import { useUnsaved } from "../../lib/unsaved";
import { href } from "../../shell/routes";
import { ChangeForm, DESCRIPTION_KEY } from "./ChangeForm";
import { RepoField } from "./RepoField";

export function NewReviewScreen() {
  const [typed, setTyped] = useUnsaved<{ folder: string; description: string }>(DESCRIPTION_KEY);
  return (
    <div className="new-review">
      <header>
        <h1>New review</h1>
        <p className="muted">
          Choose a git repo on this machine and the change to review. No repo at hand?{" "}
          <a href={href({ screen: "demo" })}>Try the demo</a>.
        </p>
      </header>
      <RepoField firstFolder={typed?.folder}>
        {(repo) => (
          <ChangeForm
            key={repo.path}
            repo={repo}
            description={typed?.description ?? ""}
            onDescription={(description) =>
              setTyped(description ? { folder: repo.path, description } : null)
            }
          />
        )}
      </RepoField>
    </div>
  );
}
