//! A review in words.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Severity;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub headline: Headline,
    /// The sticky comment's Markdown.
    pub comment: String,
    pub check: CheckText,
    /// One sentence for each test count in the text that the run does not bear out.
    #[serde(default)]
    pub wrong_counts: Vec<String>,
}

/// The comment's first lines, as plain text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Headline {
    /// What happened and whether anything blocks. Starts with a capital, not with `localdost:`.
    pub result: String,
    pub counts: String,
    /// What was probed, or why nothing was.
    #[serde(default)]
    pub probes: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct CheckText {
    /// Plain text, under 60 characters.
    pub title: String,
    /// Markdown.
    pub summary: String,
    /// The developer details, in Markdown.
    pub text: String,
    pub annotations: Vec<Annotation>,
}

impl CheckText {
    /// For a check that carries no report.
    pub fn brief(title: &str, summary: &str) -> Self {
        Self {
            title: title.into(),
            summary: summary.into(),
            text: String::new(),
            annotations: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Annotation {
    pub path: String,
    /// On the head side, which is the only one that a check can annotate.
    pub line: u32,
    pub severity: Severity,
    pub title: String,
    pub message: String,
}

/// One of the eight checks on the part of a comment that shows without opening Details.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct ReadabilityCheck {
    pub name: String,
    pub passed: bool,
    /// What failed. Empty on a pass.
    pub detail: String,
}
