//! Settings that hold for the whole data directory.

use localdost_domain::Result;
use serde::{Serialize, de::DeserializeOwned};

use crate::Ledger;

impl Ledger<'_> {
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.bodies("SELECT body FROM settings WHERE name = ?1", [name])?.pop())
    }

    pub fn remove_setting(&self, name: &str) -> Result<()> {
        self.execute("DELETE FROM settings WHERE name = ?1", [name])
    }

    pub fn set_setting(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.execute(
            "REPLACE INTO settings (name, body) VALUES (?1, ?2)",
            [name, &self.exact_json(value)?],
        )
    }
}
