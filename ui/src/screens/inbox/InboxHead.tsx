import type { KeyboardEvent } from "react";
import type { ActionKind, Overview } from "../../generated/api";
import { number, visible } from "../../lib/format";
import { tabForKey } from "../../lib/tabKeys";
import { Picker } from "../run/Picker";
import { KINDS, TRAYS, type Tray } from "./drafts";
import { ExportButton } from "./ExportButton";
import type { View } from "./queries";

export const SEARCH_ID = "inbox-search";

const LABELS: Record<Tray, string> = { waiting: "Waiting", "not-sent": "Not sent", done: "Done" };

interface Props {
  view: View;
  overview?: Overview;
  onShow: (change: Partial<View>) => void;
}

export function InboxHead({ view, overview, onShow }: Props) {
  const sizes = { waiting: overview?.waitingDrafts, "not-sent": overview?.failedDrafts, done: 0 };
  const onTabKey = (event: KeyboardEvent, index: number) => {
    const tray = tabForKey(event, TRAYS, index);
    if (!tray) return;
    onShow({ tray });
    document.getElementById(`tray-${tray}`)?.focus();
  };
  return (
    <header className="inbox-head stack">
      <div className="row">
        <h1 className="grow">Inbox</h1>
        <ExportButton dot={overview?.dots.find(({ id }) => id === view.dotId)} />
      </div>
      <div className="tabs" role="tablist" aria-label="Trays">
        {TRAYS.map((tray, index) => {
          const size = sizes[tray] ?? 0;
          return (
            <button
              key={tray}
              id={`tray-${tray}`}
              role="tab"
              aria-selected={tray === view.tray}
              aria-controls="tray"
              tabIndex={tray === view.tray ? 0 : -1}
              onClick={() => onShow({ tray })}
              onKeyDown={(event) => onTabKey(event, index)}
            >
              {LABELS[tray]}
              {size > 0 && <span className="tab-count">{number(size)}</span>}
            </button>
          );
        })}
      </div>
      <input
        id={SEARCH_ID}
        className="input"
        type="search"
        placeholder="Search the drafts"
        aria-label="Search the drafts"
        value={view.search}
        onChange={(event) => onShow({ search: event.target.value })}
        onKeyDown={(event) => {
          if (event.key === "Enter") document.querySelector<HTMLElement>(".draft-row a")?.focus();
        }}
      />
      <div className="row inbox-filters">
        <Picker
          label="Dot"
          value={view.dotId ?? ""}
          onChange={(dotId) => onShow({ dotId: dotId || undefined })}
        >
          <option value="">All dots</option>
          {overview?.dots.map(({ id, name }) => (
            <option key={id} value={id}>
              {visible(name)}
            </option>
          ))}
        </Picker>
        <Picker
          label="Kind"
          value={view.kind ?? ""}
          onChange={(kind) => onShow({ kind: kind ? (kind as ActionKind) : undefined })}
        >
          <option value="">All kinds</option>
          {Object.entries(KINDS).map(([kind, { name }]) => (
            <option key={kind} value={kind}>
              {name}
            </option>
          ))}
        </Picker>
      </div>
    </header>
  );
}
