import { useEffect, useState, useSyncExternalStore } from "react";
import { ErrorState, LoadingState } from "../../components/States";
import type { Decide, Draft } from "../../generated/api";
import { useOverview } from "../../lib/queries";
import { redirect } from "../../shell/navigation";
import { inboxRoute, parseRoute } from "../../shell/routes";
import { ActionBar, type Actions } from "./ActionBar";
import { DraftList } from "./DraftList";
import { DraftPane } from "./DraftPane";
import { delayOf, isOpen, mayDecide, nextAfter, trayOf } from "./drafts";
import { fieldsOf, keepEdit, useEdits } from "./edits";
import "./inbox.css";
import { InboxHead, SEARCH_ID } from "./InboxHead";
import { NoDrafts } from "./NoDrafts";
import { Outcome } from "./Outcome";
import { DRAFTS_PER_PAGE, useDraft, useDrafts, type View } from "./queries";
import { RejectDialog, askToReject } from "./RejectDialog";
import { useDecisions } from "./useDecisions";
import { useKeys } from "./useKeys";

/** As in inbox.css: on a narrower screen, the list and the draft take turns. */
const sideBySide = matchMedia("(min-width: 860px)");

function onResize(notify: () => void): () => void {
  sideBySide.addEventListener("change", notify);
  return () => sideBySide.removeEventListener("change", notify);
}

function open(draftId?: string): void {
  // The reader may have left while an answer was on its way.
  if (parseRoute(location.hash).screen === "inbox") redirect(inboxRoute(draftId));
}

/** The address changes before the screen does. */
function isStillOpen(draftId: string | undefined): boolean {
  const route = parseRoute(location.hash);
  return route.screen === "inbox" && route.draftId === draftId;
}

export function InboxScreen({ draftId }: { draftId?: string }) {
  const [view, setView] = useState<View>({ tray: "waiting", page: 1, search: "" });
  const [ticked, setTicked] = useState<string[]>([]);
  const isWide = useSyncExternalStore(onResize, () => sideBySide.matches);
  const overview = useOverview().data;
  const isOwner = overview?.isOwner ?? false;
  const edits = useEdits();

  const list = useDrafts(view);
  const drafts = list.data?.drafts ?? [];
  const ids = drafts.map(({ id }) => id);
  const lastPage = Math.max(1, Math.ceil((list.data?.total ?? 0) / DRAFTS_PER_PAGE));
  if (list.data && !list.isPlaceholderData && view.page > lastPage) {
    setView({ ...view, page: lastPage });
  }
  const show = (change: Partial<View>) => {
    setView({ ...view, page: 1, ...change });
    setTicked([]);
    open();
  };

  const page = useDraft(draftId);
  const draft = page.isPlaceholderData ? undefined : page.data?.draft;
  // A link may lead to a draft in another tray.
  const [followed, setFollowed] = useState<string>();
  if (draft && draft.id !== followed) {
    setFollowed(draft.id);
    const tray = trayOf(draft);
    if (tray !== view.tray) setView({ tray, page: 1, search: "" });
  }

  const decisions = useDecisions((decision, decided) => {
    setTicked((all) => all.filter((id) => !decided.includes(id)));
    // A slow answer must not take away a draft that the reader has opened since.
    if (!isStillOpen(draftId)) return;
    // "Try now" decides nothing new, and the reader waits to see how it ends.
    if (decision === "approve" && draft && delayOf(draft)) return;
    if (decision === "undo") {
      setFollowed(undefined);
      open(decided[0]);
    } else if (draft && decided.includes(draft.id)) {
      open(nextAfter(ids, draft.id, decided));
    }
  });
  const { isDeciding, busy, last, errors, dismissErrors } = decisions;
  const decide = (decision: Decide, draftIds: string[]) =>
    void decisions.decide(decision, draftIds);
  const reject = (some: Draft[]) => {
    dismissErrors();
    askToReject(some);
  };

  // The address names the open draft, so one that arrives cannot take its place under a key.
  const isListCurrent = !isDeciding && !list.isPending && !list.isPlaceholderData;
  const first = isWide && draftId === undefined && isListCurrent ? ids[0] : undefined;
  useEffect(() => {
    if (first !== undefined && isStillOpen(undefined)) open(first);
  }, [first]);

  // A question has choices of its own, in place of Approve and Reject.
  const isFree = (each: Draft) =>
    !each.pause && isOpen(each) && mayDecide(each, isOwner) && !edits.has(each.id);
  const selected = drafts.filter((each) => ticked.includes(each.id) && isFree(each));
  const targets = selected.length > 0 ? selected : draft && isFree(draft) ? [draft] : [];
  const idsOf = (some: { id: string }[]) => some.map(({ id }) => id);
  const toggle = (id: string) =>
    setTicked(ticked.includes(id) ? ticked.filter((each) => each !== id) : [...ticked, id]);

  const actions: Actions = {};
  if (targets.length > 0) {
    actions.approve = () => decide("approve", idsOf(targets));
    actions.reject = () => reject(targets);
  }
  if (selected.length > 0) actions.clear = () => setTicked([]);
  else if (draft && isFree(draft) && isOwner && draft.kind !== "run_untrusted") {
    actions.edit = () => keepEdit(draft.id, { before: fieldsOf(draft), now: fieldsOf(draft) });
  } else if (draft && delayOf(draft)) {
    if (!delayOf(draft)?.isBinding) actions.approve = () => decide("approve", [draft.id]);
    actions.reject = () => reject([draft]);
  } else if (draft && mayDecide(draft, isOwner) && ["approved", "rejected"].includes(draft.state)) {
    actions.undo = () => decide("undo", [draft.id]);
  }
  const undoLast = last?.canUndo ? () => decide("undo", idsOf(last.drafts)) : undefined;
  // Z is for the open draft once that is decided, and until then for the last decision.
  const isZForLast = !draft || isOpen(draft) || idsOf(last?.drafts ?? []).includes(draft.id);
  const undo = isZForLast ? (undoLast ?? actions.undo) : actions.undo;

  const move = (step: 1 | -1) => {
    const to = ids[ids.indexOf(draft?.id ?? draftId ?? "") + step];
    if (to !== undefined) open(to);
    else if (view.page + step >= 1 && view.page + step <= lastPage && !list.isPlaceholderData) {
      if (selected.length === 0) show({ page: view.page + step });
    }
  };
  const isEditing = draft !== undefined && edits.has(draft.id);
  const isLoading = draftId !== undefined && (page.isPending || page.isPlaceholderData);
  const isReady = () => isListCurrent && !isLoading && first === undefined && isStillOpen(draftId);
  useKeys(
    isEditing
      ? { z: undo }
      : {
          j: () => move(1),
          k: () => move(-1),
          x: draft && isFree(draft) ? () => toggle(draft.id) : undefined,
          a: actions.approve,
          e: actions.edit,
          r: actions.reject,
          z: undo,
          escape: actions.clear,
          "/": () => document.getElementById(SEARCH_ID)?.focus(),
        },
    isReady,
  );

  if (!list.data && list.error && !list.isFetching && view.search === "") {
    const retry = () => void list.refetch();
    return <ErrorState title="The Inbox could not be read" error={list.error} onRetry={retry} />;
  }
  const isEmpty = list.data?.total === 0;
  const nothing = <NoDrafts view={view} overview={overview} onShow={show} />;
  return (
    <div className={`inbox ${draftId === undefined ? "" : "has-draft"}`}>
      <section className="inbox-list" aria-label="Drafts">
        <InboxHead view={view} overview={overview} onShow={show} />
        <DraftList
          tray={view.tray}
          drafts={drafts}
          error={list.error}
          openId={draft?.id ?? draftId}
          selection={{ selected, isFree, toggle, set: setTicked }}
          pages={{ page: view.page, lastPage, turn: (to) => show({ page: to }) }}
        >
          {list.isPending && <LoadingState>Loading the drafts…</LoadingState>}
          {isEmpty && (!isWide || draftId !== undefined) && nothing}
        </DraftList>
      </section>
      <div className="inbox-draft">
        {draftId !== undefined && <DraftPane query={page} isOwner={isOwner} />}
        {draftId === undefined && isEmpty && isWide && nothing}
      </div>
      <div className="inbox-foot">
        <Outcome
          last={last}
          onUndo={undoLast}
          undoKey={isZForLast ? "Z" : undefined}
          errors={errors}
          onDismiss={dismissErrors}
        />
        {!isEditing && (draftId !== undefined || selected.length > 0) && (
          <ActionBar targets={targets} actions={actions} busy={busy} />
        )}
      </div>
      <RejectDialog
        onReject={(draftIds, reason) => decisions.decide("reject", draftIds, reason)}
        error={errors[0]}
      />
    </div>
  );
}
