use localdost_domain::{Citation, Error, FileDiff, ReviewOptions};
use localdost_eval::{BrokenFixture, EvalProgress, EvalSummary, FixtureFacts, Place};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
pub struct Evals {
    /// Those that are no fixture yet, the newest first.
    pub candidates: Vec<Candidate>,
    pub fixtures: Vec<FixtureFacts>,
    pub broken: Vec<BrokenFixture>,
    /// Those of the user's own whose mark was taken back. Evals leave them out.
    pub withdrawn: Vec<FixtureFacts>,
    /// The newest first.
    pub results: Vec<EvalSummary>,
    /// One sentence for each candidate or result that could not be read.
    pub unreadable: Vec<String>,
}

/// A mistake of the review that a tester pointed out.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Candidate {
    pub id: String,
    /// A bug that the review missed. Otherwise, a risk that was none.
    pub missed: bool,
    pub title: String,
    pub reason: Option<String>,
    pub marked_at: String,
    pub run_id: String,
    pub repo_name: String,
    pub change_title: String,
    /// Empty when any of the changed lines may be at fault.
    pub citations: Vec<Citation>,
    /// For a missed bug: the words that its fixture gets unless others are given.
    pub named_by: Vec<String>,
    pub diffs: Vec<FileDiff>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CandidateRef {
    pub candidate_id: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FixtureOrder {
    pub candidate_id: String,
    /// Default: the lines that it cites, or else all its changed lines.
    #[serde(default)]
    #[ts(optional)]
    pub at: Option<Vec<Place>>,
    /// For a missed bug: a risk finds it only with one of these words. Default: the candidate's.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub named_by: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MissedBug {
    pub run_id: String,
    /// The changed file that holds it.
    pub path: String,
    pub what: String,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct FixtureRef {
    pub name: String,
}

#[derive(Debug, Serialize, TS)]
pub struct FixturePage {
    pub facts: FixtureFacts,
    pub diffs: Vec<FileDiff>,
}

#[derive(Debug, Serialize, TS)]
pub struct ExportedFixtures {
    pub folder: String,
    pub written: Vec<String>,
    /// The folder has another text under these names, and it was left alone.
    pub kept: Vec<String>,
}

#[derive(Debug, Clone, Default, Deserialize, TS)]
pub struct EvalOrder {
    #[serde(default)]
    #[ts(as = "Option<ReviewOptions>", optional)]
    pub options: ReviewOptions,
    /// Default: 1.
    #[serde(default)]
    #[ts(optional)]
    pub runs: Option<usize>,
    /// Fixtures or groups. Default: all.
    #[serde(default)]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub only: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EvalStatus {
    /// Set while an eval that this process started is running.
    pub progress: Option<EvalProgress>,
    /// Why the last one has no result.
    pub error: Option<Error>,
    pub newest_result_id: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResultRef {
    pub result_id: String,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResultPair {
    pub before_id: String,
    pub after_id: String,
}
