//! How tests are run, and the record of what ran.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Error, Result, Side, Snapshot, TestHistory};

const LARGEST_BUDGET_SECONDS: u32 = 86_400;

/// All that a review needs to run tests.
pub struct Testing<'a> {
    pub options: &'a TestOptions,
    /// Holds the scratch checkouts and the installed dependencies.
    pub data_dir: &'a Path,
    /// Made when the first artifact is kept.
    pub artifacts_dir: &'a Path,
    /// Reports made elsewhere.
    pub junit: &'a [PathBuf],
    pub coverage: &'a [PathBuf],
    /// The app came from a desktop launcher, so the login shell knows better where tools are.
    pub ask_login_shell: bool,
    /// This repo's tests that have been flaky before, by id.
    pub flaky_before: &'a (dyn Fn() -> HashMap<String, TestHistory> + Sync),
    pub tests_repo: Option<OutsideTests<'a>>,
    /// Leaves out the work that can show no bug and no behavior change, such as coverage.
    pub findings_only: bool,
}

/// The files of a Tests repo: end-to-end tests that are kept apart from the code.
#[derive(Clone, Copy)]
pub struct OutsideTests<'a> {
    pub name: &'a str,
    pub files: &'a dyn Snapshot,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct TestOptions {
    pub scope: TestScope,
    pub allow_network: bool,
    /// Run the tests even where no sandbox works, without asking.
    pub allow_unsandboxed: bool,
    /// A running environment for browser tests, in place of starting the app.
    pub app_url: Option<String>,
    /// For each command. Default: that of the `tests:` block, or else 600.
    pub timeout_seconds: Option<u32>,
    /// For each command with all that it starts.
    pub memory_mb: u32,
    /// For all that runs after the first report, without its installs. 0 turns that off.
    pub budget_seconds: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum TestScope {
    None,
    /// A quick look: only the tests that are known to reach the change.
    Selected,
    /// Those that reach the change first, and then the rest.
    All,
}

/// How far the tests had come when a report was made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum TestsState {
    /// The report holds the reading of the code, and no test has a result yet.
    Waiting,
    /// The tests that reach the change have their results, and the rest still run.
    Running,
    /// A cancel or a crash ended them.
    Stopped,
    #[default]
    Done,
}

impl TestsState {
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Waiting | Self::Running)
    }
}

impl Default for TestOptions {
    fn default() -> Self {
        Self {
            scope: TestScope::All,
            allow_network: false,
            allow_unsandboxed: false,
            app_url: None,
            timeout_seconds: None,
            memory_mb: 6144,
            budget_seconds: 60,
        }
    }
}

impl TestOptions {
    pub fn validate(&self) -> Result<()> {
        if let Some(url) = self.app_url.as_deref().filter(|url| !is_web_address(url)) {
            return Err(Error::bad_input(
                format!("appUrl is {url:?}, which is no web address."),
                "Give one that starts with http:// or https://.",
            )
            .window_message("The app's address is no web address."));
        }
        if self.timeout_seconds == Some(0) {
            return Err(Error::bad_input("timeoutSeconds is 0.", "Give at least 1 second.")
                .window_message("The timeout is 0."));
        }
        if self.memory_mb < 64 {
            let message = format!("memoryMb is {}, which no test can run in.", self.memory_mb);
            return Err(Error::bad_input(message, "Give at least 64.")
                .window_message("The memory limit is too low for any test."));
        }
        if self.budget_seconds > LARGEST_BUDGET_SECONDS {
            let message = format!("budgetSeconds is {}, which is over a day.", self.budget_seconds);
            return Err(Error::bad_input(message, format!("Give 0 to {LARGEST_BUDGET_SECONDS}."))
                .window_message("The time budget is over a day."));
        }
        Ok(())
    }
}

pub fn is_web_address(url: &str) -> bool {
    let rest = url.strip_prefix("http://").or_else(|| url.strip_prefix("https://"));
    rest.is_some_and(|rest| !rest.is_empty() && !rest.contains(char::is_whitespace))
}

/// The `tests:` block of `.localdost/review.yml`. Commands are shell lines, run from the root.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct TestSetup {
    /// Runs once in each checkout, after the dependencies are in place.
    pub setup: Option<String>,
    /// Replaces the frameworks that would be detected.
    pub command: Option<String>,
    /// Globs of the reports that `command` writes.
    pub junit: Vec<String>,
    pub coverage: Vec<String>,
    pub env: BTreeMap<String, String>,
    /// In seconds.
    pub timeout: Option<u32>,
    /// Starts the app for browser tests. It is ready when `ready_url` answers.
    pub start: Option<String>,
    pub ready_url: Option<String>,
}

/// What one framework was asked to run in one folder, or one JUnit report that was read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SuiteRun {
    /// Such as `pytest`, `Vitest in packages/web` or a report's file name.
    pub name: String,
    /// Why every test ran, as a whole sentence. `None` when only `selected` ran.
    pub whole_because: Option<String>,
    /// The test files that reach the change. They run first.
    pub selected: Vec<SelectedTest>,
    /// How many of its test files [`TestScope::Selected`] left out. A suite that only runs whole
    /// counts as one.
    #[serde(default)]
    pub files_not_selected: u32,
    /// The tests that ran on the base, and do not run with the change.
    #[serde(default)]
    pub missing: Vec<MissingTest>,
    /// Why none of its tests ran, in whole sentences.
    pub not_run: Option<String>,
    /// Why some of its tests have no result, each in whole sentences.
    pub left_out: Vec<String>,
    /// Whole sentences, such as on a fallback.
    pub notes: Vec<String>,
    /// The first run at head, without the install.
    pub ms: f64,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SelectedTest {
    pub file: String,
    /// A whole sentence.
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MissingTest {
    pub test_id: String,
    /// As the base has it.
    pub file: String,
    pub title: String,
    pub cause: MissingCause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum MissingCause {
    Skipped,
    /// The change deletes it, or its whole file.
    Removed,
    /// Its file has a name or a place that the test command does not look at.
    Renamed,
    /// Its file is as before, and a filter, a setting or an `only` leaves it out.
    Filtered,
}

/// Whether tests ran a file's added lines. A line that cannot run is in neither list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct FileCoverage {
    pub path: String,
    /// `false` when no report names the file: its lines are neither covered nor uncovered.
    pub known: bool,
    pub covered: Vec<u32>,
    pub uncovered: Vec<u32>,
}

/// A file that a test left, kept with the run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    /// Its name in the run's folder. Letters, digits, `-` and one `.` only.
    pub id: String,
    pub kind: ArtifactKind,
    pub test_id: String,
    /// The test's label.
    pub title: String,
    /// The name that the test gave it.
    pub file_name: String,
    /// `old` for the base, `new` for the head.
    pub side: Side,
    pub bytes: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ArtifactKind {
    /// A PNG or a JPEG.
    Screenshot,
    Trace,
    Video,
}
