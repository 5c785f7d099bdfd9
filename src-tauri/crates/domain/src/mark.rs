//! What a tester says about a finding. It belongs to the PR, so it outlives the run.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Kind;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Mark {
    /// Of a risk, a thing to try or a behavior change.
    pub finding_id: String,
    pub verdict: Verdict,
    pub note: Option<String>,
    /// The id of a pasted screenshot.
    pub screenshot: Option<String>,
    /// The run and the commit that it was made on.
    pub run_id: String,
    pub run_started_at: String,
    pub head: Option<String>,
    /// A hash of the code or the values that it was about.
    pub fingerprint: String,
    /// For a behavior change: the test that shows it.
    pub test_id: Option<String>,
    pub at: String,
    /// For Not a risk: enough of the risk to know a similar one by.
    #[serde(default)]
    pub about: Option<Gist>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Gist {
    /// The id of the run's dot, or else its repo's path.
    pub owner: String,
    pub title: String,
    pub kind: Kind,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    NotARisk,
    Pass,
    Fail,
    Blocked,
    Intended,
    Bug,
}

impl Verdict {
    /// Whether both answer one question, so that the later replaces the earlier.
    pub fn answers_like(self, other: Self) -> bool {
        self.is_by_hand() == other.is_by_hand()
            && (self == Self::NotARisk) == (other == Self::NotARisk)
    }

    pub fn is_by_hand(self) -> bool {
        matches!(self, Self::Pass | Self::Fail | Self::Blocked)
    }
}
