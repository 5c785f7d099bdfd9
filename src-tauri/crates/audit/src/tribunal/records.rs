//! The three kinds of record on disk. Their field names are a public format.

use localdost_domain::{CodePlace, Severity};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::findings::Effort;

/// `finding/v1`
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Finding {
    pub schema: String,
    pub id: String,
    pub lens: String,
    #[serde(flatten)]
    pub claim: Claim,
    /// Always false, as a lens only reads.
    pub observed: bool,
    pub dedup_key: String,
    pub created_at: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Claim {
    /// An order that says what to change, such as "Check the owner before deleting an invoice".
    pub title: String,
    pub category: Category,
    pub severity: Level,
    /// From 0 to 1.
    pub confidence: f64,
    pub locations: Vec<Location>,
    /// The fewest lines of code that show it, and a sentence or two.
    pub evidence: String,
    /// What breaks, or what it costs.
    pub impact: String,
    /// The shape of the remedy, and no patch.
    pub recommendation: String,
    /// Checks that show when it is mended.
    #[serde(default)]
    pub acceptance_criteria: Vec<String>,
    pub effort: Effort,
    /// Leave it empty.
    #[serde(default)]
    pub depends_on: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Category {
    Security,
    Reliability,
    Performance,
    Architecture,
    Observability,
    Maintainability,
    Testing,
    Dependency,
    Migration,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Low,
    Medium,
    High,
    Critical,
}

impl From<Level> for Severity {
    fn from(level: Level) -> Self {
        [Self::Low, Self::Medium, Self::High, Self::Critical][level as usize]
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) struct Location {
    pub path: String,
    /// Such as "42" or "42-58".
    pub lines: String,
}

impl Location {
    pub fn place(&self) -> Option<CodePlace> {
        let (first, last) = self.lines.split_once(['-', '–']).unwrap_or((&self.lines, &self.lines));
        let (line, end_line) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
        (line <= end_line).then(|| CodePlace { path: self.path.clone(), line, end_line })
    }
}

impl Claim {
    pub fn places(&self) -> Vec<CodePlace> {
        self.locations.iter().filter_map(Location::place).collect()
    }
}

/// `triage/v1`. A later line for a finding replaces an earlier one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Triage {
    pub schema: String,
    pub id: String,
    pub decision: Decision,
    pub final_severity: Level,
    pub final_confidence: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counter_argument: Option<String>,
    pub rationale: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub duplicate_of: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub issue_ref: Option<String>,
    pub decided_at: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Decision {
    /// Real, with a clear fix of its own.
    Keep,
    /// Real, and one fix serves it and others. Give them all one group.
    Combine,
    /// The same fault as an earlier finding.
    Duplicate,
    /// Not real.
    FalsePositive,
    /// Real, and not for now.
    Defer,
    /// Real, and the code shows that the team lives with it on purpose.
    AcceptRisk,
    /// Real and weighty, but the remedy is a choice of design.
    #[serde(rename = "decision-required")]
    NeedsChoice,
    /// The code shown cannot settle it.
    Investigate,
}

impl Decision {
    pub const ALL: [Self; 8] = [
        Self::Keep,
        Self::Combine,
        Self::Duplicate,
        Self::FalsePositive,
        Self::Defer,
        Self::AcceptRisk,
        Self::NeedsChoice,
        Self::Investigate,
    ];

    pub fn is_kept(self) -> bool {
        matches!(self, Self::Keep | Self::Combine)
    }
}

/// The word that an enum has on disk.
pub(super) fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().to_owned()
}

/// `run/v1`
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Event {
    pub schema: String,
    pub event: EventKind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wave: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lens: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The files that a lens read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface_seen: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub findings: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// For `run-started`, the estimate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokens: Option<u64>,
    pub at: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum EventKind {
    RunStarted,
    LensLaunched,
    LensSkipped,
    LensCompleted,
    WaveFlushed,
    WaveTriaged,
    ReportWritten,
    IssuesFiled,
    RunAborted,
}

impl Event {
    pub fn now(event: EventKind) -> Self {
        Self {
            schema: "run/v1".to_owned(),
            event,
            wave: None,
            lens: None,
            detail: None,
            surface_seen: None,
            findings: None,
            model: None,
            tokens: None,
            at: crate::now(),
        }
    }
}

/// The `detail` of `run-started`, as JSON.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Plan {
    pub scope: String,
    pub lines: u64,
    pub waves: Vec<Vec<String>>,
}

impl Plan {
    pub fn lenses(&self) -> impl Iterator<Item = &String> {
        self.waves.iter().flatten()
    }

    pub fn wave_of(&self, lens: &str) -> Option<u32> {
        (1..).zip(&self.waves).find(|(_, lenses)| lenses.iter().any(|it| it == lens)).map(|it| it.0)
    }
}
