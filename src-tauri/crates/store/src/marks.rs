//! What testers said about a PR's findings.

use localdost_domain::{Gist, Mark, Result};
use rusqlite::params;

use crate::Ledger;

impl Ledger<'_> {
    /// The oldest first.
    pub fn marks(&self, pr: &str) -> Result<Vec<Mark>> {
        let query = "SELECT json_set(body, '$.number', number) FROM marks WHERE pr = ?1
                     ORDER BY number";
        self.bodies(query, [pr])
    }

    pub fn prs_with_marks(&self) -> Result<Vec<String>> {
        self.bodies("SELECT DISTINCT json_quote(pr) FROM marks", [])
    }

    /// The Not a risk marks of a dot or a repo, each with its PR, the oldest first.
    pub fn false_alarms(&self, owner: &str) -> Result<Vec<(String, Mark, Gist)>> {
        let query =
            "SELECT json_array(pr, json_set(body, '$.number', number), body -> 'about') FROM marks
                     WHERE body ->> '$.about.owner' = ?1 ORDER BY number";
        self.bodies(query, [owner])
    }

    pub fn add_mark(&self, pr: &str, mark: &Mark) -> Result<()> {
        self.execute("INSERT INTO marks (pr, body) VALUES (?1, ?2)", [pr, &self.json(mark)?])
    }

    pub fn update_mark(&self, mark: &Mark) -> Result<()> {
        let update = "UPDATE marks SET body = ?2 WHERE number = ?1";
        self.execute(update, params![mark.number, self.json(mark)?])
    }

    pub fn remove_mark(&self, mark: &Mark) -> Result<()> {
        self.execute("DELETE FROM marks WHERE number = ?1", [mark.number])
    }
}
