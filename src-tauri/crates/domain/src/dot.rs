//! A dot: a named watcher of repos, with its options and its rules.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{ActionKind, GithubRepo, ReviewOptions, TestOptions, Tracker};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Dot {
    pub id: String,
    #[serde(flatten)]
    pub settings: DotSettings,
    pub paused: bool,
    pub created_at: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct DotSettings {
    /// Default: the first repo's name.
    pub name: String,
    pub repos: Vec<DotRepo>,
    pub review: ReviewOptions,
    /// The rule for Run untrusted code replaces `allowUnsandboxed`.
    pub tests: TestOptions,
    pub tests_repo: Option<TestsRepo>,
    /// Take a PR's test results from localdost's workflow on GitHub Actions, where they can be believed.
    pub adopt_ci: bool,
    pub tracker: Tracker,
    pub rules: Rules,
    /// Nothing is filed or posted, whatever the tracker. Its model is still asked.
    pub demo_mode: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotRepo {
    /// A local clone. For a GitHub repo, localdost fills in the path of its own clone.
    #[serde(default)]
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub github: Option<GithubRepo>,
    /// The branch that changes go into. Default: the clone's default branch.
    #[serde(default)]
    pub base: Option<String>,
}

impl DotRepo {
    /// Its address on GitHub, or else its path.
    pub fn place(&self) -> String {
        self.github.as_ref().map_or_else(|| self.path.clone(), GithubRepo::to_string)
    }
}

/// End-to-end tests that are kept apart from the code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct TestsRepo {
    pub path: String,
    /// Default: the clone's default branch.
    #[serde(default)]
    pub branch: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Rule {
    Allow,
    Ask,
    Never,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Rules {
    pub file_defect: Rule,
    pub issue_create: Rule,
    pub ticket_comment: Rule,
    pub run_untrusted: Rule,
    pub post_report: Rule,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            file_defect: Rule::Ask,
            issue_create: Rule::Ask,
            ticket_comment: Rule::Ask,
            run_untrusted: Rule::Ask,
            post_report: Rule::Allow,
        }
    }
}

impl Rules {
    pub fn of(&self, kind: ActionKind) -> Rule {
        match kind {
            ActionKind::FileDefect => self.file_defect,
            ActionKind::IssueCreate => self.issue_create,
            ActionKind::TicketComment => self.ticket_comment,
            ActionKind::RunUntrusted => self.run_untrusted,
            ActionKind::PostReport => self.post_report,
            ActionKind::AuditPause => Rule::Ask,
        }
    }
}

/// A branch and its newest commit, whether the clone has it locally or from a remote.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BranchTip {
    /// Without the remote's name.
    pub name: String,
    pub commit: String,
    /// In Unix seconds.
    pub committed_at: i64,
    /// The first line of the commit's message.
    pub title: String,
}
