use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{DiffLine, Severity};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct AuditFinding {
    /// Short, and unique in its audit: `appsec-001`, `DD-C004`.
    pub id: String,
    /// The same in a later audit, while its lane and its code are.
    pub key: String,
    /// The reviewers that raised it.
    pub lanes: Vec<String>,
    pub severity: Severity,
    pub confidence: Option<Confidence>,
    pub category: String,
    pub title: String,
    pub evidence: String,
    pub impact: String,
    /// For a question, its options.
    pub recommendation: String,
    pub acceptance: Vec<String>,
    /// `S`, `M` or `L`.
    pub effort: Option<String>,
    pub places: Vec<CodePlace>,
    /// The code around the first place, as the reviewer saw it.
    pub excerpt: Vec<DiffLine>,
    pub standing: FindingStanding,
    /// The protocol's own word for that, such as `accept-risk`.
    pub verdict: String,
    pub reason: Option<String>,
    pub counter_argument: Option<String>,
    /// Findings of one group become one issue.
    pub group: Option<String>,
    /// Its issue carries this, so that a later audit finds it.
    pub dedup_key: String,
    pub is_security: bool,
    /// A person's reason.
    pub not_a_risk: Option<String>,
    pub filing: Option<Filing>,
}

impl AuditFinding {
    pub fn verdict_in_words(&self) -> String {
        self.verdict.to_lowercase().replace('_', " ")
    }

    /// It still needs somebody's attention.
    pub fn is_open(&self) -> bool {
        matches!(self.standing, FindingStanding::Open | FindingStanding::Question)
            && self.not_a_risk.is_none()
    }

    /// The same for each finding that would become one issue.
    pub fn issue_name(&self) -> &str {
        self.group.as_deref().unwrap_or(&self.id)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FindingStanding {
    #[default]
    Open,
    /// It needs a decision, and not a fix.
    Question,
    /// A kept fix was made for it, and its reviewer no longer raises it.
    Fixed,
    /// Real, and put off or accepted.
    Deferred,
    /// Neither confirmed nor ruled out.
    Unsure,
    /// False, or a duplicate.
    Dismissed,
}

/// A word or a number from 0 to 1, as its protocol has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Confidence {
    Number(f64),
    Word(String),
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number:.2}"),
            Self::Word(word) => f.write_str(word),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CodePlace {
    pub path: String,
    pub line: u32,
    pub end_line: u32,
}

impl CodePlace {
    pub fn at(path: &str, line: u32) -> Self {
        Self { path: path.to_owned(), line, end_line: line }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.path == other.path && self.line <= other.end_line && other.line <= self.end_line
    }
}

impl fmt::Display for CodePlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)?;
        if self.end_line > self.line { write!(f, "-{}", self.end_line) } else { Ok(()) }
    }
}

/// What became of a finding that a person chose to file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Filing {
    pub draft_id: Option<String>,
    /// The issue's address, or where else the defect is kept. `None` until it is sent.
    pub issue: Option<String>,
}

/// What an audit's defect has beyond others. Its `actual` is the evidence, its `expected` the
/// recommendation, and its `steps` are the acceptance criteria.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Audited {
    /// A finding's id, or its group's.
    pub name: String,
    pub dedup_keys: Vec<String>,
    pub confidence: Option<String>,
    pub effort: Option<String>,
    pub places: Vec<CodePlace>,
    pub impact: String,
    pub is_question: bool,
    pub is_mock: bool,
}
