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
    pub conclusion: Conclusion,
    pub incomplete: bool,
    /// The check's title.
    pub result: String,
    pub file_count: u32,
    pub shown_risks: u32,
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
            conclusion: self.review.conclusion,
            incomplete: !self.review.incomplete.is_empty(),
            result: self.report.check.title.clone(),
            file_count: self.review.files.len() as u32,
            shown_risks: self.review.shown_risks().count() as u32,
        }
    }
}
