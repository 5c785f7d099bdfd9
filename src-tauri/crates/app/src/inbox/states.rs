//! How a draft comes to be, and each later change of its state. All of them are logged.

use localdost_domain::{
    ActionKind, Actor, Decision, Dot, Draft, DraftState, Error, Lapse, LapseCause, Result, Rule,
    Rules, Run, Sending, Tracker,
};
use localdost_store::Ledger;

use super::{defects, outcome::millis_now};
use crate::{github, now, short_id, trackers};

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
        _ => None,
    }
}

/// A write that may have arrived can only be looked for where it went.
pub(crate) fn check_it_can_move(draft: &Draft, old: &Dot, new: &Dot) -> Result<()> {
    let places = |dot: &Dot| {
        let services = dot.ticket_services(draft.repo_path.as_deref());
        services.iter().map(Tracker::place).collect::<Vec<_>>()
    };
    let is_unsure = draft.state == DraftState::Approved && draft.sending.unsure_since.is_some();
    if is_unsure && draft.kind != ActionKind::PostReport && places(old) != places(new) {
        return Err(Error::bad_input(
            format!(
                "Draft {} may have reached the dot's tracker, which has not said so yet.",
                draft.id
            ),
            "Change the tracker once that draft is sent or rejected.",
        )
        .window_message(
            "An approved draft may have reached the dot's tracker, which has not said so yet.",
        ));
    }
    Ok(())
}

pub(crate) fn destination(draft: &Draft, dot: Option<&Dot>) -> String {
    if let Some(on_github) = github::destination(draft, dot) {
        return on_github;
    }
    let service = dot.and_then(|dot| dot.defect_service(draft.repo_path.as_deref())?.place());
    let is_live = dot.is_some_and(|dot| !dot.settings.demo_mode);
    let warning = if draft.is_security {
        " It is a security finding, so mind who can read it there."
    } else {
        ""
    };
    match (draft.kind, &draft.issue, service) {
        (ActionKind::TicketComment, Some(issue), _) if is_live => {
            return format!("Approving adds this comment to {}.{warning}", issue.key);
        }
        (kind, _, Some(place)) if kind.is_defect() => {
            return format!("Approving files this defect in {place}.{warning}");
        }
        _ => {}
    }
    let what = match draft.kind {
        ActionKind::RunUntrusted => {
            return "Approving runs this commit's code on this machine, with no sandbox."
                .to_owned();
        }
        ActionKind::AuditPause => return "The audit goes on once it has an answer.".to_owned(),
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

/// Waiting, with no content, and about no run yet.
pub(crate) fn blank_draft(kind: ActionKind, title: String, dot: Option<&Dot>) -> Draft {
    Draft {
        id: short_id(),
        kind,
        state: DraftState::Waiting,
        title,
        dot_id: dot.map(|dot| dot.id.clone()),
        dot_name: dot.map(|dot| dot.settings.name.clone()),
        pr: String::new(),
        pull: None,
        merged_into: None,
        repo_name: String::new(),
        repo_path: None,
        branch: None,
        run_id: String::new(),
        base: None,
        head: None,
        is_branch_deleted: false,
        destination: String::new(),
        rule: Rule::Ask,
        defect: None,
        body: None,
        note: None,
        held: None,
        lapse: None,
        send_at: None,
        edited: false,
        sent_to: None,
        issue: None,
        sending: Sending::default(),
        signature: None,
        is_security: false,
        is_from_audit: false,
        pause: None,
        parent_id: None,
        finding_ids: Vec::new(),
        anchor: None,
        created_at: now(),
        updated_at: now(),
    }
}

/// About one finding of a run, and with no content yet.
pub(crate) fn new_draft(
    kind: ActionKind,
    title: String,
    finding_id: &str,
    run: &Run,
    dot: Option<&Dot>,
) -> Draft {
    let subject = run.review.subject.clone();
    let bug = run.review.bugs.iter().find(|bug| bug.id == finding_id);
    let draft = Draft {
        pr: run.pr(),
        pull: subject.pull,
        repo_name: subject.repo_name,
        repo_path: subject.repo_path,
        branch: subject.head_name,
        run_id: run.run_id.clone(),
        base: run.review.base.clone(),
        head: run.review.head.clone(),
        rule: dot.map_or(Rules::default(), |dot| dot.settings.rules).of(kind),
        signature: bug.and_then(|bug| trackers::signature(bug, &run.review)),
        is_security: defects::is_security(finding_id, &run.review),
        finding_ids: vec![finding_id.to_owned()],
        ..blank_draft(kind, title, dot)
    };
    Draft { destination: destination(&draft, dot), ..draft }
}

/// Stores a draft as its rule says. One that is held waits, whatever the rule. Returns whether
/// it waits.
pub(crate) fn add(ledger: &Ledger<'_>, mut draft: Draft, by: Actor) -> Result<bool> {
    if draft.rule == Rule::Never {
        return Ok(false);
    }
    let held = draft.held.clone();
    draft.note.clone_from(&held);
    record(ledger, &mut draft, by, if held.is_some() { "Held" } else { "Drafted" }, held.clone())?;
    if draft.rule == Rule::Allow && held.is_none() {
        (draft.state, draft.send_at) = (DraftState::Approved, Some(0));
        draft.sending.by_rule = true;
        let why = format!("The rule for {} is Allow.", draft.kind.label());
        record(ledger, &mut draft, Actor::Localdost, "Approved", Some(why))?;
    }
    Ok(draft.state == DraftState::Waiting)
}

/// `None` for a review that no dot ran, and once its dot is deleted.
pub(crate) fn dot_of(ledger: &Ledger<'_>, run: &Run) -> Result<Option<Dot>> {
    run.review.subject.dot_id.as_deref().map_or(Ok(None), |id| ledger.dot(id))
}

/// For a draft that is about a run, a commit or a question that is no longer the current one.
pub(crate) fn expire(ledger: &Ledger<'_>, draft: &mut Draft, by: Actor, why: &str) -> Result<()> {
    end(ledger, draft, by, Lapse::new(LapseCause::Outdated, why))
}

/// Expires a draft, whatever its state.
pub(crate) fn end(ledger: &Ledger<'_>, draft: &mut Draft, by: Actor, lapse: Lapse) -> Result<()> {
    let why = lapse.why.clone();
    (draft.state, draft.send_at) = (DraftState::Expired, None);
    (draft.note, draft.lapse) = (Some(why.clone()), Some(lapse));
    record(ledger, draft, by, "Expired", Some(why))
}

/// There is no more call for a draft. One that can still be stopped expires. One that was decided
/// stays as it is and remembers why, so that taking the decision back does not offer it again.
pub(crate) fn lapse(ledger: &Ledger<'_>, draft: &mut Draft, by: Actor, lapse: Lapse) -> Result<()> {
    let can_be_undone = draft.state == DraftState::Approved && draft.send_at > Some(millis_now());
    if draft.state.is_open() || can_be_undone {
        return end(ledger, draft, by, lapse);
    }
    if draft.state == DraftState::Expired {
        draft.note = Some(lapse.why.clone());
    }
    let (was_fixed, why) = (draft.is_fixed(), lapse.why.clone());
    draft.lapse = Some(lapse);
    if draft.is_fixed() && !was_fixed {
        return record(ledger, draft, by, "Fixed", Some(why));
    }
    ledger.put_draft(draft)
}

/// Stores a draft for which there is call again. An expired one waits anew.
pub(crate) fn revive(ledger: &Ledger<'_>, draft: &mut Draft, by: Actor, why: &str) -> Result<()> {
    if draft.state != DraftState::Expired {
        draft.lapse = None;
        return ledger.put_draft(draft);
    }
    if crate::audits::is_replaced(ledger, draft)? {
        return Ok(());
    }
    (draft.state, draft.note, draft.lapse) = (DraftState::Waiting, draft.held.clone(), None);
    record(ledger, draft, by, "Reopened", Some(why.to_owned()))
}

pub(crate) fn record(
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
