//! What a tester says about a finding. It belongs to the PR, so it outlives the run.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Actor, Anchor, Bug, Evidence, Kind, Review};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Mark {
    /// Its place in the history of marks. The store gives it.
    #[serde(default)]
    pub number: i64,
    /// Of a risk, a thing to try or a behavior change.
    pub finding_id: String,
    /// How that finding is known on other pushes.
    pub anchor: Anchor,
    pub verdict: Verdict,
    pub by: Actor,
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

/// The marks on one finding that answer one question are one history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MarkKind {
    /// Not a risk.
    Dismissal,
    /// Pass, Fail or Blocked.
    ByHand,
    /// Intended, or This is a bug.
    Behavior,
}

impl Verdict {
    pub fn kind(self) -> MarkKind {
        match self {
            Self::NotARisk => MarkKind::Dismissal,
            Self::Pass | Self::Fail | Self::Blocked => MarkKind::ByHand,
            Self::Intended | Self::Bug => MarkKind::Behavior,
        }
    }

    pub fn reports_a_bug(self) -> bool {
        matches!(self, Self::Fail | Self::Bug)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::NotARisk => "Not a risk",
            Self::Pass => "Pass",
            Self::Fail => "Fail",
            Self::Blocked => "Blocked",
            Self::Intended => "Intended",
            Self::Bug => "This is a bug",
        }
    }
}

/// The mark that shows on one finding of a run, as the run's report tells of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TesterResult {
    pub finding_id: String,
    pub title: String,
    pub verdict: Verdict,
    pub note: Option<String>,
    /// Its code has changed since, so it says nothing of this run.
    pub try_again: bool,
}

impl Review {
    pub fn tester_result(&self, finding_id: &str, kind: MarkKind) -> Option<&TesterResult> {
        let mut results = self.tester_results.iter();
        results.find(|result| result.finding_id == finding_id && result.verdict.kind() == kind)
    }

    /// Whether a tester marked this risk, or the bug that was read from it, Not a risk.
    pub fn is_dismissed(&self, risk_id: &str) -> bool {
        self.tester_result(risk_id, MarkKind::Dismissal).is_some()
    }

    /// All but those that were only read from a risk which a tester has dismissed.
    pub fn standing_bugs(&self) -> impl Iterator<Item = &Bug> + Clone {
        let is_dismissed =
            |bug: &Bug| bug.evidence == Evidence::Reading && self.is_dismissed(&bug.id);
        self.bugs.iter().filter(move |bug| !is_dismissed(bug))
    }

    /// The checks that failed on earlier code. Nothing shows yet that they pass on this.
    pub fn failures_to_try_again(&self) -> impl Iterator<Item = &TesterResult> {
        let results = self.tester_results.iter();
        results.filter(|result| result.verdict == Verdict::Fail && result.try_again)
    }
}
