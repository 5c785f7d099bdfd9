use std::collections::BTreeMap;

use localdost_domain::{Audit, Estimate, Inventory};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// What an audit would read and cost. No model is asked for it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditPreview {
    pub inventory: Inventory,
    pub estimate: Estimate,
    /// The estimate in words.
    pub cost: String,
    pub notes: Vec<String>,
    /// The SPEC that would read, or `None`.
    pub model: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditPage {
    pub audit: Audit,
    /// The whole report, sanitised. Empty while the audit runs.
    pub report_html: String,
    pub can_resume: bool,
    /// For the names in a finding's `lanes` that are no words.
    pub lane_labels: BTreeMap<String, String>,
}

/// Fields that are left out stay as they are.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
#[ts(optional_fields)]
pub struct AuditResume {
    pub run_id: String,
    pub model: Option<String>,
    /// An empty one means the back end's usual address.
    pub model_url: Option<String>,
    /// For a tribunal. An empty one leaves every lens to the main model.
    pub lighter_model: Option<String>,
    pub context_tokens: Option<u32>,
    pub max_tokens: Option<u32>,
    pub concurrency: Option<u32>,
    /// Added to those that the tribunal leaves out.
    pub skip_lenses: Option<Vec<String>>,
    /// For this resume alone.
    pub yes: Option<bool>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AuditAnswer {
    pub run_id: String,
    /// The question that the person saw. An answer to any other is refused.
    pub pause_id: Option<String>,
    pub choice: String,
    pub note: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FindingMark {
    pub run_id: String,
    pub finding_id: String,
    /// Why it is not a risk. `None` takes the mark back.
    pub reason: Option<String>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct FindingSelection {
    pub run_id: String,
    pub finding_ids: Vec<String>,
    /// A finding that needs a decision is filed only with this, as a question.
    pub with_questions: bool,
    /// Write a tribunal's `issue-commands.sh`, and no drafts.
    pub as_script: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct FiledFindings {
    /// One for each finding or group.
    pub rows: Vec<FilingRow>,
    pub script: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FilingRow {
    pub name: String,
    pub outcome: FilingOutcome,
    /// A whole sentence.
    pub detail: String,
    pub draft_id: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FilingOutcome {
    Drafted,
    Scripted,
    Skipped,
    Failed,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AuditBranch {
    pub run_id: String,
    /// Default: `localdost/audit-ID`.
    pub name: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditExport {
    pub run_id: String,
    pub format: AuditFormat,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AuditFormat {
    Markdown,
    Json,
    Sarif,
    /// The fixes that were kept.
    Patch,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct TelemetryOrder {
    pub run_id: String,
    pub tag: Option<String>,
}
