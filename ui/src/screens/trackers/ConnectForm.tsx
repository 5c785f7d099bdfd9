import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ErrorNotice, Spinner } from "../../components/States";
import type { TrackerService, TrackerTest } from "../../generated/api";
import { call } from "../../platform";
import { TextField } from "../dots/dialog/fields";
import { SERVICE_NAMES, refreshTrackers } from "./queries";

interface Props {
  service: TrackerService;
  onConnected?: (test: TrackerTest) => void;
  onCancel?: () => void;
}

/** It is no <form>, as it also stands inside the dot dialog's. */
export function ConnectForm({ service, onConnected, onCancel }: Props) {
  const [fields, setFields] = useState({ url: "", email: "", token: "" });
  const connecting = useMutation({
    mutationFn: () => call("connectTracker", { service, ...fields }),
    // So that no cache holds on to the token.
    gcTime: 0,
    onSuccess: async (test) => {
      await refreshTrackers();
      onConnected?.(test);
    },
  });
  const connect = () => {
    if (!connecting.isPending) connecting.mutate();
  };
  const bound = (name: keyof typeof fields) => ({
    value: fields[name],
    onChange: (value: string) => setFields({ ...fields, [name]: value }),
  });
  const isJira = service === "jira";
  return (
    <div
      className="stack connect-form"
      role="group"
      aria-label={`Connect ${SERVICE_NAMES[service]}`}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
        event.preventDefault();
        connect();
      }}
    >
      {isJira && (
        <>
          <TextField
            label="Site"
            input={{ placeholder: "https://acme.atlassian.net" }}
            {...bound("url")}
          />
          <TextField
            label="Email"
            help="The account's, for Jira Cloud. Leave it empty for Data Center."
            {...bound("email")}
          />
        </>
      )}
      <TextField
        label={isJira ? "Token" : "API key"}
        help={`It is kept in the system keyring. Leave it empty to use ${isJira ? "JIRA_API_TOKEN" : "LINEAR_API_KEY"}.`}
        input={{ type: "password" }}
        {...bound("token")}
      />
      {!isJira && (
        <TextField
          label="API address"
          optional
          help="Only for a proxy in front of Linear."
          {...bound("url")}
        />
      )}
      {connecting.error && <ErrorNotice error={connecting.error} />}
      <div className="row">
        <button
          type="button"
          className="button primary"
          aria-disabled={connecting.isPending}
          onClick={connect}
        >
          {connecting.isPending && <Spinner />}
          Test and connect
        </button>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
      </div>
    </div>
  );
}
