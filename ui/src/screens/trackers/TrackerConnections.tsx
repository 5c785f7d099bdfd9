import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { ErrorNotice, LoadingState, Spinner } from "../../components/States";
import type { ConnectedTracker, TrackerService } from "../../generated/api";
import { visible } from "../../lib/format";
import { call } from "../../platform";
import { ConnectForm } from "./ConnectForm";
import { SERVICE_NAMES, refreshTrackers, useTrackerConnections } from "./queries";
import { TestResult } from "./TestResult";

const SERVICES: TrackerService[] = ["jira", "linear"];

export function TrackerConnections() {
  const { data, error } = useTrackerConnections();
  const [adding, setAdding] = useState<TrackerService>();
  const close = () => setAdding(undefined);
  if (!data)
    return error ? (
      <ErrorNotice error={error} />
    ) : (
      <LoadingState>Reading the connections…</LoadingState>
    );
  return (
    <ul className="rows padded">
      {data.map((connection) => (
        <Connection key={connection.url} connection={connection} />
      ))}
      <li className="stack">
        {adding ? (
          <>
            <h3>Connect {SERVICE_NAMES[adding]}</h3>
            <ConnectForm service={adding} onConnected={close} onCancel={close} />
          </>
        ) : (
          <div className="row wrap">
            <p className="grow muted small">
              A dot can file its defects there, and read the tickets that a change names.
            </p>
            {SERVICES.map((service) => (
              <button key={service} className="button" onClick={() => setAdding(service)}>
                Connect {SERVICE_NAMES[service]}
              </button>
            ))}
          </div>
        )}
      </li>
    </ul>
  );
}

function Connection({ connection }: { connection: ConnectedTracker }) {
  const { service, url, email, key, stored } = connection;
  const testing = useMutation({ mutationFn: () => call("testTrackerConnection", { url }) });
  const leaving = useMutation({
    mutationFn: () => call("disconnectTracker", { url }),
    onSuccess: refreshTrackers,
  });
  const name =
    service === "jira" ? `Jira ${email ? "Cloud" : "Data Center"}` : SERVICE_NAMES[service];
  const token = {
    environment: `The token comes from ${key.variable}.`,
    keyring: "The token is in the keyring.",
    none: "It has no token. Connect it again.",
    unknown: key.problem,
  }[key.source];
  return (
    <li className="stack" aria-label={name}>
      <div className="row wrap">
        <div className="grow">
          <h3>{name}</h3>
          <code>{visible(url)}</code>
          <p className="muted small">
            {email && `Signs in as ${visible(email)}. `}
            {token}
          </p>
        </div>
        <button
          className="button"
          aria-disabled={testing.isPending}
          onClick={() => testing.mutate()}
        >
          {testing.isPending && <Spinner />}
          Test connection
        </button>
        {(stored || key.source === "keyring") && (
          <button className="button" onClick={() => leaving.mutate()}>
            Disconnect
          </button>
        )}
      </div>
      <TestResult data={testing.data} error={leaving.error ?? testing.error} />
    </li>
  );
}
