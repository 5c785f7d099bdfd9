//! What the PR's own CI says, and results that were made on another machine.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    BehaviorChange, Bug, FileCoverage, Outcome, Probes, SuiteRun, TestCounts, TestResult,
    words::list,
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Ci {
    /// The jobs of the reviewed head, by name.
    pub jobs: Vec<CiJob>,
    /// Why the jobs could not be listed, in whole sentences.
    pub unread: Option<String>,
    /// The titles of the items whose tests have no result while a job is still running.
    pub waiting: Vec<String>,
    /// Set when the test results were made elsewhere.
    pub adopted: Option<Adoption>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CiJob {
    pub name: String,
    pub url: Option<String>,
    /// In GitHub's words, such as `success` or `timed_out`. `None` while it is queued or running.
    pub conclusion: Option<String>,
    /// The test lines of its log.
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    /// The titles of the first few that failed.
    pub failures: Vec<String>,
    /// Why its log was not read, or not all of it, in whole sentences.
    pub note: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "from", rename_all = "kebab-case")]
pub enum Adoption {
    /// A run of localdost's workflow on GitHub Actions.
    Workflow {
        id: u64,
        url: String,
    },
    File {
        name: String,
    },
}

impl Ci {
    /// Those that printed a line for a test that ran.
    pub fn jobs_with_tests(&self) -> impl Iterator<Item = &CiJob> {
        self.jobs.iter().filter(|job| job.passed + job.failed > 0)
    }

    pub fn counts(&self) -> TestCounts {
        let sum = |of: fn(&CiJob) -> u32| self.jobs.iter().map(|job| of(job) as usize).sum();
        let (passed, failed) = (sum(|job| job.passed), sum(|job| job.failed));
        TestCounts { passed, failed, flaky: 0, skipped: sum(|job| job.skipped) }
    }

    /// Why the items in `waiting` have no result.
    pub fn still_running(&self) -> Option<String> {
        let running = self.jobs.iter().filter(|job| job.conclusion.is_none());
        match &running.map(|job| job.name.as_str()).take(5).collect::<Vec<_>>()[..] {
            [] => None,
            [only] => Some(format!("The CI job {only} is still running.")),
            names => Some(format!("The CI jobs {} are still running.", list(names))),
        }
    }
}

/// A job with the tests that its log names.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CiLog {
    pub job: CiJob,
    pub tests: Vec<CiTest>,
    /// The log goes on past what was read.
    pub is_cut: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CiTest {
    /// As printed, which may be from a package's own folder.
    pub file: Option<String>,
    /// With its suites where the line has them. Empty when the line sums up a file.
    pub title: String,
    pub outcome: Outcome,
    /// How many tests the line stands for.
    pub count: u32,
}

/// The part of a `--format json` file that running code has made. It is untrusted, and its other
/// fields are never read: the options, the paths, the dot, the artifacts and the conclusion.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RanElsewhere {
    pub base: Option<String>,
    pub head: Option<String>,
    #[serde(default)]
    pub tests_state: crate::TestsState,
    pub tests: Vec<TestResult>,
    pub tests_not_run: Option<String>,
    pub suites: Vec<SuiteRun>,
    pub bugs: Vec<Bug>,
    pub behavior_changes: Vec<BehaviorChange>,
    #[serde(default)]
    pub probes: Probes,
    pub suggestions: Vec<String>,
    pub coverage: Vec<FileCoverage>,
    pub incomplete: Vec<String>,
}
