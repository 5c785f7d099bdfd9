//! What to list. Every part is optional, and those that are given must all hold.

use localdost_domain::{ActionKind, DraftState};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) const MOST_SEARCH_WORDS: usize = 12;
/// Git's own limit. A shorter word would match commits by chance.
pub(crate) const SHORTEST_HASH: usize = 4;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RunQuery {
    pub offset: u32,
    pub limit: u32,
    /// Each word must be in the title, the repo, the branch, the result or the id, or be the
    /// start of the head commit's hash.
    pub search: Option<String>,
    pub dot_id: Option<String>,
    pub status: Option<RunStatus>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RunStatus {
    Failure,
    Success,
    Neutral,
    /// Queued or under way.
    Active,
    /// It ended with no result.
    Stopped,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DraftQuery {
    pub offset: u32,
    pub limit: u32,
    /// Each word must be in the title, the dot, the repo, the branch or the labels, or be the
    /// start of the commit's hash.
    pub search: Option<String>,
    pub dot_id: Option<String>,
    pub kind: Option<ActionKind>,
    pub states: Option<Vec<DraftState>>,
    pub trays: Option<Vec<Tray>>,
}

/// Each draft lies in one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Tray {
    Waiting,
    /// Approved, and its send has failed or has to wait.
    NotSent,
    Done,
}

/// The words of a search as a JSON list, in lower case.
pub(crate) fn search_words(search: Option<&str>) -> String {
    let words = search
        .unwrap_or_default()
        .split_whitespace()
        .take(MOST_SEARCH_WORDS)
        .map(str::to_lowercase);
    serde_json::Value::from_iter(words).to_string()
}
