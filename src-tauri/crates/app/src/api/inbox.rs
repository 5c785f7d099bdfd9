use localdost_domain::{Decision, Draft, DraftState, Error, Severity};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The first characters of an id will do.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DraftRef {
    pub draft_id: String,
}

#[derive(Debug, Serialize, TS)]
pub struct DraftList {
    /// The newest first.
    pub drafts: Vec<Draft>,
    /// How many match in all.
    pub total: u32,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DraftPage {
    pub draft: Draft,
    /// The body that would be sent, and the same as sanitised HTML.
    pub markdown: String,
    pub html: String,
    /// Its run or its audit is still stored.
    pub has_source: bool,
    /// The oldest first.
    pub history: Vec<Decision>,
}

/// Fields that are left out stay as they are.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct DraftEdit {
    pub draft_id: String,
    pub title: Option<String>,
    /// These five are for a draft with a `defect`.
    pub severity: Option<Severity>,
    pub labels: Option<Vec<String>>,
    pub steps: Option<Vec<String>>,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// For a report.
    pub body: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DraftDecision {
    pub draft_ids: Vec<String>,
    pub decision: Decide,
    #[serde(default)]
    #[ts(optional)]
    pub reason: Option<String>,
    /// Send at once, with no time to undo.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub now: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Decide {
    /// Also sends a failed draft again. Approving twice changes nothing.
    Approve,
    Reject,
    /// Takes back a rejection, or an approval that has not gone out.
    Undo,
}

#[derive(Debug, Serialize, TS)]
pub struct Decided {
    pub drafts: Vec<DecidedDraft>,
    /// The drafts that could not be decided. When that is all of them, the command fails.
    pub refused: Vec<Error>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DecidedDraft {
    pub id: String,
    pub title: String,
    pub state: DraftState,
    pub note: Option<String>,
    pub send_at: Option<i64>,
    /// It was tried, and waits for its service.
    pub is_delayed: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExportQuery {
    pub format: ExportFormat,
    #[serde(default)]
    #[ts(optional)]
    pub dot_id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ExportFormat {
    Markdown,
    Csv,
}

/// The defects that were approved and sent.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Export {
    pub file_name: String,
    pub text: String,
    pub count: u32,
}

#[derive(Debug, Deserialize, TS)]
pub struct Page {
    pub offset: u32,
    pub limit: u32,
}
