import { useEffect, useRef, type ReactNode } from "react";
import { Ago } from "../../components/Ago";
import { Badge } from "../../components/Badge";
import { ErrorNotice } from "../../components/States";
import type { Draft } from "../../generated/api";
import { number, visible } from "../../lib/format";
import { href, inboxRoute } from "../../shell/routes";
import { Pager } from "../runs/Pager";
import { BASES, KINDS, stateOf, type Tray } from "./drafts";
import { useEdits } from "./edits";

interface Selection {
  selected: Draft[];
  /** Whether a draft can be selected. */
  isFree: (draft: Draft) => boolean;
  toggle: (id: string) => void;
  set: (ids: string[]) => void;
}

interface Props {
  tray: Tray;
  drafts: Draft[];
  error: Error | null;
  openId?: string;
  selection: Selection;
  pages: { page: number; lastPage: number; turn: (to: number) => void };
  children: ReactNode;
}

export function DraftList({ tray, drafts, error, openId, selection, pages, children }: Props) {
  const free = drafts.filter(selection.isFree);
  const size = selection.selected.length;
  return (
    <div id="tray" className="tray" role="tabpanel" aria-labelledby={`tray-${tray}`}>
      {error && <ErrorNotice error={error} />}
      {free.length > 1 && (
        <label className="select-all row muted small">
          <input
            type="checkbox"
            checked={size === free.length}
            onChange={({ target }) => selection.set(target.checked ? free.map(({ id }) => id) : [])}
          />
          {size > 0 ? `${number(size)} selected` : `Select these ${number(free.length)}`}
        </label>
      )}
      <ul>
        {drafts.map((draft) => (
          <Row key={draft.id} draft={draft} isCurrent={draft.id === openId} selection={selection} />
        ))}
      </ul>
      {children}
      <Pager page={pages.page} isLast={pages.page >= pages.lastPage} onTurn={pages.turn}>
        Page {number(pages.page)} of {number(pages.lastPage)}
      </Pager>
    </div>
  );
}

function Row(props: { draft: Draft; isCurrent: boolean; selection: Selection }) {
  const { draft, isCurrent, selection } = props;
  const isEdited = useEdits().has(draft.id);
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (!isCurrent) return;
    link.current?.scrollIntoView({ block: "nearest" });
    // The focus follows J and K, so that a screen reader names the draft. It leaves no control.
    if (document.activeElement?.matches("body, main, .draft-row a")) {
      link.current?.focus({ preventScroll: true });
    }
  }, [isCurrent]);

  const basis = draft.defect && BASES[draft.defect.basis];
  const state = stateOf(draft);
  const place = [draft.dotName ?? draft.repoName, draft.branch].filter(Boolean).join(" · ");
  return (
    <li className="draft-row">
      {selection.isFree(draft) && (
        <label>
          <input
            type="checkbox"
            aria-label={`Select: ${visible(draft.title)}`}
            checked={selection.selected.includes(draft)}
            onChange={() => selection.toggle(draft.id)}
          />
        </label>
      )}
      <a ref={link} href={href(inboxRoute(draft.id))} aria-current={isCurrent || undefined}>
        <strong>{visible(draft.title)}</strong>
        <span className="muted small truncate">
          {KINDS[draft.kind].name} · {visible(place)}
        </span>
        <span className="row wrap">
          {draft.state !== "waiting" && <Badge tone={state.tone}>{state.label}</Badge>}
          {basis && <Badge tone={basis.tone}>{basis.label}</Badge>}
          {draft.issue && <Badge>{visible(draft.issue.key)}</Badge>}
          {isEdited && <Badge tone="warning">Edit not saved</Badge>}
          <span className="muted small">
            <Ago timestamp={draft.createdAt} />
          </span>
        </span>
      </a>
    </li>
  );
}
