//! What a review finds. All text in these types is plain text, never Markdown or HTML, and may
//! hold words from the repo.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{DiffLine, IssueLink, Side, words::told_apart};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Info,
    Low,
    #[default]
    Medium,
    High,
    Critical,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl FromStr for Severity {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Info, Self::Low, Self::Medium, Self::High, Self::Critical]
            .into_iter()
            .find(|severity| severity.as_str().eq_ignore_ascii_case(text))
            .ok_or_else(|| "use critical, high, medium, low or info".to_owned())
    }
}

/// What a signal or a risk is about.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    TS,
    schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Security,
    Auth,
    Money,
    Migration,
    RouteChanged,
    ResponseShape,
    Concurrency,
    Dates,
    FeatureFlag,
    UiState,
    ValidationChanged,
    Robustness,
    SelectorDrift,
    Test,
    Other,
}

impl Kind {
    /// The name in JSON and in a lens file.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Security => "security",
            Self::Auth => "auth",
            Self::Money => "money",
            Self::Migration => "migration",
            Self::RouteChanged => "route_changed",
            Self::ResponseShape => "response_shape",
            Self::Concurrency => "concurrency",
            Self::Dates => "dates",
            Self::FeatureFlag => "feature_flag",
            Self::UiState => "ui_state",
            Self::ValidationChanged => "validation_changed",
            Self::Robustness => "robustness",
            Self::SelectorDrift => "selector_drift",
            Self::Test => "test",
            Self::Other => "other",
        }
    }
}

/// A changed line. `path` is the file's `path` in the change, on either side.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Citation {
    pub path: String,
    pub line: u32,
    pub side: Side,
}

/// Something that could go wrong for a user. It is never deleted, only hidden with a reason.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Risk {
    /// From the risk's kind, file and code, so that it holds when lines move.
    pub id: String,
    pub kind: Kind,
    pub severity: Severity,
    pub confidence: f64,
    /// A short sentence with no full stop and no file name.
    pub title: String,
    /// What the code shows. May name files and symbols.
    pub why: String,
    /// What a user would see.
    pub user_impact: String,
    pub area: String,
    /// `lens:<name>`, `signal:<name>`, `security:<question id>`, `reviewer` or `prompt_injection`.
    pub source: String,
    pub status: RiskStatus,
    pub shown: bool,
    pub hidden_reason: Option<String>,
    /// Whether the risk fails the check, by `blockOn`.
    pub blocking: bool,
    /// Never empty. The first is the main one.
    pub citations: Vec<Citation>,
    /// The diff around the main citation.
    pub excerpt: Vec<DiffLine>,
    /// A model raised it, and not a rule.
    #[serde(default)]
    pub by_model: bool,
    /// It shows, or would but for the verifier or a test that proved it.
    #[serde(default)]
    pub shown_before_verifier: bool,
    /// One concrete input that breaks the code, by a model's reading.
    #[serde(default)]
    pub failing_input: Option<String>,
    /// The right result for that input.
    #[serde(default)]
    pub expected: Option<String>,
    #[serde(default)]
    pub verifier_reason: Option<String>,
}

impl Risk {
    /// Opens the `why` of a rule's risk.
    pub const GUESS_LABEL: &str = "Rule-based guess, not verified:";
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RiskStatus {
    /// Nothing has checked it: a rule's guess, or a model's with no verifier.
    Unverified,
    Confirmed,
    Uncertain,
    Refuted,
}

/// A fact that a script saw on a changed line, and what became of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Signal {
    /// As in [`Risk::source`].
    pub source: String,
    pub kind: Kind,
    pub detail: String,
    pub citation: Citation,
    /// Why it raised no risk.
    pub dropped: Option<String>,
}

/// A thing to try by hand. One with no steps and no expected result is no task for a tester.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Check {
    /// From its rule and its place in the code, so that a tick carries over.
    /// Letters, digits and `-` only.
    pub id: String,
    /// Opens with the action. No full stop.
    pub title: String,
    pub area: String,
    /// The flow or the screen where the tester starts, when one is known.
    pub start_at: Option<String>,
    /// Whole sentences.
    pub steps: Vec<String>,
    pub test_data: Option<String>,
    /// A whole sentence.
    pub expected: Option<String>,
    /// The description says that the change does this on purpose.
    pub on_purpose: bool,
    /// The risks that it tests. Empty for a general idea about a changed area.
    pub risk_ids: Vec<String>,
    /// The line that it tests, where it tests no risk.
    #[serde(default)]
    pub citation: Option<Citation>,
    /// An automated test that does what the item asks.
    pub existing_test: Option<ExistingTest>,
    /// Set once a result has settled it.
    pub result: Option<CheckResult>,
}

impl Check {
    /// Whether a person still has to try it.
    pub fn is_task(&self) -> bool {
        self.result.is_none() && (!self.steps.is_empty() || self.expected.is_some())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ExistingTest {
    pub file: String,
    /// `None` for every test in the file.
    pub title: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CheckResult {
    pub passed: bool,
    /// Where the result comes from, as a whole sentence.
    pub note: String,
}

/// A finding with no concrete expected result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub id: String,
    pub text: String,
    pub risk_ids: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Bug {
    /// One that was found by reading has the id of its risk.
    pub id: String,
    pub title: String,
    pub severity: Severity,
    pub areas: Vec<String>,
    pub expected: String,
    pub actual: String,
    pub steps: Vec<String>,
    pub evidence: Evidence,
    /// What the test or the reproducer printed.
    pub output: String,
    /// How often it failed, when something ran.
    pub attempts: Option<Attempts>,
    pub citations: Vec<Citation>,
    /// All the lines to undo for its test to pass, such as `src/total.js:6-8`. `citations` has
    /// only the most telling of them.
    #[serde(default)]
    pub cause: Option<String>,
    /// The functions that those lines are in. Empty when that is not known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    pub functions: Vec<String>,
    /// What became of its bug report, as a whole sentence. Only a dot drafts one.
    pub report: Option<String>,
    /// Of a behavior change with the same cause.
    #[serde(default)]
    pub reproducer: Option<Reproducer>,
    #[serde(default)]
    pub filed: Option<FiledAs>,
}

/// The issue that a tracker has for a bug.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FiledAs {
    #[serde(flatten)]
    pub issue: IssueLink,
    /// The issue is open, and this run is new evidence for it.
    pub is_repeat: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Evidence {
    Test,
    Reproducer,
    Reading,
    /// A Fail by hand, or This is a bug.
    Tester,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Attempts {
    pub failed: u32,
    pub total: u32,
}

/// One input for which the old and the new code give different results.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct BehaviorChange {
    pub id: String,
    pub title: String,
    pub path: String,
    pub line: u32,
    pub input: String,
    pub before: String,
    pub after: String,
    pub shown: bool,
    pub reproducer: Option<Reproducer>,
    /// The base's test that shows it, where one does.
    pub test_id: Option<String>,
    /// A model worked it out from the code, and nothing ran.
    #[serde(default)]
    pub by_reading: bool,
    /// Whether a model thinks it intended, in whole sentences. It hides nothing.
    #[serde(default)]
    pub opinion: Option<String>,
    /// For one that a probe found: the run of changed lines that causes it.
    #[serde(default)]
    pub citations: Vec<Citation>,
    /// The same for each example of one fault in one edit, wherever its lines move.
    #[serde(default)]
    pub cause: Option<String>,
    /// The shown risk that cites one of its lines.
    #[serde(default)]
    pub risk_id: Option<String>,
    /// The bug that it is folded into, as a failed test shows its cause.
    #[serde(default)]
    pub bug_id: Option<String>,
    /// A tester said so of these values.
    #[serde(default)]
    pub intended: bool,
}

impl BehaviorChange {
    /// A probe found it. One that was adopted from CI has no reproducer.
    pub fn is_probed(&self) -> bool {
        self.reproducer.is_some() || self.cause.is_some()
    }

    /// Before and Now, from what a reproducer printed. Long ones are cut around their difference.
    pub fn values(before: &str, after: &str) -> (String, String) {
        const LONGEST: usize = 2_000;
        if [before, after].iter().any(|it| it.chars().count() > LONGEST) {
            return told_apart(before, after, LONGEST);
        }
        (before.to_owned(), after.to_owned())
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reproducer {
    pub file_name: String,
    pub source: String,
    pub command: Vec<String>,
}
