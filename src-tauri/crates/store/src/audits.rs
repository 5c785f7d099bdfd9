//! Audits, and what people did with their findings.

use localdost_domain::{Audit, AuditSummary, Error, FindingNote, FindingNotes, Result};

use crate::Ledger;

impl Ledger<'_> {
    /// A start of the id that no other has will do.
    pub fn audit(&self, id: &str) -> Result<Audit> {
        let query = "SELECT body FROM audits WHERE ?1 != '' AND instr(id, ?1) = 1 LIMIT 2";
        match <[Audit; 1]>::try_from(self.bodies(query, [id])?) {
            Ok([audit]) => Ok(audit),
            Err(found) if found.is_empty() => Err(Error::not_found(
                format!("No audit has the id `{id}`."),
                "See the audits with `localdost audit list`.",
            )
            .window_message("There is no such audit.")
            .window_hint("It may have been deleted. Audits lists the others.")),
            Err(_) => Err(Error::not_found(
                format!("More than one audit has an id that starts with `{id}`."),
                "Give more characters of the id.",
            )),
        }
    }

    pub fn has_audit(&self, id: &str) -> Result<bool> {
        Ok(self.count("SELECT count(*) FROM audits WHERE id = ?1", [id])? > 0)
    }

    /// The newest first.
    pub fn audits(&self) -> Result<Vec<AuditSummary>> {
        self.bodies("SELECT summary FROM audits ORDER BY number DESC", [])
    }

    pub fn put_audit(&self, audit: &Audit) -> Result<()> {
        self.execute(
            "INSERT INTO audits (id, summary, body) VALUES (?1, ?2, ?3)
             ON CONFLICT DO UPDATE SET summary = ?2, body = ?3",
            [&audit.summary.run_id, &self.json(&audit.summary)?, &self.json(audit)?],
        )
    }

    pub fn delete_audit(&self, id: &str) -> Result<()> {
        self.execute("DELETE FROM audits WHERE id = ?1", [id])
    }

    pub fn finding_notes(&self, repo: &str) -> Result<FindingNotes> {
        let query = "SELECT json_group_object(key, json(body)) FROM audit_notes WHERE repo = ?1";
        Ok(self.bodies(query, [repo])?.pop().unwrap_or_default())
    }

    pub fn change_finding_note(
        &self,
        repo: &str,
        key: &str,
        change: impl FnOnce(&mut FindingNote),
    ) -> Result<()> {
        let query = "SELECT body FROM audit_notes WHERE repo = ?1 AND key = ?2";
        let mut note: FindingNote = self.bodies(query, [repo, key])?.pop().unwrap_or_default();
        change(&mut note);
        self.execute(
            "REPLACE INTO audit_notes VALUES (?1, ?2, ?3)",
            [repo, key, &self.json(&note)?],
        )
    }
}
