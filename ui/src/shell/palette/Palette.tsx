import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState, type KeyboardEvent } from "react";
import { Icon } from "../../components/Icon";
import { ErrorNotice } from "../../components/States";
import type { Overview } from "../../generated/api";
import { count } from "../../lib/format";
import { call } from "../../platform";
import { Modal } from "../Modal";
import { hideOverlay } from "../overlay";
import { isSearchKey } from "../shortcuts";
import { SCREENS, actions, dotEntry, draftEntry, matches, runEntry, type Entry } from "./entries";
import "./palette.css";

const FOUND_PER_KIND = 5;

const close = () => hideOverlay("palette");

function useGroups(overview: Overview, search: string) {
  const stored = useQuery({
    queryKey: ["palette", search],
    queryFn: async () => {
      const query = { offset: 0, limit: FOUND_PER_KIND, search };
      const [{ runs }, { drafts }] = await Promise.all([
        call("listRuns", query),
        call("listDrafts", query),
      ]);
      return { runs: runs.map(runEntry), drafts: drafts.map(draftEntry) };
    },
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const matching = (entries: Entry[]) => entries.filter((entry) => matches(entry, search));
  // Until the answer comes, the last one stands in, without what no longer matches.
  const found = (entries: Entry[] = []) => (stored.isPlaceholderData ? matching(entries) : entries);
  const groups = [
    { name: "Go to", entries: matching(SCREENS) },
    { name: "Dots", entries: matching(overview.dots.map(dotEntry)) },
    { name: "Actions", entries: matching(actions(overview, search !== "")) },
    { name: "Drafts", entries: found(stored.data?.drafts) },
    { name: "Runs", entries: found(stored.data?.runs) },
  ].filter(({ entries }) => entries.length > 0);
  return { groups, searching: stored.isFetching, error: stored.error };
}

export function Palette({ overview }: { overview: Overview }) {
  const [typed, setTyped] = useState("");
  const [chosenKey, setChosenKey] = useState<string | null>(null);
  const { groups, searching, error } = useGroups(overview, typed.trim());
  const entries = groups.flatMap((group) => group.entries);
  const active = entries.find((entry) => entry.key === chosenKey) ?? entries[0];
  const idOf = (entry: Entry) => `palette-${entries.indexOf(entry)}`;
  const activeId = active && idOf(active);
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  const acting = useMutation({ mutationFn: async (entry: Entry) => entry.act(), onSuccess: close });
  const act = acting.mutate;

  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (isSearchKey(event)) close();
    else if (event.key === "Enter" && active && !event.nativeEvent.isComposing) act(active);
    else if (step && active) {
      setChosenKey(entries.at((entries.indexOf(active) + step) % entries.length)?.key ?? null);
    } else return;
    event.preventDefault();
  };

  const failure = acting.error ?? error;
  return (
    <Modal label="Search" className="palette" closeOnBackdrop onClose={close}>
      <div className="palette-search">
        <Icon name="search" className="muted" />
        <input
          data-autofocus
          role="combobox"
          aria-label="Search"
          aria-autocomplete="list"
          aria-expanded={entries.length > 0}
          aria-controls="palette-list"
          aria-activedescendant={activeId}
          placeholder="Search runs, drafts, dots and actions"
          autoComplete="off"
          spellCheck={false}
          value={typed}
          onChange={(event) => {
            setTyped(event.target.value);
            setChosenKey(null);
          }}
          onKeyDown={onKeyDown}
        />
        <button className="icon-button" onClick={close}>
          <Icon name="close" label="Close" />
        </button>
      </div>
      {failure && <ErrorNotice error={failure} />}
      <div id="palette-list" role="listbox" aria-label="Results" hidden={entries.length === 0}>
        {groups.map((group) => (
          <div key={group.name} role="group" aria-label={group.name}>
            <p className="palette-group" aria-hidden>
              {group.name}
            </p>
            {group.entries.map((entry) => (
              <div
                key={entry.key}
                id={idOf(entry)}
                role="option"
                aria-selected={entry === active}
                onMouseMove={() => setChosenKey(entry.key)}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => act(entry)}
              >
                <span className="truncate">{entry.label}</span>
                <span className="muted small truncate">{entry.detail}</span>
              </div>
            ))}
          </div>
        ))}
      </div>
      <p role="status" className={active ? "visually-hidden" : "palette-empty muted"}>
        {active && count(entries.length, "result")}
        {!active && (searching ? "Searching…" : "Nothing matches. Try fewer words.")}
      </p>
    </Modal>
  );
}
