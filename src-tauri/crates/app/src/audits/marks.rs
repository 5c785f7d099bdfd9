//! What people say of an audit's findings. [`FindingNotes::of`] tells which finding a note is on.

use localdost_domain::{
    Anchor, Audit, AuditFinding, Decision, DraftState, Error, Filing, FindingNote, Lapse,
    LapseCause, Result,
};
use localdost_store::Ledger;

use super::{drafts, notebook, pauses};
use crate::{App, api::*, inbox};

impl App {
    pub fn mark_finding(&self, mark: FindingMark) -> Result<()> {
        crate::typed::check_length("The reason", mark.reason.as_deref())?;
        self.remember_secrets_of_audit(&self.audit(&mark.run_id)?);
        let reason = mark.reason.as_deref().map(inbox::clean);
        if reason.as_deref() == Some("") {
            return Err(Error::bad_input("The reason is empty.", "Say why it is not a risk."));
        }
        self.store.change(|ledger| {
            let audit = ledger.audit(&mark.run_id)?;
            let finding = audit.finding(&mark.finding_id)?;
            let what = if reason.is_some() { "Marked Not a risk" } else { "Took back the mark" };
            ledger.log(&Decision {
                at: crate::now(),
                by: self.actor,
                what: what.to_owned(),
                title: finding.title.clone(),
                detail: reason.clone(),
                draft_id: None,
                run_id: audit.summary.run_id.clone(),
            })?;
            let mut draft_id = None;
            change_notes(ledger, &audit, &[finding], |note| {
                note.not_a_risk.clone_from(&reason);
                draft_id.clone_from(&note.draft_id);
            })?;
            if let Some(id) = draft_id {
                self.follow_mark(ledger, &audit, &id)?;
            }
            pauses::after_marking(ledger)
        })
    }

    /// A draft is withdrawn while any of its findings is marked, as its text tells of them all.
    fn follow_mark(&self, ledger: &Ledger<'_>, audit: &Audit, draft_id: &str) -> Result<()> {
        let mut draft = ledger.draft(draft_id)?;
        let notes = ledger.finding_notes(&notebook(audit))?.0;
        let mut own = draft.finding_ids.iter().filter_map(|key| notes.get(key));
        if own.any(|note| note.not_a_risk.is_some()) {
            let withdrawn = Lapse::new(LapseCause::Withdrawn, "It was marked Not a risk.");
            return inbox::lapse(ledger, &mut draft, self.actor, withdrawn);
        }
        if draft.has_lapsed(LapseCause::Withdrawn) {
            inbox::revive(ledger, &mut draft, self.actor, "The mark was taken back.")?;
        }
        Ok(())
    }
}

/// The keys under which these findings of the audit have their notes, or will have.
pub(super) fn keys_of(
    ledger: &Ledger<'_>,
    audit: &Audit,
    findings: &[&AuditFinding],
) -> Result<Vec<String>> {
    // A running audit hands over findings that it has not stored yet.
    let mut all = audit.result.findings.clone();
    all.retain(|stored| findings.iter().all(|finding| finding.key != stored.key));
    let others = all.len();
    all.extend(findings.iter().map(|finding| (*finding).clone()));
    Ok(ledger.finding_notes(&notebook(audit))?.keys(&all).split_off(others))
}

/// Changes the note of each of these findings of the audit. Returns the notes' keys.
pub(super) fn change_notes(
    ledger: &Ledger<'_>,
    audit: &Audit,
    findings: &[&AuditFinding],
    mut change: impl FnMut(&mut FindingNote),
) -> Result<Vec<String>> {
    let notebook = notebook(audit);
    let keys = keys_of(ledger, audit, findings)?;
    for (finding, key) in findings.iter().zip(&keys) {
        ledger.change_finding_note(&notebook, key, |note| {
            if note.anchor == Anchor::default() {
                note.anchor = finding.anchor();
            }
            change(note);
        })?;
    }
    Ok(keys)
}

/// Gives each finding its mark and its filing.
pub(super) fn with_notes(ledger: &Ledger<'_>, mut audit: Audit) -> Result<Audit> {
    let notes = ledger.finding_notes(&notebook(&audit))?;
    let own = notes.of(&audit.result.findings);
    for (finding, note) in audit.result.findings.iter_mut().zip(own) {
        finding.not_a_risk = note.and_then(|(_, note)| note.not_a_risk.clone());
        if let Some((_, note)) = note {
            finding.filing = filing(ledger, note)?.or(finding.filing.take());
        }
    }
    localdost_audit::restate(&mut audit);
    Ok(audit)
}

fn filing(ledger: &Ledger<'_>, note: &FindingNote) -> Result<Option<Filing>> {
    let draft = note.draft_id.as_deref().map(|id| ledger.draft(id)).transpose()?;
    let Some(draft) = draft.filter(drafts::stands) else {
        return Ok(note.found_issue.clone().map(|url| Filing { draft_id: None, issue: Some(url) }));
    };
    let kept = || format!("localdost draft {}", draft.id);
    let issue =
        (draft.state == DraftState::Sent).then(|| draft.sent_to.clone().unwrap_or_else(kept));
    Ok(Some(Filing { draft_id: Some(draft.id), issue }))
}

/// For notes that were stored with only a key. Several findings may have had it since, and each
/// note goes to the one that the log of decisions names, or else to the first.
pub(crate) fn anchor_old_notes(ledger: &Ledger<'_>) -> Result<()> {
    let decisions = ledger.decisions(0, u32::MAX)?;
    let summaries = ledger.audits()?;
    for needs_a_decision in [true, false] {
        for summary in summaries.iter().rev() {
            // A damaged audit must not keep the data directory from opening.
            let Ok(audit) = ledger.audit(&summary.run_id) else { continue };
            let notes = ledger.finding_notes(&notebook(&audit))?.0;
            for finding in &audit.result.findings {
                let is_named = |decision: &Decision| {
                    decision.run_id == summary.run_id && decision.title == finding.title
                };
                let is_bare =
                    notes.get(&finding.key).is_some_and(|note| note.anchor == Anchor::default());
                if is_bare && (!needs_a_decision || decisions.iter().any(is_named)) {
                    let anchor = |note: &mut FindingNote| note.anchor = finding.anchor();
                    ledger.change_finding_note(&notebook(&audit), &finding.key, anchor)?;
                }
            }
        }
    }
    Ok(())
}
