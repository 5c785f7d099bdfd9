//! What an audit knows of a repo with no model.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Inventory {
    /// Of code, tests included.
    pub files: u32,
    pub lines: u64,
    pub test_files: u32,
    /// The largest first.
    pub languages: Vec<LanguageShare>,
    /// How many were read for the hotspots.
    pub commits: u32,
    /// The clone lacks older commits, so the hotspots and the test gaps rest on a part.
    pub lacks_history: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct LanguageShare {
    pub name: String,
    pub files: u32,
    pub lines: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Hotspot {
    pub path: String,
    pub lines: u32,
    pub touches: u32,
    pub recent_touches: u32,
    /// The share of its touches that were fixes.
    pub bug_rate: f64,
    /// From 0 to 3.
    pub complexity: u8,
    pub pain: f64,
    pub is_test_gap: bool,
}

/// In tokens. It gives the order of magnitude, and is no quote.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Estimate {
    pub point: u64,
    pub low: u64,
    pub high: u64,
    /// What it rests on, in whole sentences.
    pub basis: String,
}

impl Estimate {
    pub fn around(point: u64, basis: String) -> Self {
        Self { point, low: point / 2, high: point * 2, basis }
    }

    pub fn sentence(&self) -> String {
        format!("About {} to {} tokens. {}", rough(self.low), rough(self.high), self.basis)
    }
}

/// Two digits are all that an estimate can claim.
fn rough(tokens: u64) -> String {
    let step = 10_u64.pow(tokens.checked_ilog10().unwrap_or(0).saturating_sub(1));
    match (tokens + step / 2) / step * step {
        rounded @ 1_000_000.. => format!("{} million", rounded as f64 / 1e6),
        rounded @ 1_000.. => format!("{},{:03}", rounded / 1000, rounded % 1000),
        rounded => rounded.to_string(),
    }
}

/// A file of a deep dive's scope map.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WiredFile {
    pub path: String,
    /// Those of the scope map that it imports.
    pub imports: Vec<String>,
    /// From 1.
    pub mission: u32,
}

#[test]
fn an_estimate_shows_two_digits() {
    let shown = [0, 87, 1_249, 999_600, 17_712_000].map(rough);
    assert_eq!(shown, ["0", "87", "1,200", "1 million", "18 million"]);
}
