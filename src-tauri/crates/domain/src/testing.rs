//! What a review knows about the repo's automated tests.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Citation;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    pub file: String,
    /// The test's own name, without its suites.
    pub title: String,
    pub outcome: Outcome,
    /// `None` when it was not run on the base.
    pub on_base: Option<BaseOutcome>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    Flaky,
    Skipped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum BaseOutcome {
    Passed,
    Failed,
    Absent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct TestCounts {
    pub passed: usize,
    pub failed: usize,
    pub flaky: usize,
    pub skipped: usize,
}

impl TestCounts {
    pub fn of(tests: &[TestResult]) -> Self {
        let count = |outcome| tests.iter().filter(|test| test.outcome == outcome).count();
        Self {
            passed: count(Outcome::Passed),
            failed: count(Outcome::Failed),
            flaky: count(Outcome::Flaky),
            skipped: count(Outcome::Skipped),
        }
    }

    /// A skipped test did not run.
    pub fn ran(self) -> usize {
        self.passed + self.failed + self.flaky
    }
}

/// A test that the change leaves alone and may break.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestAtRisk {
    pub id: String,
    pub file: String,
    /// `None` when it is about the whole file.
    pub title: Option<String>,
    /// A whole sentence with no file name.
    pub reason: String,
    /// The test uses something that the change removes, so it belongs under Tests to update.
    pub needs_update: bool,
    /// The changed line that puts it at risk.
    pub citation: Citation,
}

/// A changed line that no test guards.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestGap {
    pub path: String,
    pub line: u32,
    pub reason: GapReason,
    pub area: String,
    /// A whole sentence.
    pub detail: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum GapReason {
    NoTest,
    Uncovered,
    MutantSurvived,
}
