//! Stored audits, and what people do with them.

mod drafts;
mod exports;
mod filing;
mod host;
mod marks;
mod pauses;
mod starting;

use localdost_domain::{Audit, AuditState, AuditSummary, Result};
use localdost_report::{audit::audit_markdown, safe_html};

use self::marks::with_notes;
pub(crate) use self::{drafts::is_replaced, marks::anchor_old_notes, pauses::decide_pause};
use crate::{App, api::*, run_folder::RunFolder};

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
        self.remember_secrets_of_audit(&audit);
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
