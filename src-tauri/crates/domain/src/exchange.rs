use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// One request to a model, and what came back. All text is masked.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exchange {
    /// Such as `reviewer` or `verifier`.
    pub role: String,
    pub label: String,
    /// The back end's SPEC.
    pub model: String,
    /// From 1. Retries and corrections count on.
    pub attempt: u32,
    pub system: String,
    pub prompt: String,
    pub reply: String,
    /// Why the reply could not be used.
    pub fault: Option<String>,
    pub tokens: Tokens,
    pub ms: u32,
    /// Nothing was sent: the reply is the final answer of an earlier run.
    pub cached: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Tokens {
    pub input: u32,
    pub output: u32,
    /// The back end gave no count, so these come from the length of the text.
    pub estimated: bool,
}
