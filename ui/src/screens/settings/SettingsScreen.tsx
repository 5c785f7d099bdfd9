import type { ReactNode } from "react";
import { CopyButton } from "../../components/CopyButton";
import { Segmented } from "../../components/Segmented";
import type { Overview } from "../../generated/api";
import { capitalize, visible } from "../../lib/format";
import { ALT_KEY, SEARCH_KEYS } from "../../shell/shortcuts";
import { THEMES, chooseTheme, useChosenTheme } from "../../shell/theme";
import { GithubConnections } from "../github/GithubConnections";
import { Models } from "../models/Models";
import { TrackerConnections } from "../trackers/TrackerConnections";
import { DecisionLog } from "./DecisionLog";
import { Pruning } from "./Pruning";
import "./settings.css";

const SHORTCUTS = {
  Anywhere: {
    Search: SEARCH_KEYS,
    Back: `${ALT_KEY} ←`,
    Forward: `${ALT_KEY} →`,
    "Close a dialog": "Esc",
  },
  "In the Inbox": {
    "Next, previous": "J K",
    Select: "X",
    Approve: "A",
    Edit: "E",
    Reject: "R",
    Undo: "Z",
    "Search the drafts": "/",
  },
  "On a thing to try": { Pass: "P", Fail: "F", Blocked: "B" },
};

export function SettingsScreen({ overview }: { overview: Overview }) {
  const theme = useChosenTheme();
  return (
    <div className="settings">
      <header>
        <h1>Settings</h1>
        <p className="muted">Each dot has more of its own, on its page.</p>
      </header>
      <ul className="rows padded">
        <li className="row wrap">
          <h2 className="grow">Theme</h2>
          <Segmented
            label="Theme"
            options={THEMES.map((value) => ({ value, label: capitalize(value) }))}
            value={theme}
            onChange={chooseTheme}
          />
        </li>
        {overview.isOwner ? (
          <li className="row">
            <div className="grow">
              <h2>Data directory</h2>
              <code>{visible(overview.dataDir)}</code>
              <p className="muted small">
                It holds every dot, run and draft. To use another, set{" "}
                <code>LOCALDOST_DATA_DIR</code> before localdost starts.
              </p>
            </div>
            <CopyButton label="Copy path" text={overview.dataDir} />
          </li>
        ) : (
          <li>
            <h2>Signed in with the phone token</h2>
            <p className="muted small">
              You can read everything, and decide drafts that run no code.
            </p>
          </li>
        )}
      </ul>
      {overview.isOwner && (
        <Part title="Connections">
          <GithubConnections overview={overview} />
        </Part>
      )}
      {overview.isOwner && (
        <Part title="Trackers">
          <TrackerConnections />
        </Part>
      )}
      {overview.isOwner && (
        <Part title="Models">
          <Models />
        </Part>
      )}
      {overview.isOwner && (
        <Part title="Storage">
          <Pruning />
        </Part>
      )}
      <Part title="Shortcuts">
        <div className="card shortcuts">
          {Object.entries(SHORTCUTS).map(([place, keys]) => (
            <Shortcuts key={place} place={place} keys={keys} />
          ))}
        </div>
      </Part>
      <Part title="Decisions">
        <DecisionLog />
      </Part>
    </div>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="stack" aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

function Shortcuts({ place, keys }: { place: string; keys: Record<string, string> }) {
  return (
    <div className="stack">
      <h3 className="muted small">{place}</h3>
      <dl className="stack">
        {Object.entries(keys).map(([what, pressed]) => (
          <div key={what} className="row">
            <dt className="grow">{what}</dt>
            <dd>
              {pressed.split(" ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
