//! What can be taken from an audit: its report, its fixes and its counts.

use std::{fs, path::Path};

use localdost_audit::{Docket, PATCH};
use localdost_domain::{Actor, Error, Result};
use localdost_repo::Repo;
use localdost_report::audit::{audit_markdown, audit_sarif};

use crate::{App, api::*};

impl App {
    pub fn export_audit(&self, AuditExport { run_id, format }: AuditExport) -> Result<Export> {
        let audit = self.audit(&run_id)?;
        let (extension, text) = match format {
            AuditFormat::Markdown => ("md", audit_markdown(&audit)),
            AuditFormat::Json => ("json", format!("{:#}\n", serde_json::json!(audit))),
            AuditFormat::Sarif => ("sarif", format!("{:#}\n", audit_sarif(&audit))),
            // A patch has to hold the real bytes, secrets too.
            AuditFormat::Patch if self.actor == Actor::Phone => return Err(Error::forbidden()),
            AuditFormat::Patch => {
                let path = self.folder_of(&audit).path().join(PATCH);
                let patch = fs::read_to_string(&path).ok().filter(|_| audit.has_patch());
                let none = || {
                    let message = format!("There is no patch of this audit at {}.", path.display());
                    Error::not_found(message, "Only an audit that kept a fix has one.")
                };
                ("patch", patch.ok_or_else(none)?)
            }
        };
        let (summary, count) = (&audit.summary, audit.open_findings().count() as u32);
        let file_name = format!("audit-{}-{:.8}.{extension}", summary.protocol, summary.run_id);
        Ok(Export { file_name, text, count })
    }

    /// Puts the kept fixes on a new branch of the clone, and returns its name.
    pub fn branch_audit(&self, AuditBranch { run_id, name }: AuditBranch) -> Result<String> {
        let _lock = self.own_audit(&self.audit(&run_id)?)?;
        let audit = self.audit(&run_id)?;
        let (repo, folder) = (Repo::open(Path::new(&audit.order.repo))?, self.folder_of(&audit));
        let name = localdost_audit::add_branch(&audit, &repo, folder.path(), name.as_deref())?;
        self.store.change(|ledger| {
            let mut audit = ledger.audit(&run_id)?;
            audit.branch = Some(name.clone());
            ledger.put_audit(&audit)
        })?;
        Ok(name)
    }

    /// Writes the file and gives it back, with its path as the name. Nothing is sent.
    pub fn audit_telemetry(
        &self,
        TelemetryOrder { run_id, tag }: TelemetryOrder,
    ) -> Result<Export> {
        let audit = self.audit(&run_id)?;
        let docket = Docket::of(&audit, self.folder_of(&audit).path())?;
        let payload = docket.write_telemetry(&audit, &crate::short_id(), tag.as_deref())?;
        let file_name = docket.path().join("telemetry.json").to_string_lossy().into_owned();
        Ok(Export { file_name, text: format!("{payload:#}\n"), count: 1 })
    }
}
