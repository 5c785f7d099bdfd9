//! What testers said about a PR's findings.

use localdost_domain::{Mark, Result};

use crate::Ledger;

impl Ledger<'_> {
    /// The oldest first.
    pub fn marks(&self, pr: &str) -> Result<Vec<Mark>> {
        self.bodies("SELECT body FROM marks WHERE pr = ?1 ORDER BY number", [pr])
    }

    pub fn add_mark(&self, pr: &str, mark: &Mark) -> Result<()> {
        self.execute("INSERT INTO marks (pr, body) VALUES (?1, ?2)", [pr, &self.json(mark)?])
    }

    /// Every mark with its finding and its verdict, on its run.
    pub fn remove_mark(&self, pr: &str, mark: &Mark) -> Result<()> {
        let delete = "DELETE FROM marks WHERE pr = ?1 AND body ->> 'findingId' = ?2
                      AND body ->> 'verdict' = ?3 AND body ->> 'runId' = ?4";
        self.execute(delete, [pr, &mark.finding_id, &self.word(&mark.verdict)?, &mark.run_id])
    }
}
