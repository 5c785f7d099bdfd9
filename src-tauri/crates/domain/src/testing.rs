//! What a review knows about the repo's automated tests.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Attempts, CheckResult, Citation};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestResult {
    /// From its file, suites and title, so it holds across runs.
    pub id: String,
    /// Empty when its framework does not say.
    pub file: String,
    /// The test's own name, without its suites.
    pub title: String,
    /// The outermost first.
    pub suites: Vec<String>,
    /// What it checks in plain words, such as `Checkout: a coupon lowers the total`.
    pub label: String,
    /// The name of the suite run that it came from.
    pub source: String,
    /// The name of the Tests repo that holds it. `file` is then a path in that repo.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tests_repo: Option<String>,
    pub outcome: Outcome,
    /// `None` when it was not run on the base.
    pub on_base: Option<BaseOutcome>,
    pub ms: Option<f64>,
    /// Set for a failed or a flaky test.
    pub failure: Option<TestFailure>,
    /// Why a skipped test did not run, where its framework says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub skip: Option<Skip>,
    /// Set when it has been flaky in earlier runs of this repo.
    pub history: Option<TestHistory>,
    /// Set when it is no test. Such a result may be listed only while it fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub stands_for: Option<StandsFor>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum StandsFor {
    /// What must work before tests can run, such as an install or the loading of a file.
    Start,
    /// The exit code of a command that runs tests.
    Command,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Skip {
    pub kind: SkipKind,
    /// The test's own words. May be empty.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum SkipKind {
    /// The repo marks it as skipped, always or under a condition.
    #[default]
    Marked,
    /// It failed, as its marker said that it would.
    ExpectedFailure,
    ToDo,
    /// A name filter, or an `only` on another test, leaves it out.
    Filtered,
    /// Its list of parameters is empty.
    NoCases,
    /// Its file's process exited before the first test.
    Exited,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TestFailure {
    pub blame: Blame,
    /// Why it is read that way, in whole sentences.
    pub verdict: String,
    pub attempts: Attempts,
    pub message: String,
    /// From the assertion.
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The stack trace, and what the test printed.
    pub output: String,
    /// The bug that it shows.
    pub bug_id: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Blame {
    /// It passes on the base, and fails each time with the change.
    Regression,
    /// The change adds or edits it, and the new code does not do what it asks.
    NewTest,
    /// It fails on the base too.
    OldFailure,
    Flaky,
    /// The test or its set-up is at fault, and not the product.
    TestFault,
    /// A linter or a type checker in the test script objects to the change.
    Lint,
    /// It is not judged yet, or could not be run on the base.
    #[default]
    Unknown,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TestHistory {
    pub runs: u32,
    pub flaky: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Passed,
    Failed,
    Flaky,
    #[default]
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
        Self::among(tests.iter())
    }

    /// Those of the repo's own tests, and those of its Tests repo.
    pub fn apart(tests: &[TestResult]) -> [Self; 2] {
        let of = |outside| tests.iter().filter(move |test| test.tests_repo.is_some() == outside);
        [false, true].map(|outside| Self::among(of(outside)))
    }

    fn among<'t>(tests: impl Iterator<Item = &'t TestResult> + Clone) -> Self {
        let count = |outcome| tests.clone().filter(|test| test.outcome == outcome).count();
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
    /// Set when the test ran.
    pub result: Option<CheckResult>,
}

impl TestAtRisk {
    /// Once it has run, its result says more than the guess.
    pub fn is_open(&self) -> bool {
        self.result.is_none() || self.needs_update
    }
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
