//! The lines of pushes in each local clone.

use localdost_domain::Result;
use serde::{Deserialize, Serialize};

use crate::Ledger;

/// The pushes of one change. They share their marks and their drafts.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Series {
    /// Unique in its clone, and never changed.
    pub name: String,
    /// What its branch is called now.
    pub branch: String,
    /// The commit that was reviewed last. `None` for uncommitted work.
    pub head: Option<String>,
    /// For uncommitted work: hashes of its changed lines.
    pub changed_lines: Vec<String>,
    pub is_branch_deleted: bool,
}

impl Ledger<'_> {
    /// The one that was reviewed last comes first.
    pub fn series(&self, repo: &str) -> Result<Vec<Series>> {
        self.bodies("SELECT body FROM series WHERE repo = ?1 ORDER BY number DESC", [repo])
    }

    pub fn put_series(&self, repo: &str, series: &Series) -> Result<()> {
        let replace = "REPLACE INTO series (repo, name, body) VALUES (?1, ?2, ?3)";
        self.execute(replace, [repo, &series.name, &self.json(series)?])
    }
}
