use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Conclusion, Pull, ReadabilityCheck, Report, Review, Subject, TestsState};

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
    /// How long the first report took, where probes followed it.
    #[serde(default)]
    pub first_report_ms: Option<u32>,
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
    /// Without those that a tester has marked Not a risk.
    pub shown_risks: u32,
    pub dot_id: Option<String>,
    /// As [`Subject::pr`].
    pub pr: Option<String>,
    #[serde(default)]
    pub pull: Option<Pull>,
    /// `None` unless the run is done.
    #[serde(default)]
    pub base: Option<String>,
    pub head: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RunState {
    Queued,
    Running,
    /// It waits to hear whether it may run code with no sandbox.
    Asking,
    /// Its tests have ended. A run that ends in another state keeps the last report that it gave.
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

impl RunSummary {
    pub fn queued(run_id: &str, started_at: String, subject: &Subject, head: Option<&str>) -> Self {
        let pr = subject.pr();
        let Subject { repo_name, base_name, head_name, title, dot_id, pull, .. } = subject.clone();
        Self {
            run_id: run_id.to_owned(),
            started_at,
            repo_name,
            base_name,
            head_name,
            title,
            state: RunState::Queued,
            conclusion: None,
            incomplete: false,
            result: RunState::Queued.label().to_owned(),
            file_count: 0,
            shown_risks: 0,
            dot_id,
            pr,
            pull,
            base: None,
            head: head.map(str::to_owned),
        }
    }
}

impl Run {
    /// As [`Subject::pr`]. A saved patch is a PR of its own.
    pub fn pr(&self) -> String {
        self.review.subject.pr().unwrap_or_else(|| self.run_id.clone())
    }

    pub fn summary(&self) -> RunSummary {
        let review = &self.review;
        let has_ended = review.tests_state != TestsState::Stopped;
        let state = if has_ended { RunState::Done } else { RunState::Cancelled };
        RunSummary {
            state,
            conclusion: has_ended.then_some(review.conclusion),
            base: review.base.clone(),
            incomplete: !review.incomplete.is_empty(),
            result: if has_ended { &self.report.check.title } else { state.label() }.to_owned(),
            file_count: review.files.len() as u32,
            shown_risks: review.shown_risks().filter(|risk| !review.is_dismissed(&risk.id)).count()
                as u32,
            ..RunSummary::queued(
                &self.run_id,
                self.started_at.clone(),
                &review.subject,
                review.head.as_deref(),
            )
        }
    }
}
