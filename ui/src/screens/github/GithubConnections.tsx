import { useState } from "react";
import { Badge } from "../../components/Badge";
import { ErrorNotice } from "../../components/States";
import type { GithubStatus, KeyStatus, Overview } from "../../generated/api";
import { Confirm } from "../../shell/Confirm";
import { ConnectForm } from "./ConnectForm";
import "./github.css";
import { useGithub, useGithubChange, withoutScheme } from "./queries";
import { TestConnection } from "./TestConnection";

export function GithubConnections({ overview }: { overview: Overview }) {
  const { data: connections, error } = useGithub();
  const [adding, setAdding] = useState(false);
  const repos = overview.dots.flatMap((dot) => dot.repos.flatMap((repo) => repo.github ?? []));
  if (error) return <ErrorNotice error={error} />;
  if (!connections) return null;
  return (
    <ul className="rows padded" aria-label="GitHub">
      {connections.map((connection) => (
        <Connection key={connection.server} connection={connection} repos={repos} />
      ))}
      <li className="stack">
        <div className="row wrap">
          <div className="grow">
            <strong>{connections.length > 0 ? "Another GitHub server" : "GitHub"}</strong>
            <p className="muted small">
              Dots check its pull requests, and post one comment and a check on each.
            </p>
          </div>
          {!adding && (
            <button className="button" onClick={() => setAdding(true)}>
              Connect GitHub…
            </button>
          )}
        </div>
        {adding && <ConnectForm onDone={() => setAdding(false)} />}
      </li>
    </ul>
  );
}

function place({ source, variable, problem }: KeyStatus): string {
  if (source === "environment") return `comes from ${variable}.`;
  if (source === "keyring") return "is in the system keyring.";
  return source === "none" ? "is missing." : `could not be read. ${problem ?? ""}`;
}

function webhooks({ webhookSecret, hasHeardWebhook }: GithubStatus): string {
  if (webhookSecret.source === "none") return "Dots poll, with no webhook.";
  return hasHeardWebhook ? "Webhooks have arrived." : "No webhook has arrived yet.";
}

function Connection({ connection, repos }: { connection: GithubStatus; repos: string[] }) {
  const { server, appId, key } = connection;
  const [doing, setDoing] = useState<"change" | "disconnect" | null>(null);
  const stop = () => setDoing(null);
  const disconnect = useGithubChange("disconnectGithub");
  const own = repos.find((repo) => repo.startsWith(`${server}/`));
  return (
    <li className="stack">
      <div className="row wrap">
        <div className="grow">
          <div className="row wrap">
            <strong>GitHub · {withoutScheme(server)}</strong>
            <Badge>{appId === null ? "Token" : `App ${appId}`}</Badge>
          </div>
          <p className="muted small">
            Its {appId === null ? "token" : "private key"} {place(key)} {webhooks(connection)}
          </p>
        </div>
        {doing !== "change" && (
          <button className="button" onClick={() => setDoing("change")}>
            Change…
          </button>
        )}
        <button className="button" onClick={() => setDoing("disconnect")}>
          Disconnect…
        </button>
      </div>
      {doing === "change" ? (
        <ConnectForm before={connection} onDone={stop} />
      ) : (
        <TestConnection server={server} first={own?.slice(server.length + 1) ?? ""} />
      )}
      {doing === "disconnect" && (
        <Confirm
          title={`Disconnect ${withoutScheme(server)}?`}
          action="Disconnect"
          progress={disconnect}
          onConfirm={() => disconnect.mutate({ server }, { onSuccess: stop })}
          onClose={stop}
        >
          <ul>
            <li>Its secrets leave the keyring. They stay valid on GitHub until you revoke them.</li>
            {key.source === "environment" && <li>{key.variable} still applies while it is set.</li>}
            {own && <li>Its dots can post nothing, and read only public repos.</li>}
          </ul>
        </Confirm>
      )}
    </li>
  );
}
