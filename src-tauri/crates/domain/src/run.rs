use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Conclusion, ReadabilityCheck, Report, Review, Subject};

pub const REVIEW_SCHEMA: &str = "review/v1";

/// One check of one change: what is stored, and what `--format json` prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    pub schema: String,
    pub run_id: String,
    /// RFC 3339, in UTC.
    pub started_at: String,
    pub took_ms: u32,
    #[serde(flatten)]
    pub review: Review,
    #[serde(flatten)]
    pub report: Report,
    pub readability: Vec<ReadabilityCheck>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Step {
    pub name: String,
    pub ms: f64,
    /// What the step found, in a few words.
    pub detail: String,
}

/// A row in the list of runs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub run_id: String,
    pub started_at: String,
    pub repo_name: String,
    pub base_name: Option<String>,
    pub head_name: Option<String>,
    pub title: String,
    pub state: RunState,
    /// `None` unless the run is done.
    pub conclusion: Option<Conclusion>,
    pub incomplete: bool,
    /// The check's title, or else the state's label.
    pub result: String,
    pub file_count: u32,
    pub shown_risks: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RunState {
    Queued,
    Running,
    /// It waits to hear whether it may run code with no sandbox.
    Asking,
    /// It has its result. No other state has one.
    Done,
    Cancelled,
    /// Its process died.
    Interrupted,
    /// It met an error.
    Broken,
}

impl RunState {
    pub fn is_active(self) -> bool {
        matches!(self, Self::Queued | Self::Running | Self::Asking)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Queued => "Waiting for its turn",
            Self::Running => "Running",
            Self::Asking => "Waiting for your answer",
            Self::Done => "Done",
            Self::Cancelled => "Cancelled",
            Self::Interrupted => "Interrupted",
            Self::Broken => "Could not finish",
        }
    }
}

impl Run {
    pub fn summary(&self) -> RunSummary {
        let Subject { repo_name, base_name, head_name, title, .. } = self.review.subject.clone();
        RunSummary {
            run_id: self.run_id.clone(),
            started_at: self.started_at.clone(),
            repo_name,
            base_name,
            head_name,
            title,
            state: RunState::Done,
            conclusion: Some(self.review.conclusion),
            incomplete: !self.review.incomplete.is_empty(),
            result: self.report.check.title.clone(),
            file_count: self.review.files.len() as u32,
            shown_risks: self.review.shown_risks().count() as u32,
        }
    }
}
