//! Dots, the branches that they have seen, and their notices.

use std::collections::BTreeMap;

use localdost_domain::{Dot, Error, Result};
use rusqlite::params;

use crate::Ledger;

/// An older notice is no news.
const NOTICE_SECONDS: u32 = 120;

impl Ledger<'_> {
    /// The oldest first.
    pub fn dots(&self) -> Result<Vec<Dot>> {
        self.bodies("SELECT body FROM dots ORDER BY number", [])
    }

    /// Takes a whole id.
    pub fn dot(&self, id: &str) -> Result<Option<Dot>> {
        Ok(self.bodies("SELECT body FROM dots WHERE id = ?1", [id])?.pop())
    }

    pub fn put_dot(&self, dot: &Dot) -> Result<()> {
        let upsert =
            "INSERT INTO dots (id, body) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET body = ?2";
        self.execute(upsert, [&dot.id, &self.exact_json(dot)?])
    }

    /// Also finds one that was deleted while a draft of it could not be sent.
    pub fn present_or_former_dot(&self, id: &str) -> Result<Option<Dot>> {
        let query = "SELECT body FROM dots WHERE id = ?1
                     UNION ALL SELECT body FROM deleted_dots WHERE id = ?1";
        Ok(self.bodies(query, [id])?.pop())
    }

    pub fn delete_dot(&self, id: &str) -> Result<()> {
        let keep_for_unsent = "REPLACE INTO deleted_dots SELECT id, body FROM dots WHERE id = ?1
                               AND id IN (SELECT dot FROM drafts WHERE state = 'failed')";
        self.execute(keep_for_unsent, [id])?;
        self.execute("DELETE FROM dots WHERE id = ?1", [id])
    }

    pub fn problems(&self, dot: &str) -> Result<Vec<Error>> {
        Ok(self.bodies("SELECT problems FROM dots WHERE id = ?1", [dot])?.pop().unwrap_or_default())
    }

    pub fn set_problems(&self, dot: &str, problems: &[Error]) -> Result<()> {
        self.execute("UPDATE dots SET problems = ?2 WHERE id = ?1", [dot, &self.json(&problems)?])
    }

    /// Each branch's head, by name.
    pub fn branches(&self, dot: &str, repo: &str) -> Result<BTreeMap<String, String>> {
        let query =
            "SELECT json_group_object(name, head) FROM branches WHERE dot = ?1 AND repo = ?2";
        Ok(self.bodies(query, [dot, repo])?.pop().unwrap_or_default())
    }

    /// `None` forgets it.
    pub fn set_branch(&self, dot: &str, repo: &str, name: &str, head: Option<&str>) -> Result<()> {
        self.execute(
            "DELETE FROM branches WHERE dot = ?1 AND repo = ?2 AND name = ?3",
            [dot, repo, name],
        )?;
        let insert = |head| {
            self.execute("INSERT INTO branches VALUES (?1, ?2, ?3, ?4)", [dot, repo, name, head])
        };
        head.map_or(Ok(()), insert)
    }

    pub fn add_notice(&self, title: &str, body: &str) -> Result<()> {
        self.execute("DELETE FROM notices WHERE at < unixepoch() - ?1", [NOTICE_SECONDS])?;
        self.execute(
            "INSERT INTO notices (at, title, body) VALUES (unixepoch(), ?1, ?2)",
            params![title, body],
        )
    }

    /// Each with its title and body.
    pub fn notices(&self) -> Result<Vec<(String, String)>> {
        let query = "SELECT json_array(title, body) FROM notices WHERE at >= unixepoch() - ?1 ORDER BY number";
        self.bodies(query, [NOTICE_SECONDS])
    }

    pub fn clear_notices(&self) -> Result<()> {
        self.execute("DELETE FROM notices", [])
    }
}
