//! The file of `--resume`: a key and a score to a line, so that a long run can be stopped.

use std::path::Path;

use localdost_domain::{Result, TestOptions, steady_id};
use serde_json::json;

use super::{Case, CaseScore};
use crate::{Reviewer, journal::Journal};

#[derive(Default)]
pub struct SavedScores(Journal<CaseScore>);

impl SavedScores {
    pub fn open(file: &Path) -> Result<Self> {
        Journal::open(file, "--resume", "score").map(Self)
    }

    /// A score is reused only for the same case and settings. One with a problem is not kept.
    pub(super) fn or_score(
        &self,
        reviewer: &Reviewer<'_>,
        case: &Case,
        tests: &TestOptions,
        score: impl FnOnce() -> Result<CaseScore>,
    ) -> Result<CaseScore> {
        let lenses: Vec<_> = reviewer.lenses.iter().map(|it| &it.text).collect();
        let all = json!([case, tests, reviewer.model_name(), reviewer.options, lenses]);
        let key = steady_id("score", &[&all.to_string()]);
        if let Some(saved) = self.0.get(&key) {
            return Ok(saved);
        }
        let score = score()?;
        if score.problem.is_none() {
            self.0.keep(&key, &score)?;
        }
        Ok(score)
    }
}
