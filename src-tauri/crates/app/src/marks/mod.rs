//! What a tester says on the run page: Not a risk, a result by hand, Intended or This is a bug.
//!
//! The marks of a finding are a history. A mark adds to it and Undo takes its last one away.
//! All else is worked out from the histories: the cards, the drafts and the reports.

mod changes;
mod context;
mod drafts;
mod finding;
mod findings;
mod history;
mod keep;
mod memory;
mod merge;
mod notes;
mod pushes;
mod results;
mod sameness;
mod upgrade;

use localdost_domain::{Actor, Decision, Mark, MarkKind, Result, Run, Verdict};
use localdost_store::Ledger;

pub(crate) use self::{
    changes::values_fingerprint,
    drafts::{after_filing, findings_of_drafts},
    results::{apply, catch_up},
    upgrade::anchor_old_work,
};
use self::{
    finding::Finding,
    findings::Findings,
    history::{History, Moment},
};
use crate::{App, api::*, inbox, now};

impl App {
    pub fn mark(&self, new: NewMark) -> Result<RunContext> {
        let run_id = new.run_id.clone();
        self.set_mark(new)?;
        self.after_marking(run_id)
    }

    /// Takes back the mark that shows on this run, on whichever push it was made.
    pub fn unmark(&self, Unmark { run_id, finding_id, verdict }: Unmark) -> Result<RunContext> {
        let kind = verdict.kind();
        // Not a risk has no earlier result to go back to, only earlier reasons.
        let count = if kind == MarkKind::Dismissal { usize::MAX } else { 1 };
        self.take_back(&run_id, &finding_id, kind, |known| known.len().min(count))?;
        self.after_marking(run_id)
    }

    fn after_marking(&self, run_id: String) -> Result<RunContext> {
        // The window sends in the background, so that a key press never waits for a service.
        if self.actor != Actor::Window {
            self.send_due()?;
        }
        self.run_context(RunRef { run_id })
    }

    /// It sends nothing, so whatever is sending can call it.
    pub(crate) fn set_mark(&self, new: NewMark) -> Result<()> {
        crate::typed::check_length("The note", new.note.as_deref())?;
        let run = self.run(&new.run_id)?;
        let (verdict, kind) = (new.verdict, new.verdict.kind());
        let finding = Finding::find(&run, &new.finding_id, kind)?;
        finding.check_it_is_open()?;
        self.remember_secrets_of_review(&run.review);
        let note = new.note.as_deref().map(inbox::clean);
        let screenshot = match new.screenshot.as_deref() {
            Some("") => Some(String::new()),
            address => address.map(|address| self.keep_screenshot(address)).transpose()?,
        };
        self.store.change(|ledger| {
            let history = history_of(ledger, &run, finding, kind)?;
            let known = history.known_at(moment_of(&run));
            let repeated = repeated_mark(&known, verdict, &run);
            let mark = Mark {
                number: 0,
                finding_id: finding.id().to_owned(),
                anchor: history.anchor.clone(),
                verdict,
                by: self.actor,
                note: given_or_kept(note, repeated.and_then(|mark| mark.note.as_ref())),
                screenshot: given_or_kept(
                    screenshot,
                    repeated.and_then(|mark| mark.screenshot.as_ref()),
                ),
                run_id: run.run_id.clone(),
                run_started_at: run.started_at.clone(),
                head: run.review.head.clone(),
                fingerprint: history.fingerprint.clone(),
                test_id: finding.test_id(),
                about: match (verdict, finding) {
                    (Verdict::NotARisk, Finding::Risk(risk)) => Some(memory::gist(&run, risk)),
                    _ => None,
                },
                at: now(),
            };
            // A double click must not cost two undos.
            if !known.last().is_some_and(|shown| says_the_same(shown, &mark)) {
                ledger.add_mark(&run.pr(), &mark)?;
                self.log_mark(ledger, &run, finding, words(verdict), mark.note.clone())?;
            }
            self.follow_history(ledger, &run, finding, kind)
        })
    }

    /// Removes as many of the finding's last marks as `count` says. It sends nothing.
    pub(crate) fn take_back(
        &self,
        run_id: &str,
        finding_id: &str,
        kind: MarkKind,
        count: impl FnOnce(&[&Mark]) -> usize,
    ) -> Result<()> {
        let run = self.run(run_id)?;
        let finding = Finding::find(&run, finding_id, kind)?;
        self.store.change(|ledger| {
            let history = history_of(ledger, &run, finding, kind)?;
            let known = history.known_at(moment_of(&run));
            let unwanted = &known[known.len() - count(&known)..];
            let Some(shown) = unwanted.last() else { return Ok(()) };
            for mark in unwanted {
                ledger.remove_mark(mark)?;
                self.drop_eval_candidate(&run, &mark.finding_id, kind)?;
            }
            let what = format!("Took back: {}", words(shown.verdict));
            self.log_mark(ledger, &run, finding, &what, None)?;
            self.follow_history(ledger, &run, finding, kind)
        })
    }

    /// Brings all that depends on a finding's history up to date with it.
    fn follow_history(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        finding: Finding<'_>,
        kind: MarkKind,
    ) -> Result<()> {
        let history = history_of(ledger, run, finding, kind)?;
        if kind != MarkKind::Dismissal {
            drafts::settle(ledger, run, &history, self.actor)?;
        }
        results::follow(ledger, run, self.actor)?;
        let shown = history.known_at(moment_of(run)).pop();
        match shown.filter(|mark| mark.run_id == run.run_id) {
            Some(mark) => self.keep_eval_candidate(ledger, run, finding, mark),
            None => Ok(()),
        }
    }

    fn keep_eval_candidate(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        finding: Finding<'_>,
        mark: &Mark,
    ) -> Result<()> {
        let diffs = ledger.diffs(&run.run_id, &finding.paths(&run.review))?;
        match (mark.verdict, finding, finding.missed(run, &diffs)) {
            (Verdict::NotARisk, Finding::Risk(risk), _) => {
                self.keep_false_alarm(run, risk, mark.note.clone(), &diffs)
            }
            (Verdict::Fail | Verdict::Bug, _, Some(bug)) => {
                self.keep_miss(run, finding.id(), bug, mark.note.clone(), &diffs).map(drop)
            }
            (Verdict::Intended, ..) => self.drop_miss(run, finding.id()),
            _ => Ok(()),
        }
    }

    fn drop_eval_candidate(&self, run: &Run, finding_id: &str, kind: MarkKind) -> Result<()> {
        match kind {
            MarkKind::Dismissal => self.drop_false_alarm(run, finding_id),
            MarkKind::ByHand | MarkKind::Behavior => self.drop_miss(run, finding_id),
        }
    }

    fn log_mark(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        finding: Finding<'_>,
        what: &str,
        detail: Option<String>,
    ) -> Result<()> {
        ledger.log(&Decision {
            at: now(),
            by: self.actor,
            what: what.to_owned(),
            title: finding.title().to_owned(),
            detail,
            draft_id: None,
            run_id: run.run_id.clone(),
        })
    }
}

fn history_of<'a>(
    ledger: &'a Ledger<'_>,
    run: &'a Run,
    finding: Finding<'a>,
    kind: MarkKind,
) -> Result<History<'a>> {
    Findings::of_stored(ledger, run).history(finding, kind, &ledger.marks(&run.pr())?)
}

fn moment_of(run: &Run) -> Moment<'_> {
    Moment { started_at: &run.started_at, head: run.review.head.as_deref() }
}

/// The mark whose note and screenshot a new one keeps where it brings none of its own: the same
/// verdict on the same commit, or a failure that nothing has shown to be fixed since.
fn repeated_mark<'m>(known: &[&'m Mark], verdict: Verdict, run: &Run) -> Option<&'m Mark> {
    let commit = run.review.head.as_deref().unwrap_or(&run.run_id);
    for mark in known.iter().rev() {
        let is_same_commit = history::commit_of(mark) == commit;
        if mark.verdict == verdict && mark.by != Actor::Github {
            return (is_same_commit || verdict != Verdict::Pass).then_some(mark);
        }
        if !is_same_commit && mark.verdict != Verdict::Blocked {
            return None;
        }
    }
    None
}

/// An empty text removes what was there.
fn given_or_kept(given: Option<String>, kept: Option<&String>) -> Option<String> {
    given.or_else(|| kept.cloned()).filter(|text| !text.is_empty())
}

fn says_the_same(old: &Mark, new: &Mark) -> bool {
    (old.verdict, &old.run_id, &old.note, &old.screenshot)
        == (new.verdict, &new.run_id, &new.note, &new.screenshot)
}

fn words(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::NotARisk => "Marked Not a risk",
        Verdict::Pass => "Passed by hand",
        Verdict::Fail => "Failed by hand",
        Verdict::Blocked => "Marked Blocked",
        Verdict::Intended => "Marked Intended",
        Verdict::Bug => "Marked as a bug",
    }
}
