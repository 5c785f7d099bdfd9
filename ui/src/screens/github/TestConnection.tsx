import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Icon } from "../../components/Icon";
import { ErrorNotice, Spinner } from "../../components/States";
import type { GithubAccess } from "../../generated/api";
import { visible } from "../../lib/format";
import { call } from "../../platform";
import { TextField } from "../dots/dialog/fields";

export function useConnectionTest() {
  return useMutation({ mutationFn: (repo: string) => call("testGithub", { repo }) });
}

/** Permissions belong to a repo, so a test needs one. */
export function TestConnection({ server, first }: { server: string; first: string }) {
  const [name, setName] = useState(first);
  const test = useConnectionTest();
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        test.mutate(name.includes("://") ? name : `${server}/${name.trim()}`);
      }}
    >
      <TextField
        label="Repo to test with"
        input={{ placeholder: "owner/name", required: true }}
        value={name}
        onChange={setName}
      >
        <button className="button">
          {test.isPending && <Spinner />}
          Test connection
        </button>
      </TextField>
      <TestResult test={test} />
    </form>
  );
}

export function TestResult({ test }: { test: ReturnType<typeof useConnectionTest> }) {
  if (test.error) return <ErrorNotice error={test.error} />;
  return test.data ? <Access access={test.data} /> : null;
}

function Access({ access: { login, missing, missingOptional } }: { access: GithubAccess }) {
  const works = missing.length === 0;
  return (
    <div className={`notice tone-${works ? "success" : "danger"}`} role="status">
      <Icon name={works ? "success" : "warning"} />
      <p>
        <strong>{works ? "The connection works." : `It lacks ${missing.join(", ")}.`}</strong>{" "}
        <span className="notice-text">
          Comments come from {visible(login)}.{!works && " Grant what it lacks on GitHub."}
          {missingOptional.length > 0 &&
            ` Optional, and missing too: ${missingOptional.join(", ")}.`}
        </span>
      </p>
    </div>
  );
}
