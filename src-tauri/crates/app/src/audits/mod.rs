//! Stored audits, and what people do with them.

mod drafts;
mod exports;
mod filing;
mod host;
mod pauses;
mod starting;

use std::collections::BTreeMap;

use localdost_domain::{
    Audit, AuditState, AuditSummary, Decision, DraftState, Error, Filing, Result,
};
use localdost_report::{audit::audit_markdown, safe_html};
use localdost_store::{FindingNote, Ledger};

pub(crate) use self::{drafts::is_replaced, pauses::decide_pause};
use crate::{App, api::*, inbox::clean, run_folder::RunFolder};

impl App {
    pub fn list_audits(&self, _: Nothing) -> Result<Vec<AuditSummary>> {
        let all = self.store.view(|ledger| ledger.audits())?;
        // A mark changes a headline, and a later audit's mark may hold for an earlier one.
        all.iter().map(|summary| Ok(self.audit(&summary.run_id)?.summary)).collect()
    }

    /// With the marks and the filings of its findings. The first characters of an id will do.
    pub fn audit(&self, id: &str) -> Result<Audit> {
        let mut audit = self.store.view(|ledger| ledger.audit(id))?;
        if audit.summary.state == AuditState::Running && self.folder_of(&audit).is_abandoned() {
            // Its owner stores how it ended before it lets go, so it is read once more.
            audit = self.store.view(|ledger| ledger.audit(id))?;
            if audit.summary.state == AuditState::Running {
                show_as_interrupted(&mut audit);
            }
        }
        self.store.view(|ledger| with_notes(ledger, audit))
    }

    pub fn get_audit(&self, RunRef { run_id }: RunRef) -> Result<AuditPage> {
        let audit = self.audit(&run_id)?;
        let report_html = match audit.summary.state {
            AuditState::Running => String::new(),
            _ => safe_html(&audit_markdown(&audit)),
        };
        let lane_labels = localdost_audit::lane_labels();
        Ok(AuditPage { report_html, can_resume: audit.can_resume(), lane_labels, audit })
    }

    /// `false` when it was not running. Otherwise it stops soon.
    pub fn cancel_audit(&self, RunRef { run_id }: RunRef) -> Result<bool> {
        let audit = self.audit(&run_id)?;
        let is_running = audit.summary.state == AuditState::Running;
        if is_running {
            let path = self.folder_of(&audit).cancel_request();
            std::fs::write(&path, "").map_err(|error| crate::unwritable(&path, &error))?;
        }
        Ok(is_running)
    }

    /// Files under `--out`, marks and drafted defects stay.
    pub fn delete_audit(&self, RunRef { run_id }: RunRef) -> Result<()> {
        let audit = self.audit(&run_id)?;
        let _lock = self.own_audit(&audit)?;
        let folder = self.folder_of(&audit);
        folder.remove().map_err(|error| crate::unwritable(folder.path(), &error))?;
        self.store.change(|ledger| {
            pauses::withdraw(ledger, &audit, self.actor, "Its audit was deleted.")?;
            ledger.delete_audit(&audit.summary.run_id)
        })
    }

    pub fn mark_finding(&self, mark: FindingMark) -> Result<()> {
        crate::typed::check_length("The reason", mark.reason.as_deref())?;
        let reason = mark.reason.as_deref().map(clean);
        if reason.as_deref() == Some("") {
            return Err(Error::bad_input("The reason is empty.", "Say why it is not a risk."));
        }
        self.store.change(|ledger| {
            let audit = with_notes(ledger, ledger.audit(&mark.run_id)?)?;
            let finding = audit.finding(&mark.finding_id)?;
            let draft_id = finding.filing.as_ref().and_then(|it| it.draft_id.as_ref());
            if let Some(mut draft) = draft_id.map(|id| ledger.draft(id)).transpose()?
                && reason.is_some()
                && draft.state.is_open()
            {
                crate::inbox::expire(ledger, &mut draft, self.actor, "It was marked Not a risk.")?;
            }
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
            let change = |note: &mut FindingNote| note.not_a_risk = reason;
            ledger.change_finding_note(&notebook(&audit), &finding.key, change)?;
            pauses::after_marking(ledger)
        })
    }

    fn folder_of(&self, audit: &Audit) -> RunFolder {
        RunFolder::of(&self.data_dir, &audit.summary.run_id)
    }
}

fn show_as_interrupted(Audit { summary, result, .. }: &mut Audit) {
    summary.state = AuditState::Stopped;
    summary.headline = "It was interrupted. Resuming repeats no finished work.".to_owned();
    result.stop_lanes();
}

/// Where a repo's notes are kept. One on a mock finding must not stick to a real one.
fn notebook(audit: &Audit) -> String {
    format!("{}{}", if audit.summary.is_mock { "mock:" } else { "" }, audit.order.repo)
}

fn with_notes(ledger: &Ledger<'_>, mut audit: Audit) -> Result<Audit> {
    let notes: BTreeMap<String, FindingNote> = ledger.finding_notes(&notebook(&audit))?;
    for finding in &mut audit.result.findings {
        let Some(note) = notes.get(&finding.key) else { continue };
        finding.not_a_risk.clone_from(&note.not_a_risk);
        let draft = note.draft_id.as_deref().map(|id| ledger.draft(id)).transpose()?;
        let filing = match draft.filter(drafts::stands) {
            Some(draft) => {
                let kept = || format!("localdost draft {}", draft.id);
                let is_sent = draft.state == DraftState::Sent;
                let issue = is_sent.then(|| draft.sent_to.clone().unwrap_or_else(kept));
                Some(Filing { draft_id: Some(draft.id), issue })
            }
            None => note.found_issue.clone().map(|it| Filing { draft_id: None, issue: Some(it) }),
        };
        finding.filing = filing.or(finding.filing.take());
    }
    localdost_audit::restate(&mut audit);
    Ok(audit)
}
