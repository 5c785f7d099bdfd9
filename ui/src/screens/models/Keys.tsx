import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Badge } from "../../components/Badge";
import { ErrorNotice, Spinner } from "../../components/States";
import type { KeyStatus } from "../../generated/api";
import { queryClient } from "../../lib/queries";
import { call } from "../../platform";
import "./models.css";

const KEYS = ["keys"];

export function Keys({ names }: { names: string[] }) {
  const { data, error } = useQuery({
    queryKey: KEYS,
    queryFn: () => call("listKeys", {}),
    refetchOnMount: "always",
  });
  if (error) return <ErrorNotice error={error} />;
  if (!data) {
    return (
      <p className="card row muted" role="status">
        <Spinner /> Asking the keyring…
      </p>
    );
  }
  return (
    <ul className="rows padded">
      {data
        .filter(({ name }) => names.includes(name))
        .map((status) => (
          <KeyRow key={status.name} status={status} />
        ))}
    </ul>
  );
}

function KeyRow({ status }: { status: KeyStatus }) {
  const { name, label, variable, source, problem } = status;
  const [value, setValue] = useState("");
  const change = useMutation({
    mutationFn: (action: "save" | "remove") =>
      action === "save" ? call("saveKey", { name, value }) : call("removeKey", { name }),
    onSuccess: (changed) => {
      setValue("");
      queryClient.setQueryData<KeyStatus[]>(KEYS, (keys) =>
        keys?.map((key) => (key.name === name ? changed : key)),
      );
    },
  });
  return (
    <li>
      <form
        className="stack"
        aria-label={label}
        onSubmit={(event) => {
          event.preventDefault();
          if (!change.isPending) change.mutate("save");
        }}
      >
        <div className="row">
          <h3 className="grow">{label}</h3>
          <span role="status">
            {source === "keyring" && <Badge tone="success">In the keyring</Badge>}
            {source === "environment" && <Badge tone="success">From {variable}</Badge>}
            {source === "none" && <Badge>No key</Badge>}
            {source === "unknown" && <Badge tone="warning">Keyring not readable</Badge>}
          </span>
        </div>
        {source === "environment" ? (
          <p className="muted small">The variable wins over a saved key. Unset it to save one.</p>
        ) : (
          <div className="row key-entry">
            <input
              className="input"
              type="password"
              autoComplete="off"
              aria-label={`Key for ${label}`}
              placeholder={source === "keyring" ? "Paste a key to replace it" : "Paste a key"}
              value={value}
              onChange={(event) => setValue(event.target.value)}
            />
            <button className="button" aria-disabled={change.isPending}>
              {change.isPending && <Spinner />} Save
            </button>
            {source === "keyring" && (
              <button type="button" className="button" onClick={() => change.mutate("remove")}>
                Remove
              </button>
            )}
          </div>
        )}
        {change.error ? (
          <ErrorNotice error={change.error} />
        ) : (
          problem && <p className="muted small">{problem}</p>
        )}
      </form>
    </li>
  );
}
