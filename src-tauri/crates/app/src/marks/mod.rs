//! What a tester says on the run page: Not a risk, a result by hand, Intended or This is a bug.

mod changes;
mod context;
mod finding;
mod keep;
mod memory;

use localdost_domain::{ActionKind, Decision, Draft, DraftState, Mark, Result, Run, Verdict};
use localdost_store::Ledger;

pub(crate) use self::changes::note_intended;
use self::finding::Finding;
use crate::{App, api::*, inbox, now};

impl App {
    pub fn mark(&self, new: NewMark) -> Result<RunContext> {
        let run_id = new.run_id.clone();
        self.set_mark(new)?;
        self.send_due()?;
        self.run_context(RunRef { run_id })
    }

    /// It sends nothing, so whatever is sending can call it.
    pub(crate) fn set_mark(&self, new: NewMark) -> Result<()> {
        crate::typed::check_length("The note", new.note.as_deref())?;
        let run = self.run(&new.run_id)?;
        let finding = Finding::find(&run, &new.finding_id, new.verdict)?;
        let diffs = self.store.diffs(&run.run_id, &finding.paths(&run))?;
        let mark = Mark {
            finding_id: new.finding_id,
            verdict: new.verdict,
            note: new.note.as_deref().map(inbox::clean).filter(|note| !note.is_empty()),
            screenshot: new.screenshot.as_deref().map(|it| self.keep_screenshot(it)).transpose()?,
            run_id: run.run_id.clone(),
            run_started_at: run.started_at.clone(),
            head: run.review.head.clone(),
            fingerprint: finding.fingerprint(&diffs),
            test_id: finding.test_id(),
            about: match (new.verdict, &finding) {
                (Verdict::NotARisk, Finding::Risk(risk)) => Some(memory::gist(&run, risk)),
                _ => None,
            },
            at: now(),
        };
        match (mark.verdict, &finding, finding.missed(&run, &diffs)) {
            (Verdict::NotARisk, Finding::Risk(risk), _) => {
                self.keep_false_alarm(&run, risk, mark.note.clone(), &diffs)?;
            }
            (Verdict::Fail | Verdict::Bug, _, Some(bug)) => {
                self.keep_miss(&run, &mark.finding_id, bug, mark.note.clone(), &diffs)?;
            }
            (Verdict::Intended, ..) => self.drop_miss(&run, &mark.finding_id)?,
            _ => {}
        }
        self.store.change(|ledger| {
            self.forget(ledger, &run, &mark.finding_id, |old| {
                old.run_id == run.run_id && old.verdict.answers_like(mark.verdict)
            })?;
            ledger.add_mark(&run.pr(), &mark)?;
            self.log_mark(ledger, &run, &finding, words(mark.verdict), mark.note.clone())?;
            match mark.verdict {
                Verdict::Fail | Verdict::Bug => {
                    for risk in finding.risks(&run).iter().filter(|it| it.id != mark.finding_id) {
                        let why = "A tester saw it happen, and that draft replaces this one.";
                        self.withdraw(ledger, &run, &risk.id, why)?;
                    }
                    self.draft_defect(ledger, &run, &mark, finding.defect(&run, &mark, &diffs))
                }
                Verdict::Pass => self.withdraw(
                    ledger,
                    &run,
                    &mark.finding_id,
                    "It passed when a tester tried it again.",
                ),
                Verdict::Intended => {
                    self.withdraw(ledger, &run, &mark.finding_id, "A tester called it intended.")
                }
                Verdict::NotARisk
                    if run.review.bugs.iter().any(|bug| bug.id == mark.finding_id) =>
                {
                    self.withdraw(ledger, &run, &mark.finding_id, "A tester marked it Not a risk.")
                }
                Verdict::NotARisk | Verdict::Blocked => Ok(()),
            }
        })
    }

    /// Takes back the mark that shows on this run, on whichever push it was made.
    pub fn unmark(&self, Unmark { run_id, finding_id, verdict }: Unmark) -> Result<RunContext> {
        let run = self.run(&run_id)?;
        let finding = Finding::find(&run, &finding_id, verdict)?;
        self.store.change(|ledger| {
            let marks = ledger.marks(&run.pr())?;
            let Some(shown) = context::shown_on(&run, &marks, &finding_id, verdict) else {
                return Ok(());
            };
            let is_risk = verdict == Verdict::NotARisk;
            self.forget(ledger, &run, &finding_id, |old| {
                old == shown || (is_risk && old.verdict == verdict)
            })?;
            self.log_mark(
                ledger,
                &run,
                &finding,
                &format!("Took back: {}", words(shown.verdict)),
                None,
            )?;
            if matches!(shown.verdict, Verdict::Fail | Verdict::Bug) {
                self.withdraw(ledger, &run, &finding_id, "The tester took the result back.")?;
                self.drop_miss(&run, &finding_id)?;
            }
            if is_risk { self.drop_false_alarm(&run, &finding_id) } else { Ok(()) }
        })?;
        self.run_context(RunRef { run_id: run.run_id })
    }

    fn forget(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        finding_id: &str,
        is_gone: impl Fn(&Mark) -> bool,
    ) -> Result<()> {
        let marks = ledger.marks(&run.pr())?.into_iter();
        marks
            .filter(|it| it.finding_id == finding_id && is_gone(it))
            .try_for_each(|it| ledger.remove_mark(&run.pr(), &it))
    }

    fn log_mark(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        finding: &Finding<'_>,
        what: &str,
        detail: Option<String>,
    ) -> Result<()> {
        let (what, title, run_id) =
            (what.to_owned(), finding.title().to_owned(), run.run_id.clone());
        ledger.log(&Decision {
            at: now(),
            by: self.actor,
            what,
            title,
            detail,
            draft_id: None,
            run_id,
        })
    }

    /// Once for each PR: a second Fail only updates a draft that still waits.
    fn draft_defect(
        &self,
        ledger: &Ledger<'_>,
        run: &Run,
        mark: &Mark,
        (title, defect): finding::Titled,
    ) -> Result<()> {
        let dot =
            run.review.subject.dot_id.as_deref().map(|id| ledger.dot(id)).transpose()?.flatten();
        let new =
            inbox::new_draft(ActionKind::FileDefect, title, &mark.finding_id, run, dot.as_ref());
        let new = Draft { defect: Some(defect), ..new };
        let Some(old) = draft_of(ledger, run, &mark.finding_id)? else {
            return inbox::add(ledger, new, self.actor).map(drop);
        };
        let mut draft = match old.state {
            DraftState::Waiting | DraftState::Expired if !old.edited => {
                Draft { id: old.id, created_at: old.created_at, sending: old.sending, ..new }
            }
            DraftState::Expired => old.clone(),
            _ => return Ok(()),
        };
        match old.state {
            DraftState::Expired => {
                inbox::reopen(ledger, &mut draft, self.actor, "A tester found it again.")
            }
            _ => ledger.put_draft(&draft),
        }
    }

    fn withdraw(&self, ledger: &Ledger<'_>, run: &Run, finding_id: &str, why: &str) -> Result<()> {
        let open = draft_of(ledger, run, finding_id)?.filter(|draft| draft.state.is_open());
        open.map_or(Ok(()), |mut draft| inbox::expire(ledger, &mut draft, self.actor, why))
    }
}

fn draft_of(ledger: &Ledger<'_>, run: &Run, finding_id: &str) -> Result<Option<Draft>> {
    let mut drafts = ledger.drafts_of_repo(run.review.subject.repo_path.as_deref())?.into_iter();
    Ok(drafts.find(|it| it.pr == run.pr() && it.finding_ids.iter().any(|id| id == finding_id)))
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
