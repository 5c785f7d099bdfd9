//! What a model did in a review, and whether a model is fit for the job.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct ModelPass {
    pub name: String,
    /// Its answers are canned.
    pub is_mock: bool,
    /// Why a request got no usable answer, in whole sentences. The rules then stand in.
    pub failure: Option<String>,
    /// These three add up to the changed files, less binaries, lock files and build output.
    pub files_read: u32,
    pub files_partly_read: u32,
    pub files_unread: u32,
    pub unread: Vec<UnreadFile>,
    /// How many prompts the reviewer answered.
    pub parts: u32,
    pub requests: u32,
    /// Answers that came from the cache.
    pub cached: u32,
    pub input_tokens: u32,
    pub output_tokens: u32,
    /// The back end gave no counts, so they come from the text's length.
    pub tokens_estimated: bool,
    pub release_note: Option<String>,
    pub test_notes: Vec<String>,
}

impl ModelPass {
    pub fn file_count(&self) -> u32 {
        self.files_read + self.files_partly_read + self.files_unread
    }

    /// Whether a real model read all of the file's change, and had its say on it.
    pub(crate) fn has_judged(&self, path: &str) -> bool {
        !self.is_mock && self.failure.is_none() && self.unread.iter().all(|it| it.path != path)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct UnreadFile {
    pub path: String,
    /// Such as `lines 10 to 42` or `removed line 7`. Empty when none of it was read.
    pub ranges: Vec<String>,
}

/// The result of "Test this model".
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Fitness {
    pub fit: bool,
    /// Whole sentences, with the time that it took.
    pub verdict: String,
    pub trials: Vec<Trial>,
    pub took_ms: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Trial {
    pub name: String,
    pub passed: bool,
    pub detail: String,
    pub ms: u32,
}
