//! Small records about GitHub, each kept under its kind and its key.

use localdost_domain::{GithubConnection, Result};
use rusqlite::params;
use serde::{Serialize, de::DeserializeOwned};

use crate::Ledger;

pub trait Record: Serialize + DeserializeOwned {
    const KIND: &str;
}

/// By server.
impl Record for GithubConnection {
    const KIND: &str = "connection";
}

impl Ledger<'_> {
    pub fn record<T: Record>(&self, key: &str) -> Result<Option<T>> {
        Ok(self
            .bodies("SELECT body FROM github WHERE kind = ?1 AND key = ?2", [T::KIND, key])?
            .pop())
    }

    /// The oldest first.
    pub fn records<T: Record>(&self) -> Result<Vec<T>> {
        self.bodies("SELECT body FROM github WHERE kind = ?1 ORDER BY number", [T::KIND])
    }

    pub fn put_record<T: Record>(&self, key: &str, record: &T) -> Result<()> {
        let upsert = "INSERT INTO github (kind, key, body, at) VALUES (?1, ?2, ?3, unixepoch())
                      ON CONFLICT DO UPDATE SET body = ?3, at = unixepoch()";
        self.execute(upsert, [T::KIND, key, &self.exact_json(record)?])
    }

    pub fn delete_record<T: Record>(&self, key: &str) -> Result<()> {
        self.execute("DELETE FROM github WHERE kind = ?1 AND key = ?2", [T::KIND, key])
    }

    pub fn delete_old_records<T: Record>(&self, days: u32) -> Result<()> {
        let delete = "DELETE FROM github WHERE kind = ?1 AND at < unixepoch() - ?2 * 86400";
        self.execute(delete, params![T::KIND, days])
    }
}
