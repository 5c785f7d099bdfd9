import { useState } from "react";
import { href } from "../../shell/routes";
import { ChangeForm } from "./ChangeForm";
import { RepoField } from "./RepoField";

export function NewReviewScreen() {
  const [description, setDescription] = useState("");
  return (
    <div className="new-review">
      <header>
        <h1>New review</h1>
        <p className="muted">
          Choose a git repo on this machine and the change to review. No repo at hand?{" "}
          <a href={href({ screen: "demo" })}>Try the demo</a>.
        </p>
      </header>
      <RepoField>
        {(repo) => (
          <ChangeForm
            key={repo.path}
            repo={repo}
            description={description}
            onDescription={setDescription}
          />
        )}
      </RepoField>
    </div>
  );
}
