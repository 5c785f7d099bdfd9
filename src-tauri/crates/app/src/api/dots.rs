use localdost_domain::{Dot, DotSettings, Error, RunSummary};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ts_rs::TS;

/// The first characters of an id will do, and so will the dot's name.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotRef {
    pub dot_id: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotStatus {
    #[serde(flatten)]
    pub dot: Dot,
    /// Its runs that wait or are under way.
    pub queued: u32,
    pub running: Option<String>,
    pub waiting_drafts: u32,
    /// Approved, and their sending has failed or has to wait.
    pub unsent_drafts: u32,
    pub last_run: Option<RunSummary>,
    /// Why a repo cannot be watched just now.
    pub problems: Vec<Error>,
    /// Why GitHub cannot be polled just now, and why approved drafts have not gone out yet.
    pub delays: Vec<Error>,
}

#[derive(Debug, Deserialize, TS)]
pub struct NewDot {
    /// What is left out takes its default.
    #[ts(type = "Partial<DotSettings>")]
    pub settings: DotSettings,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotRuns {
    pub dot_id: String,
    /// The runs that were queued, the next one first.
    pub run_ids: Vec<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotUpdate {
    pub dot_id: String,
    pub settings: DotSettings,
}

/// Options that are left out stay as they are.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ReviewUpdate {
    pub dot_id: String,
    #[ts(type = "Partial<ReviewOptions>")]
    pub options: Map<String, Value>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotPause {
    pub dot_id: String,
    pub paused: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DotCheck {
    pub dot_id: String,
    /// Checks this branch even if it has not moved. Default: each branch that has.
    #[serde(default)]
    #[ts(optional)]
    pub branch: Option<String>,
}

/// What the window needs on each screen, in one cheap call.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub dots: Vec<DotStatus>,
    pub waiting_drafts: u32,
    pub failed_drafts: u32,
    pub run_count: u32,
    /// False with the phone token.
    pub is_owner: bool,
    pub default_settings: DotSettings,
    pub data_dir: String,
}

/// For a desktop notification.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notice {
    pub title: String,
    pub body: String,
}
