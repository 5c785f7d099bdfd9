use localdost_domain::{ReviewOptions, Run, RunSummary, TestOptions, TestsRepo};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Default, Deserialize, TS)]
pub struct Nothing {}

#[derive(Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunRef {
    pub run_id: String,
}

#[derive(Debug, Serialize, TS)]
pub struct RunList {
    /// The newest first.
    pub runs: Vec<RunSummary>,
    pub total: u32,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunPage {
    pub run: Run,
    /// The comment as sanitised HTML.
    pub comment_html: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DiffQuery {
    pub run_id: String,
    pub paths: Vec<String>,
}

/// A run's comment, or else one of its drafts.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PreviewQuery {
    pub run_id: String,
    #[serde(default)]
    #[ts(optional)]
    pub draft_id: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct Texts {
    pub texts: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
pub struct FolderRef {
    pub path: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReviewRequest {
    /// A clone, or any folder inside one.
    pub repo: String,
    /// Default: the repo's default branch, or for uncommitted work `HEAD`.
    #[serde(default)]
    #[ts(optional)]
    pub base: Option<String>,
    /// Default: `HEAD`.
    #[serde(default)]
    #[ts(optional)]
    pub head: Option<String>,
    /// Review the uncommitted work in place of `head`.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub worktree: bool,
    #[serde(default)]
    #[ts(optional)]
    pub description: Option<String>,
    #[serde(default)]
    #[ts(type = "Partial<ReviewOptions>", optional)]
    pub options: ReviewOptions,
    #[serde(default)]
    #[ts(type = "Partial<TestOptions>", optional)]
    pub tests: TestOptions,
    #[serde(default)]
    #[ts(optional)]
    pub tests_repo: Option<TestsRepo>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Demo {
    pub repo_path: String,
    /// One for each branch, the most telling first.
    pub run_ids: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LiveQuery {
    pub run_id: String,
    /// 0, or that of the last answer.
    pub cursor: i64,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LogQuery {
    pub run_id: String,
    pub offset: u64,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LogPart {
    /// Empty at the end of what is written so far.
    pub lines: Vec<String>,
    pub next_offset: u64,
}

/// Whether a run may go on with no sandbox.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SandboxAnswer {
    pub run_id: String,
    pub allow: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ArtifactRef {
    pub run_id: String,
    pub artifact_id: String,
}
