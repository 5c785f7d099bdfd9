use localdost_domain::Tokens;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Serialize, TS)]
pub struct KeyStatus {
    pub name: String,
    pub label: String,
    /// When it is set, it wins over the keyring.
    pub variable: String,
    pub source: KeySource,
    /// Why the keyring could not tell.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum KeySource {
    Environment,
    Keyring,
    None,
    Unknown,
}

/// It has no `Debug`, so that no log can hold it.
#[derive(Deserialize, TS)]
pub struct NewKey {
    pub name: String,
    pub value: String,
}

#[derive(Debug, Deserialize, TS)]
pub struct KeyRef {
    pub name: String,
}

/// As in the review's options.
#[derive(Debug, Clone, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ModelChoice {
    pub model: Option<String>,
    pub model_url: Option<String>,
    pub context_tokens: Option<u32>,
}

/// An exchange without its long texts.
#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ExchangeRow {
    /// From 1, in the order in which they ended.
    pub number: u32,
    pub role: String,
    pub label: String,
    pub attempt: u32,
    pub fault: Option<String>,
    pub tokens: Tokens,
    pub ms: u32,
    pub cached: bool,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ExchangeRef {
    pub run_id: String,
    pub number: u32,
}

/// One line of `localdost doctor`.
#[derive(Debug, Serialize)]
pub struct Checkup {
    pub name: String,
    pub state: Health,
    pub detail: String,
    /// How to mend it.
    pub fix: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Ok,
    /// Reviews work without it.
    Missing,
    /// Something that the user has set up does not work.
    Failed,
}
