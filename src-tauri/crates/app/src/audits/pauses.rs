//! An audit's questions. Each waits in the Inbox, and may be answered there or anywhere else.

use localdost_domain::{
    ActionKind, Actor, Audit, AuditState, Draft, DraftState, Error, Pause, Result,
};
use localdost_report::audit::pause_markdown;
use localdost_store::Ledger;

use super::drafts::new_draft;
use crate::{
    App,
    api::*,
    inbox::{add, clean, expire, record},
};

impl App {
    /// Stores the answer, and leaves the audit ready to resume. Returns its whole id.
    pub fn record_answer(&self, answer: AuditAnswer) -> Result<String> {
        self.store.change(|ledger| take(ledger, answer, self.actor))
    }

    /// Returns as soon as the audit goes on.
    pub fn answer_audit(&self, answer: AuditAnswer) -> Result<()> {
        let run_id = self.record_answer(answer)?;
        self.resume_audit(AuditResume { run_id, ..AuditResume::default() })
    }
}

fn take(ledger: &Ledger<'_>, given: AuditAnswer, by: Actor) -> Result<String> {
    let mut audit = ledger.audit(&given.run_id)?;
    let id = audit.summary.run_id.clone();
    let is_meant = |pause: &Pause| given.pause_id.as_ref().is_none_or(|id| *id == pause.id);
    let Some(pause) = audit.result.pause.take().filter(is_meant) else {
        return Err(Error::bad_input(
            format!("Audit {id:.8} does not wait for that answer."),
            format!("See how it stands with `localdost audit show {id:.8}`."),
        )
        .window_message("The audit no longer waits for this answer.")
        .window_hint("Open the audit to see how it stands."));
    };
    crate::typed::check_length("The note", given.note.as_deref())?;
    let note = given.note.as_deref().map(clean).filter(|it| !it.is_empty());
    let answer = pause.answer(&given.choice, note, by, crate::now())?;
    for mut draft in waiting(ledger, &audit)? {
        (draft.state, draft.note) = (DraftState::Sent, Some(format!("Answer: {}.", answer.choice)));
        record(ledger, &mut draft, by, "Answered", Some(answer.choice.clone()))?;
    }
    audit.decisions.push(answer);
    audit.summary.state = AuditState::Stopped;
    audit.summary.headline = "It has its answer. Resume it to go on.".to_owned();
    ledger.put_audit(&audit).map(|()| id)
}

/// Approving takes the recommended choice, and rejecting the one that does the least.
pub(crate) fn decide_pause(
    ledger: &Ledger<'_>,
    draft: &Draft,
    pause: &Pause,
    decision: &DraftDecision,
    by: Actor,
) -> Result<()> {
    let choice = match decision.decision {
        Decide::Approve => pause.recommended.clone(),
        Decide::Reject => pause.choices.last().map(|it| it.id.clone()),
        Decide::Undo => None,
    };
    let (run_id, pause_id) = (draft.run_id.clone(), Some(pause.id.clone()));
    let Some(choice) = choice else {
        return Err(Error::bad_input(
            format!("Draft {} is a question that needs a choice of yours.", draft.id),
            format!(
                "Run `localdost audit answer {run_id:.8}` with one of: {}.",
                pause.choice_ids()
            ),
        )
        .window_message("This question needs a choice of yours.")
        .window_hint("Open it, and choose one of its answers."));
    };
    let note = decision.reason.clone();
    take(ledger, AuditAnswer { run_id, pause_id, choice, note }, by).map(drop)
}

fn waiting(ledger: &Ledger<'_>, audit: &Audit) -> Result<Vec<Draft>> {
    let kind = Some(ActionKind::AuditPause);
    let query = DraftQuery { kind, ..crate::dots::drafts_in(&[DraftState::Waiting], None) };
    let mut drafts = ledger.drafts(&query)?;
    drafts.retain(|draft| draft.run_id == audit.summary.run_id);
    Ok(drafts)
}

pub(super) fn withdraw(ledger: &Ledger<'_>, audit: &Audit, by: Actor, why: &str) -> Result<()> {
    waiting(ledger, audit)?.iter_mut().try_for_each(|draft| expire(ledger, draft, by, why))
}

fn title_of(audit: &Audit, pause: &Pause) -> String {
    format!("The {} audit asks: {}", audit.summary.protocol, pause.question)
}

/// A mark changes the counts in a question, so its draft in the Inbox has to follow.
pub(super) fn after_marking(ledger: &Ledger<'_>) -> Result<()> {
    for summary in ledger.audits()?.iter().filter(|summary| summary.state == AuditState::Waiting) {
        let audit = super::with_notes(ledger, ledger.audit(&summary.run_id)?)?;
        let Some(pause) = &audit.result.pause else { continue };
        for mut draft in waiting(ledger, &audit)? {
            draft.title = title_of(&audit, pause);
            draft.body = Some(pause_markdown(pause));
            draft.pause = Some(pause.clone());
            ledger.put_draft(&draft)?;
        }
    }
    Ok(())
}

/// Leaves in the Inbox the one question that the audit waits on, if any.
pub(super) fn after_ending(ledger: &Ledger<'_>, audit: &Audit, is_unwatched: bool) -> Result<()> {
    let (summary, pause) = (&audit.summary, &audit.result.pause);
    if is_unwatched && summary.state != AuditState::Stopped {
        ledger.add_notice(&format!("Audit of {}", summary.repo_name), &summary.headline)?;
    }
    if waiting(ledger, audit)?.iter().any(|draft| draft.pause == *pause) {
        return Ok(());
    }
    withdraw(ledger, audit, Actor::Localdost, "The audit has gone on.")?;
    let Some(pause) = pause else { return Ok(()) };
    let draft = Draft {
        body: Some(pause_markdown(pause)),
        pause: Some(pause.clone()),
        finding_ids: vec![pause.id.clone()],
        ..new_draft(ActionKind::AuditPause, title_of(audit, pause), audit, None)
    };
    let destination = crate::inbox::destination(&draft, None);
    add(ledger, Draft { destination, ..draft }, Actor::Localdost).map(drop)
}
