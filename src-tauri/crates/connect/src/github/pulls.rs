//! Pull requests.

use jiff::Timestamp;
use serde::Deserialize;

use super::{Github, Result, needs};

#[derive(Debug, Clone, Deserialize)]
pub struct PullRequest {
    pub number: u32,
    pub html_url: String,
    state: String,
    pub title: String,
    pub body: Option<String>,
    pub head: Tip,
    pub base: Tip,
    pub updated_at: Timestamp,
    pub merged_at: Option<Timestamp>,
    /// An open PR has one too: that of a trial merge.
    pub merge_commit_sha: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
pub struct Tip {
    #[serde(rename = "ref")]
    pub branch: String,
    pub sha: String,
    /// `None` once a fork is deleted.
    repo: Option<Named>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
struct Named {
    full_name: String,
}

/// The rows of a list that has changed, and the ETag to ask with next.
pub struct Changed<T> {
    pub rows: Vec<T>,
    pub etag: Option<String>,
}

impl PullRequest {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn is_from_fork(&self) -> bool {
        self.head.repo.is_none() || self.head.repo != self.base.repo
    }
}

impl Github {
    pub fn pull(&self, number: u32) -> Result<PullRequest> {
        self.get(&format!("pulls/{number}"), needs::PULLS_READ)
    }

    /// The last updated first: all since that time, or with none the first page.
    pub fn changed_pulls(
        &self,
        since: Option<Timestamp>,
        etag: Option<&str>,
    ) -> Result<Option<Changed<PullRequest>>> {
        let path = "pulls?state=all&sort=updated&direction=desc&per_page=100";
        self.changed(path, etag, |last: &PullRequest| since.is_some_and(|it| last.updated_at >= it))
    }

    /// Turns the page while `goes_on` holds for its last row.
    pub(super) fn changed<T: serde::de::DeserializeOwned>(
        &self,
        path: &str,
        etag: Option<&str>,
        goes_on: impl Fn(&T) -> bool,
    ) -> Result<Option<Changed<T>>> {
        let Some(first) = self.get_if_changed(path, etag, needs::PULLS_READ)? else {
            return Ok(None);
        };
        let etag = first.header("etag").map(str::to_owned);
        Ok(Some(Changed { rows: self.rows_from(first, needs::PULLS_READ, goes_on)?, etag }))
    }
}
