//! What every framework and every report format is read into.

use std::{collections::BTreeMap, path::PathBuf};

use localdost_domain::Skip;
use serde::Deserialize;

/// Names one test on either side of a change, so it holds no line number and no scratch path.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestId {
    /// From the repo's root, with `/`. Empty when the framework does not say.
    pub file: String,
    /// The enclosing groups or classes, the outermost first.
    pub suites: Vec<String>,
    /// The test's own name. Empty when the case stands for a whole file or package.
    pub title: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Case {
    pub id: TestId,
    pub status: Status,
    pub ms: Option<f64>,
    /// Set for a failed test, and for a flaky one where its failure is known.
    pub failure: Option<Failure>,
    /// Why a skipped test did not run, where its framework says.
    pub skip: Option<Skip>,
    /// Screenshots, traces and videos inside the workspace. The next run may overwrite them.
    pub attachments: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Passed,
    Failed,
    /// It failed, then passed when its own framework tried again.
    Flaky,
    /// Also a to-do test and an expected failure.
    Skipped,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub fault: Fault,
    /// The error's own message.
    pub message: String,
    /// The stack trace, and what the test printed.
    pub detail: String,
    /// The two values of the assertion, as the language prints them.
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// A line in which the run logs a failed connection that no test's error speaks of.
    pub failed_connection: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fault {
    Assertion,
    /// Any other exception, panic or crash in the test's body.
    #[default]
    Error,
    /// A fixture or a hook failed.
    Setup,
    /// The file or package did not load or compile, so its tests never started.
    Load,
    Timeout,
    /// It is marked as a known failure, and passed.
    UnexpectedPass,
    /// A command failed, and nothing shows that a test did.
    Command,
    /// A linter, a formatter, a type checker or a coverage limit in the test script failed.
    Lint,
}

/// Hits for each line that can run, by the path that the report gives.
pub type Coverage = BTreeMap<String, BTreeMap<u32, u64>>;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Results {
    pub cases: Vec<Case>,
    /// Empty where it was not asked for, or the framework cannot collect it.
    pub coverage: Coverage,
    /// Whole sentences, when the run ended early and some tests have no result.
    pub cut_short: Option<String>,
    /// Commands that would have been a failed case, had they gone wrong. They count as no test.
    pub passed_commands: Vec<TestId>,
    /// How many tests passed by its closing lines, where a command lists none of them.
    pub counted: Option<usize>,
    /// Whether the tests added, changed or removed a file of the checkout.
    pub touched_files: bool,
}

impl Case {
    pub fn new(id: TestId, status: Status) -> Self {
        Self { id, status, ms: None, failure: None, skip: None, attachments: Vec::new() }
    }

    pub fn failed(id: TestId, failure: Failure) -> Self {
        Self { failure: Some(failure), ..Self::new(id, Status::Failed) }
    }
}
