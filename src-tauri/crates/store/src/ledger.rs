//! One transaction over dots, the queue, drafts and marks. Several processes decide on these at
//! once, so whoever reads and then writes does both in one ledger.

use std::path::Path;

use localdost_domain::Result;
use localdost_secrets::mask_json;
use rusqlite::{Params, Transaction};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Store, fault::Fault};

pub struct Ledger<'a> {
    sql: &'a Transaction<'a>,
    path: &'a Path,
}

impl Store {
    /// An error undoes all of it. `work` must not call the store itself.
    pub fn change<T>(&self, work: impl FnOnce(&Ledger<'_>) -> Result<T>) -> Result<T> {
        self.write(|sql| work(&Ledger { sql, path: &self.path }).map_err(Fault::Explained))
    }

    pub fn view<T>(&self, work: impl FnOnce(&Ledger<'_>) -> Result<T>) -> Result<T> {
        self.read(|sql| work(&Ledger { sql, path: &self.path }).map_err(Fault::Explained))
    }
}

/// How all text from a repo, a test, a model or a person is written to the database.
pub(crate) fn masked_json(value: &impl Serialize) -> Result<String, Fault> {
    let masked = mask_json(value).map_err(|cause| Fault::Explained(cause.into()))?;
    Ok(masked.compact().into_inner())
}

impl Ledger<'_> {
    pub(crate) fn with<T>(&self, work: impl FnOnce(&Transaction) -> Result<T, Fault>) -> Result<T> {
        work(self.sql).map_err(|fault| fault.explain(self.path))
    }

    pub(crate) fn execute(&self, statement: &str, params: impl Params) -> Result<()> {
        self.with(|sql| Ok(sql.prepare(statement)?.execute(params).map(drop)?))
    }

    /// For a query whose one column is JSON.
    pub(crate) fn bodies<T: DeserializeOwned>(
        &self,
        query: &str,
        params: impl Params,
    ) -> Result<Vec<T>> {
        self.with(|sql| {
            let mut select = sql.prepare(query)?;
            let rows = select.query_map(params, |row| row.get::<_, String>(0))?;
            rows.map(|body| Ok(serde_json::from_str(&body?)?)).collect()
        })
    }

    pub(crate) fn count(&self, query: &str, params: impl Params) -> Result<u32> {
        self.with(|sql| Ok(sql.query_row(query, params, |row| row.get(0))?))
    }

    /// With its secrets masked.
    pub(crate) fn json(&self, value: &impl Serialize) -> Result<String> {
        self.with(|_| masked_json(value))
    }

    /// For settings, cursors and filters, which quote no repo and must read back as they were.
    pub(crate) fn exact_json(&self, value: &impl Serialize) -> Result<String> {
        self.with(|_| Ok(serde_json::to_string(value)?))
    }

    /// The name of an enum's variant, as JSON has it.
    pub(crate) fn word(&self, value: &impl Serialize) -> Result<String> {
        Ok(self.exact_json(value)?.trim_matches('"').to_owned())
    }
}
