//! The connections to Jira and Linear, and the rate limits that trackers have set.

use localdost_domain::{Result, TrackerConnection};
use rusqlite::params;

use crate::Ledger;

impl Ledger<'_> {
    /// The oldest first.
    pub fn tracker_connections(&self) -> Result<Vec<TrackerConnection>> {
        self.bodies("SELECT body FROM tracker_connections ORDER BY number", [])
    }

    pub fn put_tracker_connection(&self, connection: &TrackerConnection) -> Result<()> {
        let upsert = "INSERT INTO tracker_connections (url, body) VALUES (?1, ?2)
                      ON CONFLICT DO UPDATE SET body = ?2";
        self.execute(upsert, [&connection.url, &self.exact_json(connection)?])
    }

    pub fn delete_tracker_connection(&self, url: &str) -> Result<()> {
        self.execute("DELETE FROM tracker_connections WHERE url = ?1", [url])
    }

    /// When its last rate limit ends or ended, in milliseconds since 1970.
    pub fn tracker_limit(&self, server: &str) -> Result<Option<i64>> {
        let query = "SELECT CAST(until AS TEXT) FROM tracker_limits WHERE server = ?1";
        Ok(self.bodies(query, [server])?.pop())
    }

    pub fn set_tracker_limit(&self, server: &str, until: i64) -> Result<()> {
        self.execute(
            "INSERT OR REPLACE INTO tracker_limits VALUES (?1, ?2)",
            params![server, until],
        )
    }
}
