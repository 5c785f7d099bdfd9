//! An action that waits for consent, and what became of it. All text is plain text.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Anchor, Attempts, Audited, Citation, DiffLine, Error, Pause, Pull, Reproducer, Rule, Severity,
    StandsFor,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Draft {
    pub id: String,
    pub kind: ActionKind,
    pub state: DraftState,
    pub title: String,
    /// `None` for a draft from a review that no dot ran.
    pub dot_id: Option<String>,
    pub dot_name: Option<String>,
    /// As [`crate::Subject::pr`].
    pub pr: String,
    #[serde(default)]
    pub pull: Option<Pull>,
    /// The default branch, in the same form, once the bug has been merged into it.
    pub merged_into: Option<String>,
    pub repo_name: String,
    pub repo_path: Option<String>,
    pub branch: Option<String>,
    /// The newest run that showed it. It may have been deleted since.
    pub run_id: String,
    /// The two commits of that run.
    #[serde(default)]
    pub base: Option<String>,
    pub head: Option<String>,
    #[serde(default)]
    pub is_branch_deleted: bool,
    /// What approving does, as a whole sentence.
    pub destination: String,
    /// The dot's rule when it was drafted.
    pub rule: Rule,
    /// Set for a defect, and for new evidence on one.
    pub defect: Option<Defect>,
    /// The Markdown of any other kind.
    pub body: Option<String>,
    /// Why it is held, failed or expired, or why it was rejected. It is for people to read, and
    /// decides nothing.
    pub note: Option<String>,
    /// Why the safety review does not let it go out unseen.
    #[serde(default)]
    pub held: Option<String>,
    /// Set once there is no more call for it. One that was sent or rejected by then stays so.
    #[serde(default)]
    pub lapse: Option<Lapse>,
    /// While it is approved: when it goes out, in milliseconds since 1970. Until then, it can be
    /// taken back.
    pub send_at: Option<i64>,
    /// A person has edited it, so later pushes leave its text alone.
    pub edited: bool,
    /// The file or the web address that it became.
    pub sent_to: Option<String>,
    /// The issue that a defect became, or that a comment goes to.
    #[serde(default)]
    pub issue: Option<IssueLink>,
    #[serde(default)]
    pub sending: Sending,
    /// The same for each repeat of one test's failure. Its issue carries it.
    #[serde(default)]
    pub signature: Option<String>,
    /// It tells of a way to attack the product.
    #[serde(default)]
    pub is_security: bool,
    /// `runId` names an audit, and no review.
    #[serde(default)]
    pub is_from_audit: bool,
    /// The question that an audit waits on.
    #[serde(default)]
    pub pause: Option<Pause>,
    /// For a comment: the defect's draft.
    pub parent_id: Option<String>,
    /// What it is about, within its PR: the ids of a finding on each push.
    pub finding_ids: Vec<String>,
    /// Set for a defect that a tester's mark drafted: how its finding is known on other pushes.
    #[serde(default)]
    pub anchor: Option<Anchor>,
    pub created_at: String,
    pub updated_at: String,
}

impl Draft {
    /// Set while it is approved and waits for its service.
    pub fn delay(&self) -> Option<&Delay> {
        self.sending.delay.as_ref().filter(|_| self.state == DraftState::Approved)
    }

    /// Some of it may have left already, so neither its text nor its state is ours to change.
    pub fn is_on_its_way(&self) -> bool {
        self.state == DraftState::Approved || self.sending.unsure_since.is_some()
    }

    /// Its bug was checked, and was gone.
    pub fn is_fixed(&self) -> bool {
        self.has_lapsed(LapseCause::Fixed) || self.has_lapsed(LapseCause::PassedByHand)
    }

    pub fn has_lapsed(&self, cause: LapseCause) -> bool {
        self.lapse.as_ref().is_some_and(|lapse| lapse.cause == cause)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Lapse {
    pub cause: LapseCause,
    /// The same for people, as a whole sentence.
    pub why: String,
    /// The number of the mark that did it, as taking that mark back undoes this.
    pub mark: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum LapseCause {
    /// A later run checked its bug, and it was gone.
    Fixed,
    /// A tester tried it on later code, and it passed.
    PassedByHand,
    /// A tester's mark says that there is no such bug, or a tester's own draft stands for it.
    Withdrawn,
    /// Its run, its question or its commit is no longer the current one.
    Outdated,
    DotPaused,
    DotDeleted,
}

impl Lapse {
    pub fn new(cause: LapseCause, why: impl Into<String>) -> Self {
        Self { cause, why: why.into(), mark: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct IssueLink {
    /// As [`crate::Ticket::key`].
    pub key: String,
    pub url: String,
}

/// How far sending has come. Times are in milliseconds since 1970.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Sending {
    /// A rule approved it, and no person has.
    pub by_rule: bool,
    /// A write began then, and no reply has said how it ended.
    pub unsure_since: Option<i64>,
    /// How often in a row it had to wait.
    pub waits: u32,
    pub delay: Option<Delay>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Delay {
    pub reason: Error,
    pub until: i64,
    /// The service named the time, so not even a person can try sooner.
    pub is_binding: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ActionKind {
    FileDefect,
    /// A defect from a test that failed on every try.
    IssueCreate,
    TicketComment,
    RunUntrusted,
    PostReport,
    /// It has no rule: it always asks.
    AuditPause,
}

impl ActionKind {
    /// The name of its rule.
    pub fn label(self) -> &'static str {
        match self {
            Self::FileDefect => "File defects",
            Self::IssueCreate => "Create issues",
            Self::TicketComment => "Comment on tickets",
            Self::RunUntrusted => "Run untrusted code",
            Self::PostReport => "Post reports",
            Self::AuditPause => "Answer an audit",
        }
    }

    pub fn is_defect(self) -> bool {
        matches!(self, Self::FileDefect | Self::IssueCreate)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DraftState {
    Waiting,
    Approved,
    Sent,
    Failed,
    Rejected,
    Expired,
}

impl DraftState {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Approved => "approved",
            Self::Sent => "sent",
            Self::Failed => "failed",
            Self::Rejected => "rejected",
            Self::Expired => "expired",
        }
    }

    /// A person still has to act on it.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::Failed)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Defect {
    pub basis: Basis,
    pub severity: Severity,
    pub labels: Vec<String>,
    pub steps: Vec<String>,
    pub expected: String,
    pub actual: String,
    pub attempts: Option<Attempts>,
    /// What the test printed.
    pub output: String,
    pub citations: Vec<Citation>,
    /// As [`crate::Bug::cause`].
    #[serde(default)]
    pub cause: Option<String>,
    /// The diff at the first citation.
    pub excerpt: Vec<DiffLine>,
    pub reproducer: Option<Reproducer>,
    /// The id of a screenshot that the tester pasted.
    pub screenshot: Option<String>,
    /// The tests that show it: its signature across pushes.
    pub test_ids: Vec<String>,
    #[serde(default)]
    pub audited: Option<Audited>,
    /// What testers noted of it that neither `steps` nor `actual` says, the oldest first.
    #[serde(default)]
    pub notes: Vec<String>,
    /// The notes that a person has edited out of `steps` or `actual`. They do not come back.
    #[serde(default)]
    pub reworded_notes: Vec<String>,
    #[serde(default)]
    pub symptom: Symptom,
}

impl Defect {
    /// Whether it holds this note of a tester, or did until a person reworded it.
    pub fn tells(&self, note: &str) -> bool {
        let mut texts = self.steps.iter().chain(&self.notes).chain(&self.reworded_notes);
        self.actual == note || texts.any(|text| text == note)
    }
}

/// How a test last showed a bug. Unlike a defect's text, it follows each push and no edit.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", default)]
pub struct Symptom {
    /// As [`crate::Bug::functions`].
    pub functions: Vec<String>,
    /// A hash of the expected and the actual result.
    pub values: String,
    pub stand_ins: Vec<StandIn>,
}

/// A failed result that is no test, with the fields of [`crate::TestResult`] that say where it ran.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StandIn {
    pub test_id: String,
    pub stands_for: StandsFor,
    pub file: String,
    pub source: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    Reproduced,
    /// A person called a behavior change a bug.
    BehaviorChange,
    ByHand,
    Reading,
}

/// One line of the log of who decided what.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Decision {
    pub at: String,
    pub by: Actor,
    /// Such as `Approved` or `Marked Not a risk`.
    pub what: String,
    /// The title of the draft or the finding.
    pub title: String,
    /// A reason or a note.
    pub detail: Option<String>,
    pub draft_id: Option<String>,
    pub run_id: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Actor {
    Window,
    Terminal,
    /// The HTTP API, with the owner's token.
    Owner,
    /// The HTTP API, with the limited token.
    Phone,
    /// A person who ticked a box in the comment.
    Github,
    /// A rule, or a later push.
    Localdost,
}
