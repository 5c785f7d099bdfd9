//! The shape of the reviewer's answer. The prompt explains the fields, so that the schema stays
//! small. Reasons come before ratings, as a model writes in order. An empty string means none.

use localdost_domain::{Kind, Severity, Side};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Findings {
    #[schemars(length(max = 8))]
    pub risks: Vec<StatedRisk>,
    #[schemars(length(max = 3))]
    pub things_to_try: Vec<ThingToTry>,
    #[schemars(length(max = 5))]
    pub tests_at_risk: Vec<StatedTest>,
    #[schemars(length(max = 5))]
    pub test_gaps: Vec<StatedGap>,
    #[schemars(length(max = 3), inner(length(max = 200)))]
    pub questions: Vec<String>,
    #[schemars(length(max = 3))]
    pub behavior_changes: Vec<StatedChange>,
    #[schemars(length(max = 5), inner(length(max = 60)))]
    pub regression_scope: Vec<String>,
    #[serde(default)]
    #[schemars(length(max = 3), inner(length(max = 200)))]
    pub test_notes: Vec<String>,
    #[schemars(length(max = 200))]
    pub release_note: String,
    #[schemars(length(max = 450))]
    pub summary: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct StatedRisk {
    #[schemars(length(max = 3))]
    pub citations: Vec<Place>,
    #[schemars(length(max = 700))]
    pub why: String,
    #[schemars(length(max = 250))]
    pub failing_input: String,
    #[schemars(length(max = 250))]
    pub user_impact: String,
    #[schemars(length(max = 200))]
    pub expected: String,
    #[schemars(length(max = 200))]
    pub question: String,
    #[schemars(length(max = 250))]
    pub intended_quote: String,
    #[schemars(length(max = 120))]
    pub title: String,
    pub how_to_try: Steps,
    #[schemars(length(max = 60))]
    pub source: String,
    pub kind: Kind,
    pub severity: Severity,
    pub confidence: f64,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Place {
    #[schemars(length(max = 250))]
    pub path: String,
    pub line: u32,
    pub side: Side,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Steps {
    #[schemars(length(max = 100))]
    pub title: String,
    #[schemars(length(max = 80))]
    pub start_at: String,
    #[schemars(length(max = 4), inner(length(max = 160)))]
    pub steps: Vec<String>,
    #[schemars(length(max = 160))]
    pub test_data: String,
    #[schemars(length(max = 200))]
    pub expected: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct ThingToTry {
    pub citation: Place,
    pub how_to_try: Steps,
    #[serde(default)]
    #[schemars(length(max = 250))]
    pub existing_file: String,
    #[serde(default)]
    #[schemars(length(max = 160))]
    pub existing_title: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct StatedTest {
    pub citation: Place,
    #[schemars(length(max = 250))]
    pub file: String,
    #[schemars(length(max = 160))]
    pub title: String,
    #[schemars(length(max = 200))]
    pub reason: String,
    pub needs_update: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct StatedGap {
    pub citation: Place,
    #[schemars(length(max = 200))]
    pub missing_case: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct StatedChange {
    pub citation: Place,
    #[schemars(length(max = 160))]
    pub input: String,
    #[schemars(length(max = 160))]
    pub before: String,
    #[schemars(length(max = 160))]
    pub after: String,
    #[schemars(length(max = 120))]
    pub title: String,
}

/// On one line and of a bounded length, since a hosted model's schema has no bounds.
pub(super) fn tidy(text: &str) -> String {
    const MOST_CHARACTERS: usize = 1500;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    localdost_domain::words::shorten(&line, MOST_CHARACTERS)
}

/// `None` for an empty field, however the model spelt that.
pub(super) fn given(text: &str) -> Option<String> {
    const NOTHING: [&str; 6] = ["", "-", "none", "n/a", "unknown", "not applicable"];
    let text = tidy(text);
    let bare = text.trim_end_matches('.');
    (!NOTHING.iter().any(|it| it.eq_ignore_ascii_case(bare))).then_some(text)
}

pub(super) fn as_title(text: &str) -> String {
    tidy(text).trim_end_matches('.').to_owned()
}
