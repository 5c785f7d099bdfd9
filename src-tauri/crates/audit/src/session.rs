//! What all four protocols work with: the repo, the models, the audit so far, and its pauses.

use std::{
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use localdost_domain::{
    Actor, Audit, AuditFinding, AuditOrder, AuditResult, AuditState, Cache, Error, Estimate, Pause,
    PauseAnswer, PauseChoice, Result, Snapshot, TestTally, Watcher, steady_id,
};
use localdost_model::{Fault, FaultKind, Model};
use localdost_repo::Repo;

use crate::{folder::Folder, journal::Journal};

const BETWEEN_UPDATES: Duration = Duration::from_millis(300);

/// Its `not_a_risk` tells why a person marked a finding.
pub type FalseAlarms = localdost_domain::FindingNotes;

/// The program around an audit.
pub trait Host: Watcher {
    /// Stores the audit as it stands.
    fn publish(&self, audit: &Audit) -> Result<()>;

    /// Runs all tests of `files` in the sandbox. `base` is what they were edited from.
    fn run_tests(&self, files: &dyn Snapshot, base: &dyn Snapshot) -> Result<TestTally>;

    /// Why tests would need a person's consent to run here.
    fn lacks_sandbox(&self) -> Option<String> {
        None
    }

    /// Puts a draft for each finding in the Inbox, where it has none yet. It files nothing.
    fn draft_issues(&self, audit: &Audit, findings: &[AuditFinding]) -> Result<()>;

    fn false_alarms(&self, _audit: &Audit) -> Result<FalseAlarms> {
        Ok(FalseAlarms::default())
    }
}

pub struct Setup<'a> {
    pub audit: Audit,
    pub repo: &'a Repo,
    pub model: Option<&'a Model>,
    /// For work that does not need the best model.
    pub lighter_model: Option<&'a Model>,
    pub cache: &'a dyn Cache,
    pub host: &'a dyn Host,
    /// For what only localdost reads, such as the journal.
    pub private: &'a Path,
}

/// Why a protocol does not reach its end now.
#[derive(Debug)]
pub(crate) enum Halt {
    NoModel,
    /// With the reason, as the end of a sentence.
    NothingToRead(String),
    Waiting(Box<Pause>),
    Aborted(String),
    Blocked(String),
    Model(Fault),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        match fault.kind {
            FaultKind::Cancelled => Self::Error(Error::cancelled()),
            _ => Self::Model(fault),
        }
    }
}

/// A pause before it has an id. Each choice is its id, its label and its effect.
pub(crate) struct Ask<'a> {
    pub kind: &'a str,
    pub question: &'a str,
    pub details: Vec<String>,
    pub choices: &'a [[&'a str; 3]],
    pub recommended: Option<&'a str>,
    pub note_label: Option<&'a str>,
}

pub(crate) const START: [&str; 3] = ["start", "Start", "The reviewers start to read."];
pub(crate) const ABORT: [&str; 3] = ["abort", "Abort", "The audit ends here."];

pub(crate) struct Session<'a> {
    pub order: AuditOrder,
    pub repo: &'a Repo,
    pub head: String,
    pub base: Option<String>,
    pub started_at: String,
    pub cache: &'a dyn Cache,
    pub host: &'a dyn Host,
    pub journal: Journal,
    pub out: Folder,
    pub private: Folder,
    model: Option<&'a Model>,
    lighter_model: Option<&'a Model>,
    audit: Mutex<Audit>,
    published_at: Mutex<Instant>,
}

impl<'a> Session<'a> {
    pub fn new(setup: Setup<'a>) -> Self {
        let Setup { mut audit, repo, model, lighter_model, cache, host, private } = setup;
        audit.result = AuditResult { tokens_used: audit.result.tokens_used, ..Default::default() };
        (audit.summary.state, audit.summary.headline) =
            (AuditState::Running, "It is running.".to_owned());
        Self {
            order: audit.order.clone(),
            repo,
            head: audit.summary.head.clone(),
            base: audit.summary.base.clone(),
            started_at: audit.summary.started_at.clone(),
            cache,
            host,
            journal: Journal::in_folder(private),
            out: Folder::at(&audit.folder),
            private: Folder::at(private),
            model,
            lighter_model,
            audit: Mutex::new(audit),
            published_at: Mutex::new(Instant::now()),
        }
    }

    pub fn into_audit(self) -> Audit {
        self.audit.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn model(&self) -> Result<&'a Model, Halt> {
        self.model.ok_or(Halt::NoModel)
    }

    pub fn lighter_model(&self) -> Result<&'a Model, Halt> {
        self.lighter_model.map_or_else(|| self.model(), Ok)
    }

    pub fn audit(&self) -> MutexGuard<'_, Audit> {
        self.audit.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the result, and stores it unless that was done just now.
    pub fn update<T>(&self, change: impl FnOnce(&mut AuditResult) -> T) -> T {
        let mut audit = self.audit();
        let value = change(&mut audit.result);
        let mut last = self.published_at.lock().unwrap_or_else(PoisonError::into_inner);
        if last.elapsed() >= BETWEEN_UPDATES {
            // Only progress is lost here. The last write of all reports its failure.
            let _ = self.host.publish(&audit);
            *last = Instant::now();
        }
        value
    }

    /// Before a long wait, so that what led to it shows meanwhile.
    pub fn publish(&self) {
        let _ = self.host.publish(&self.audit());
    }

    pub fn note(&self, sentence: String) {
        self.update(|result| result.notes.push(sentence));
    }

    pub fn leave_incomplete(&self, sentence: String) {
        self.update(|result| result.incomplete.push(sentence));
    }

    pub fn check_cancelled(&self) -> Result<()> {
        if self.host.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// The recorded answer. With none, the audit waits.
    pub fn pause(&self, ask: Ask<'_>) -> Result<PauseAnswer, Halt> {
        self.pause_unless(self.order.yes, ask)
    }

    fn pause_unless(&self, takes_advice: bool, ask: Ask<'_>) -> Result<PauseAnswer, Halt> {
        let choice = |[id, label, effect]: &[&str; 3]| PauseChoice {
            id: (*id).to_owned(),
            label: (*label).to_owned(),
            effect: (*effect).to_owned(),
        };
        let pause = Pause {
            id: steady_id(ask.kind, &[ask.question, &ask.details.join("\n")]),
            kind: ask.kind.to_owned(),
            question: ask.question.to_owned(),
            details: ask.details,
            choices: ask.choices.iter().map(choice).collect(),
            recommended: ask.recommended.map(str::to_owned),
            note_label: ask.note_label.map(str::to_owned),
        };
        let mut audit = self.audit();
        if let Some(answer) = audit.decisions.iter().find(|it| it.pause_id == pause.id) {
            return Ok(answer.clone());
        }
        let Some(advice) = ask.recommended.filter(|_| takes_advice) else {
            return Err(Halt::Waiting(pause.into()));
        };
        let answer = pause.answer(advice, None, Actor::Localdost, crate::now())?;
        audit.decisions.push(answer.clone());
        self.host.publish(&audit)?;
        Ok(answer)
    }

    /// Shows the estimate, and lets nothing be spent before it is accepted. `choices` begins with
    /// [`START`] and ends with [`ABORT`].
    pub fn agree_on_cost(
        &self,
        estimate: Estimate,
        advice: &[&str],
        choices: &[[&str; 3]],
    ) -> Result<String, Halt> {
        let details = [estimate.sentence()].into_iter().chain(advice.iter().map(|it| (*it).into()));
        self.update(|result| result.estimate = estimate);
        self.model()?;
        let ask = Ask {
            kind: "estimate",
            question: "Start the audit at this cost?",
            details: details.collect(),
            choices,
            recommended: Some(START[0]),
            note_label: None,
        };
        // The cost is agreed once, though a later version may word its estimate differently.
        let agreed = self.audit().decisions.iter().find(|answer| answer.kind == ask.kind).cloned();
        let choice = match agreed {
            Some(answer) => answer.choice,
            None => self.pause_unless(self.order.yes || self.order.estimate_seen, ask)?.choice,
        };
        if choice == ABORT[0] {
            return Err(Halt::Aborted("It was aborted at its estimate. No reviewer ran.".into()));
        }
        Ok(choice)
    }
}
