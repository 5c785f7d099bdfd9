//! What was probed by running the old and the new code side by side, and what was not.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Probes {
    pub state: ProbeState,
    /// Why they are off, as a whole sentence.
    pub off_because: Option<String>,
    /// Functions whose changed lines ran on both sides.
    pub probed: Vec<Probed>,
    pub not_probed: Vec<NotProbed>,
    /// How many inputs were tried.
    pub calls: u32,
    /// The budget ended before they had reached all changed code, or confirmed what they saw.
    #[serde(default)]
    pub ran_out_of_time: bool,
    /// Whole sentences, such as on a fallback.
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ProbeState {
    #[default]
    Off,
    /// This is a first report. A later one replaces it.
    Running,
    /// A cancel or a crash ended them.
    Stopped,
    Done,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Probed {
    pub path: String,
    pub function: String,
    /// How many reached one of its changed lines.
    pub calls: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct NotProbed {
    pub path: String,
    /// `None` for the whole file.
    pub function: Option<String>,
    /// Whole sentences.
    pub reason: String,
}

impl Probes {
    pub fn off(reason: &str) -> Self {
        Self { off_because: Some(reason.to_owned()), ..Self::default() }
    }
}
