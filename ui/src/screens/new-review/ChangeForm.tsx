import { useState } from "react";
import { MaskNotice } from "../../components/MaskNotice";
import { Segmented } from "../../components/Segmented";
import { ErrorNotice, Spinner } from "../../components/States";
import type { RepoInfo } from "../../generated/api";
import { useChange } from "../../lib/queries";
import { go } from "../../shell/navigation";
import { runRoute } from "../../shell/routes";
import { ModelPicker } from "../models/ModelPicker";
import { useModelForm } from "../models/useModelForm";
import { likelySides } from "./choices";
import { rememberFolder } from "./recentFolders";
import { RevisionField } from "./RevisionField";
import { TestFields, type TestChoice } from "./TestFields";

export const DESCRIPTION_KEY = "new review";

interface Props {
  repo: RepoInfo;
  description: string;
  onDescription: (text: string) => void;
}

export function ChangeForm({ repo, description, onDescription }: Props) {
  const [kind, setKind] = useState<"commits" | "worktree">("commits");
  const [sides, setSides] = useState(() => likelySides(repo));
  const [worktreeBase, setWorktreeBase] = useState("HEAD");
  const [tests, setTests] = useState<TestChoice>({
    scope: "all",
    allowNetwork: false,
    appUrl: "",
    budget: "60",
  });
  const model = useModelForm("review");
  const review = useChange("review");

  const start = () => {
    const options = model.submit();
    if (!options) return;
    const change =
      kind === "commits"
        ? { base: sides.base.trim(), head: sides.head.trim() }
        : { base: worktreeBase.trim(), worktree: true };
    const { budget, ...choice } = tests;
    const appUrl = (tests.scope !== "none" && tests.appUrl.trim()) || null;
    review.mutate(
      {
        repo: repo.path,
        ...change,
        description: description.trim() || undefined,
        options,
        tests: { ...choice, appUrl, budgetSeconds: tests.scope === "none" ? 0 : Number(budget) },
      },
      {
        onSuccess: ({ runId }) => {
          onDescription("");
          rememberFolder(repo.path);
          model.remember(options);
          go(runRoute(runId));
        },
      },
    );
  };

  return (
    <form
      className="change-form"
      onSubmit={(event) => {
        event.preventDefault();
        start();
      }}
    >
      {!repo.bare && (
        <Segmented
          label="What to review"
          options={[
            { value: "commits", label: "Two branches" },
            { value: "worktree", label: "Uncommitted work" },
          ]}
          value={kind}
          onChange={setKind}
        />
      )}
      <div className="sides" key={kind}>
        {kind === "commits" ? (
          <>
            <RevisionField
              id="head"
              label="Branch to review"
              help="It holds the change."
              names={repo.branches}
              value={sides.head}
              onChange={(head) => setSides({ ...sides, head })}
            />
            <RevisionField
              id="base"
              label="Merges into"
              help="The review starts where the two parted."
              names={repo.branches}
              value={sides.base}
              onChange={(base) => setSides({ ...sides, base })}
            />
          </>
        ) : (
          <RevisionField
            id="base"
            label="Compare with"
            help="HEAD is your last commit."
            names={["HEAD", ...repo.branches]}
            value={worktreeBase}
            onChange={setWorktreeBase}
          />
        )}
      </div>
      <div className="field">
        <label htmlFor="description">
          What the change is meant to do <span className="muted">(optional)</span>
        </label>
        <textarea
          id="description"
          className="input"
          rows={3}
          placeholder={kind === "commits" ? "Left empty, the commit messages stand in." : ""}
          value={description}
          onChange={(event) => onDescription(event.target.value)}
        />
        <MaskNotice formKey={DESCRIPTION_KEY} />
      </div>
      <TestFields value={tests} onChange={setTests} />
      <ModelPicker {...model.picker} />
      {review.error && <ErrorNotice error={review.error} />}
      <div className="row">
        <button className="button large primary" disabled={review.isPending || review.isSuccess}>
          {review.isPending && <Spinner />}
          {review.isPending ? "Starting…" : "Start review"}
        </button>
        <span className="muted small">Your clone is only read.</span>
      </div>
    </form>
  );
}
