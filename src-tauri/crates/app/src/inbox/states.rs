//! How a draft comes to be, and each later change of its state. All of them are logged.

use localdost_domain::{
    ActionKind, Actor, Decision, Dot, Draft, DraftState, Result, Rule, Rules, Run, Sending, Tracker,
};
use localdost_store::Ledger;

use crate::{github, now, short_id};

pub(crate) const UNSENT: [DraftState; 5] = [
    DraftState::Waiting,
    DraftState::Approved,
    DraftState::Failed,
    DraftState::Rejected,
    DraftState::Expired,
];

/// The folder that a dot writes to. A dot in demo mode has none, whatever its tracker.
pub(super) fn folder(dot: Option<&Dot>) -> Option<&str> {
    match dot.map(|dot| &dot.settings).filter(|it| !it.demo_mode).map(|it| &it.tracker) {
        Some(Tracker::Folder { path }) => Some(path),
        Some(Tracker::None) | None => None,
    }
}

pub(crate) fn destination(kind: ActionKind, dot: Option<&Dot>) -> String {
    let what = match kind {
        ActionKind::RunUntrusted => {
            return "Approving runs this commit's code on this machine, with no sandbox."
                .to_owned();
        }
        ActionKind::PostReport => "this report",
        ActionKind::TicketComment => "this evidence, with its defect,",
        ActionKind::FileDefect | ActionKind::IssueCreate => "this defect",
    };
    match folder(dot) {
        Some(path) => format!("Approving saves {what} as a file in {path}."),
        None if dot.is_some_and(|it| it.settings.demo_mode) => {
            format!("Approving keeps {what} in the app. Demo mode sends nothing.")
        }
        None => format!("Approving keeps {what} in the app."),
    }
}

/// Waiting, and with no content yet.
pub(crate) fn new_draft(
    kind: ActionKind,
    title: String,
    finding_id: &str,
    run: &Run,
    dot: Option<&Dot>,
) -> Draft {
    let subject = run.review.subject.clone();
    let draft = Draft {
        id: short_id(),
        kind,
        state: DraftState::Waiting,
        title,
        dot_id: dot.map(|dot| dot.id.clone()),
        dot_name: dot.map(|dot| dot.settings.name.clone()),
        pr: run.pr(),
        pull: subject.pull,
        merged_into: None,
        repo_name: subject.repo_name,
        repo_path: subject.repo_path,
        branch: subject.head_name,
        run_id: run.run_id.clone(),
        head: run.review.head.clone(),
        destination: destination(kind, dot),
        rule: dot.map_or(Rules::default(), |dot| dot.settings.rules).of(kind),
        defect: None,
        body: None,
        note: None,
        send_at: None,
        edited: false,
        sent_to: None,
        issue: None,
        sending: Sending::default(),
        parent_id: None,
        finding_ids: vec![finding_id.to_owned()],
        created_at: now(),
        updated_at: now(),
    };
    Draft {
        destination: github::destination(&draft, dot).unwrap_or(draft.destination.clone()),
        ..draft
    }
}

/// Stores a draft as its rule says. One with a note is held, whatever the rule. Returns whether
/// it waits.
pub(crate) fn add(ledger: &Ledger<'_>, mut draft: Draft, by: Actor) -> Result<bool> {
    if draft.rule == Rule::Never {
        return Ok(false);
    }
    let held = draft.note.clone();
    record(ledger, &mut draft, by, if held.is_some() { "Held" } else { "Drafted" }, held.clone())?;
    if draft.rule == Rule::Allow && held.is_none() {
        (draft.state, draft.send_at) = (DraftState::Approved, Some(0));
        let why = format!("The rule for {} is Allow.", draft.kind.label());
        record(ledger, &mut draft, Actor::Localdost, "Approved", Some(why))?;
    }
    Ok(draft.state == DraftState::Waiting)
}

pub(crate) fn expire(ledger: &Ledger<'_>, draft: &mut Draft, by: Actor, why: &str) -> Result<()> {
    (draft.state, draft.note, draft.send_at) = (DraftState::Expired, Some(why.to_owned()), None);
    record(ledger, draft, by, "Expired", Some(why.to_owned()))
}

pub(crate) fn reopen(ledger: &Ledger<'_>, draft: &mut Draft, by: Actor, why: &str) -> Result<()> {
    // A report that the safety review held must still say why.
    let history = ledger.decisions_on(&draft.id)?;
    let held = history.into_iter().find(|it| it.what == "Held").and_then(|it| it.detail);
    (draft.state, draft.note) = (DraftState::Waiting, held);
    record(ledger, draft, by, "Reopened", Some(why.to_owned()))
}

pub(super) fn record(
    ledger: &Ledger<'_>,
    draft: &mut Draft,
    by: Actor,
    what: &str,
    detail: Option<String>,
) -> Result<()> {
    draft.updated_at = now();
    ledger.put_draft(draft)?;
    ledger.log(&Decision {
        at: now(),
        by,
        what: what.to_owned(),
        title: draft.title.clone(),
        detail,
        draft_id: Some(draft.id.clone()),
        run_id: draft.run_id.clone(),
    })
}
