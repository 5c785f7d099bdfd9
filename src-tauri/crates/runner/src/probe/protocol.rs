//! What an engine is asked, and what it answers. The answer is a stranger's text.

use localdost_domain::{NotProbed, Probed, Reproducer};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default)]
pub struct Job {
    pub files: Vec<ProbedFile>,
    /// Each renamed file in the engine's language, edited or not.
    pub moves: Vec<MovedFile>,
    /// Test files that reach them, the nearest first.
    pub tests: Vec<String>,
    pub changed_tests: Vec<String>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProbedFile {
    pub path: String,
    /// `None` for a new file.
    pub old_path: Option<String>,
    pub deleted: bool,
    pub hunks: Vec<ProbedHunk>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MovedFile {
    pub old_path: String,
    pub path: String,
}

/// One run of changed lines that is more than formatting or comments.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ProbedHunk {
    pub id: usize,
    pub new_lines: Vec<u32>,
    pub old_lines: Vec<u32>,
    /// The head's line to cite.
    pub line: u32,
}

/// An input to start from. It is data, and never evaluated.
#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    pub path: String,
    pub function: String,
    pub arguments: Vec<serde_json::Value>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Findings {
    /// The best first.
    pub differences: Vec<Difference>,
    pub probed: Vec<Probed>,
    pub not_probed: Vec<NotProbed>,
    pub calls: u32,
    pub(super) finished: bool,
    /// Some changed code went unprobed, or a difference unconfirmed, for lack of time.
    pub ran_out_of_time: bool,
    /// Why nothing could run, in whole sentences.
    pub problem: Option<String>,
    /// Why the search did not come to its end.
    #[serde(skip)]
    pub cut_short: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Difference {
    pub line: u32,
    pub hunk: usize,
    pub function: String,
    pub title: String,
    pub input: String,
    pub kind: String,
    /// From 0 to 1: how likely it is a regression.
    pub score: f64,
    pub reproducer: Reproducer,
}

impl Findings {
    pub fn none(problem: String) -> Self {
        Self { problem: Some(problem), ..Self::default() }
    }
}
