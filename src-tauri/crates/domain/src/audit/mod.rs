//! A whole-codebase audit, whichever protocol made it. All text is plain text, but for `report`.

mod facts;
mod finding;
mod notes;
mod order;
mod pause;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::{facts::*, finding::*, notes::*, order::*, pause::*};
use crate::{Conclusion, Error, FileDiff, Result, Severity, words::count};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Audit {
    #[serde(flatten)]
    pub summary: AuditSummary,
    pub order: AuditOrder,
    /// Where its files are.
    pub folder: String,
    #[serde(flatten)]
    pub result: AuditResult,
    /// Every answer to a pause, the oldest first.
    pub decisions: Vec<PauseAnswer>,
    /// The branch that was made of its fixes.
    pub branch: Option<String>,
}

/// A row of the list of audits.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditSummary {
    /// `audit/v1`
    pub schema: String,
    pub run_id: String,
    pub protocol: Protocol,
    pub repo_name: String,
    /// The commit that is audited.
    pub head: String,
    /// Where the change starts, for the board.
    pub base: Option<String>,
    /// What the board's change is called.
    #[serde(default)]
    pub sides: Option<SideNames>,
    pub state: AuditState,
    /// A part of its work was not done, so finding nothing says little.
    #[serde(default)]
    pub is_incomplete: bool,
    pub conclusion: Conclusion,
    /// How it stands, in whole sentences.
    pub headline: String,
    /// The SPEC, or `None` when no reviewer runs.
    pub model: Option<String>,
    pub is_mock: bool,
    pub started_at: String,
    pub updated_at: String,
}

/// Branches, or revisions as the user gave them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct SideNames {
    pub base: String,
    pub head: String,
}

impl AuditSummary {
    pub fn state_in_words(&self) -> &'static str {
        if self.state == AuditState::Done && self.is_incomplete {
            return "incomplete";
        }
        self.state.as_str()
    }
}

/// All that a protocol works out. Each time that it goes on, it fills this afresh.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct AuditResult {
    pub inventory: Inventory,
    pub hotspots: Vec<Hotspot>,
    pub test_gaps: Vec<Hotspot>,
    pub estimate: Estimate,
    pub lanes: Vec<Lane>,
    pub findings: Vec<AuditFinding>,
    pub fixes: Vec<FixBatch>,
    pub wiring: Vec<WiredFile>,
    pub pause: Option<Pause>,
    /// One sentence for each part of the work that was not done.
    pub incomplete: Vec<String>,
    pub notes: Vec<String>,
    pub tokens_used: u64,
    /// The protocol's own report, as Markdown.
    pub report: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum AuditState {
    Running,
    /// For the answer to a pause.
    Waiting,
    Done,
    /// A part that it cannot do without has failed.
    Blocked,
    /// By a person, or by a crash. It can be resumed.
    Stopped,
    /// A person gave it up at a pause. That is final.
    Aborted,
}

impl AuditState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Waiting => "waiting",
            Self::Done => "done",
            Self::Blocked => "blocked",
            Self::Stopped => "stopped",
            Self::Aborted => "aborted",
        }
    }
}

impl AuditResult {
    /// Nothing runs once an audit has stopped.
    pub fn stop_lanes(&mut self) {
        let running = self.lanes.iter_mut().filter(|lane| lane.state == LaneState::Running);
        running.for_each(|lane| lane.state = LaneState::Queued);
    }
}

impl Audit {
    pub fn can_resume(&self) -> bool {
        match self.summary.state {
            AuditState::Waiting | AuditState::Blocked | AuditState::Stopped => true,
            AuditState::Done => {
                self.is_put_off()
                    || self.result.lanes.iter().any(|it| it.state == LaneState::Failed)
            }
            AuditState::Running | AuditState::Aborted => false,
        }
    }

    /// By its own id, or its group's.
    pub fn finding(&self, id: &str) -> Result<&AuditFinding> {
        let (findings, run_id) = (|| self.result.findings.iter(), &self.summary.run_id);
        let found = findings().find(|it| it.id.eq_ignore_ascii_case(id));
        found.or_else(|| findings().find(|it| it.group.as_deref() == Some(id))).ok_or_else(|| {
            Error::not_found(
                format!("Audit {run_id:.8} has no finding {id:?}."),
                format!("See its findings with `localdost audit show {run_id:.8}`."),
            )
            .window_message("This audit no longer has that finding.")
            .window_hint("Choose a finding from its list.")
        })
    }

    pub fn open_findings(&self) -> impl Iterator<Item = &AuditFinding> {
        self.result.findings.iter().filter(|finding| finding.is_open())
    }

    /// Those that stand so, and that nobody has marked Not a risk.
    pub fn unmarked(&self, standing: FindingStanding) -> impl Iterator<Item = &AuditFinding> {
        let findings = self.result.findings.iter();
        findings.filter(move |finding| finding.standing == standing && finding.not_a_risk.is_none())
    }

    /// Something critical or high is open.
    pub fn has_blocker(&self) -> bool {
        self.open_findings().any(|finding| finding.severity >= Severity::High)
    }

    pub fn has_patch(&self) -> bool {
        self.kept_fixes().next().is_some()
    }

    pub fn kept_fixes(&self) -> impl Iterator<Item = &FixBatch> {
        self.result.fixes.iter().filter(|batch| batch.is_kept)
    }

    /// Its last answer only put the question off.
    pub fn is_put_off(&self) -> bool {
        self.summary.state == AuditState::Done
            && self.decisions.last().is_some_and(|it| it.choice == PUT_OFF)
    }
}

/// One reviewer's share of the work.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    /// Such as `Wave 2`. With the name, it tells lanes apart.
    pub stage: String,
    pub name: String,
    pub state: LaneState,
    /// Requests.
    pub done: u32,
    pub total: u32,
    pub findings: u32,
    /// Why it was skipped, or how it failed.
    pub detail: Option<String>,
    /// How many files its model was shown. 0 for a lane that judges findings or runs tests.
    #[serde(default)]
    pub files_read: u32,
    /// The first few hundred of those.
    #[serde(default)]
    pub paths: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum LaneState {
    Queued,
    Running,
    Done,
    Skipped,
    Failed,
}

/// Fixes that were tested together, and so are kept or restored together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FixBatch {
    /// From 1.
    pub round: u32,
    pub is_kept: bool,
    /// What the tests said, in whole sentences.
    pub verdict: String,
    /// The model's own words on each edit.
    pub explanations: Vec<String>,
    pub diffs: Vec<FileDiff>,
}

/// How each test ended, by its file and its name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TestTally {
    pub passed: std::collections::BTreeSet<String>,
    pub failed: std::collections::BTreeSet<String>,
    /// Why a suite gave no results, or not all of them.
    pub problems: Vec<String>,
}

/// `2 critical and 1 low finding`, or `no findings`.
pub fn tally_of<'a>(findings: impl Iterator<Item = &'a AuditFinding>) -> String {
    let mut counts = std::collections::BTreeMap::new();
    findings.for_each(|it| *counts.entry(it.severity).or_insert(0) += 1);
    let parts: Vec<_> = counts.iter().rev().map(|(level, n)| format!("{n} {level}")).collect();
    match counts.values().sum() {
        0 => "no findings".to_owned(),
        total => format!("{} ({})", count(total, "finding"), parts.join(", ")),
    }
}
