//! What testers said about a PR's findings.

use localdost_domain::{Gist, Mark, Result};

use crate::Ledger;

impl Ledger<'_> {
    /// The oldest first.
    pub fn marks(&self, pr: &str) -> Result<Vec<Mark>> {
        self.bodies("SELECT body FROM marks WHERE pr = ?1 ORDER BY number", [pr])
    }

    /// The Not a risk marks of a dot or a repo, each with its PR, the oldest first.
    pub fn false_alarms(&self, owner: &str) -> Result<Vec<(String, Mark, Gist)>> {
        let query = "SELECT json_array(pr, json(body), body -> 'about') FROM marks
                     WHERE body ->> '$.about.owner' = ?1 ORDER BY number";
        self.bodies(query, [owner])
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
