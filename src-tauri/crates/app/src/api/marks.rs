use localdost_domain::{Conclusion, DraftState, Mark, Verdict};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// All that surrounds a run and can change after it: its pushes, marks and drafts.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RunContext {
    pub dot_name: Option<String>,
    /// The PR's pushes, the oldest first, each with its newest run. This run stands for its own.
    pub pushes: Vec<Push>,
    /// `None` on the first push.
    pub since: Option<Since>,
    pub marks: Vec<MarkOnRun>,
    pub drafts: Vec<DraftLink>,
    pub memory: Vec<Recollection>,
}

/// What testers said before of findings like this one.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Recollection {
    pub finding_id: String,
    /// Those about the same file first, then the newest.
    pub remarks: Vec<Remark>,
    /// A line for `.localdost/review.md`, once the marks repeat.
    pub rule: Option<String>,
}

#[derive(Debug, Serialize, TS)]
#[ts(rename = "EarlierRemark")]
pub struct Remark {
    pub kind: RemarkKind,
    pub title: String,
    pub path: Option<String>,
    pub reason: Option<String>,
    pub at: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RemarkKind {
    NotARisk,
    Rejected,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Push {
    /// From 1.
    pub number: u32,
    pub run_id: String,
    pub head: Option<String>,
    pub started_at: String,
    pub result: String,
    pub conclusion: Option<Conclusion>,
}

/// Bugs, behavior changes and shown risks, against the previous push.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Since {
    pub previous_run_id: String,
    pub new: Vec<FindingRef>,
    pub still_open: Vec<FindingRef>,
    /// Their ids are those of the previous run.
    pub fixed: Vec<FindingRef>,
    /// Bugs whose tests did not run this time, so nothing shows that they are fixed.
    pub not_checked: Vec<FindingRef>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS)]
pub struct FindingRef {
    pub id: String,
    pub kind: FindingKind,
    pub title: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum FindingKind {
    Bug,
    BehaviorChange,
    Risk,
}

/// A risk may have two: Not a risk, and a result by hand.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MarkOnRun {
    #[serde(flatten)]
    pub mark: Mark,
    /// The number of the push that it was made on, when that is another one.
    pub from_push: Option<u32>,
    /// Its code has changed since.
    pub try_again: bool,
    /// The marks that it replaced, the newest first. Undo brings back the first.
    pub earlier: Vec<EarlierMark>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EarlierMark {
    #[serde(flatten)]
    pub mark: Mark,
    /// As [`MarkOnRun::from_push`].
    pub from_push: Option<u32>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DraftLink {
    pub finding_id: String,
    pub draft_id: String,
    pub state: DraftState,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewMark {
    pub run_id: String,
    /// Pass, Fail and Blocked take the id of a check, or of a risk that no check covers.
    pub finding_id: String,
    pub verdict: Verdict,
    /// A reason or a note. For Fail, what happened. A repeated verdict keeps its note and its
    /// screenshot where they are left out, and an empty text removes them.
    #[serde(default)]
    #[ts(optional)]
    pub note: Option<String>,
    /// A PNG or a JPEG of up to 10 MB, as a `data:` address.
    #[serde(default)]
    #[ts(optional)]
    pub screenshot: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Unmark {
    pub run_id: String,
    pub finding_id: String,
    /// Any verdict of the kind to take back.
    pub verdict: Verdict,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScreenshotRef {
    pub screenshot_id: String,
}
