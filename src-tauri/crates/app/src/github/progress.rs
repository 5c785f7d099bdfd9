//! Shows on GitHub that a run is under way, and ends a pending check that no report will end.
//!
//! The record of a pending check is stored before the check is, and goes only when the check has
//! ended. So no crash and no outage leaves one pending.

use localdost_connect::github::{CheckState, CommitCheck};
use localdost_domain::{
    ActionKind, CheckText, Delay, DraftState, Error, Pull, Result, Rule, RunState,
};
use localdost_report::sticky::out_of_date;
use localdost_store::{Ledger, QueueEntry, Record};
use serde::{Deserialize, Serialize};

use super::{
    delay, is_over, millis_now,
    sticky::{LOCK, Thread},
};
use crate::{App, dots::drafts_in, inbox::Stop};

/// Each hour, for a week.
const AFTER_REFUSAL_MS: i64 = 3_600_000;
const MOST_REFUSALS: u32 = 7 * 24;

/// Kept by run.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Pending {
    run_id: String,
    dot_id: String,
    pull: Pull,
    head: String,
    after_merge: bool,
    is_shown: bool,
    delay: Option<Delay>,
    /// How often its ending was refused.
    #[serde(default)]
    refusals: u32,
}

impl Record for Pending {
    const KIND: &str = "pending";
}

impl Pending {
    fn of(entry: &QueueEntry) -> Option<Self> {
        let QueueEntry { run_id, dot_id, pull, head, after_merge, .. } = entry.clone();
        Some(Self {
            run_id,
            dot_id,
            pull: pull?.pull,
            head,
            after_merge,
            is_shown: false,
            delay: None,
            refusals: 0,
        })
    }

    /// A token may be renewed, or a keyring unlocked, and no report comes to end this check.
    fn after_refusal(&mut self, reason: Error) -> Option<Delay> {
        self.refusals += 1;
        let until = millis_now() + AFTER_REFUSAL_MS;
        (self.refusals <= MOST_REFUSALS).then_some(Delay { reason, until, is_binding: false })
    }
}

enum Step {
    Show,
    End(CheckState, CheckText),
    /// A later run of the same commit has taken the check over.
    Forget,
}

impl App {
    /// What cannot reach GitHub is tried again later, or at once when a person has asked.
    pub fn post_progress(&self, is_asked: bool) -> Result<()> {
        if self.store.view(|ledger| next_step(ledger, is_asked, &[]))?.is_none() {
            return Ok(());
        }
        let _lock = self.locked(LOCK)?;
        let mut refused = Vec::new();
        while !self.background.is_closing()
            && let Some((mut pending, step)) =
                self.store.view(|ledger| next_step(ledger, is_asked, &refused))?
        {
            let key = pending.run_id.clone();
            self.store.change(|ledger| ledger.put_record(&key, &pending))?;
            let done = match &step {
                Step::Show => self.show_pending(&pending),
                Step::End(state, text) => self.set_check(&pending, *state, text),
                Step::Forget => Ok(()),
            };
            pending.delay = match (done.err().map(delay), &step) {
                (Some(Err(reason)), Step::End(..)) => {
                    refused.push(key.clone());
                    pending.after_refusal(reason)
                }
                // Any other refusal shows when the report meets it too.
                (delay, _) => delay.and_then(Result::ok),
            };
            pending.is_shown |= pending.delay.is_none();
            self.store.change(|ledger| match (&pending.delay, step) {
                (None, Step::End(..) | Step::Forget) => ledger.delete_record::<Pending>(&key),
                _ => ledger.put_record(&key, &pending),
            })?;
            if pending.delay.is_some() && !refused.contains(&key) {
                break;
            }
        }
        Ok(())
    }

    fn show_pending(&self, pending: &Pending) -> Result<(), Stop> {
        let text =
            CheckText::brief("Checking this commit", "The report comes when the run has ended.");
        let checked = self.set_check(pending, CheckState::Pending, &text);
        if pending.after_merge || matches!(checked, Err(Stop::Wait { .. } | Stop::Unsure { .. })) {
            return checked;
        }
        let github = self.signed_in(&pending.pull.repo)?;
        let mut thread = Thread::read(self, &github, pending.pull.number)?;
        let is_stale = thread.sticky.shows.as_ref().is_none_or(|it| it.head != pending.head);
        let again = self.how_to_check_again(Some(&pending.pull))?;
        let notice =
            thread.comment.as_ref().filter(|_| is_stale).map(|it| out_of_date(&it.body, again));
        notice.map_or(Ok(()), |notice| thread.rewrite(&notice))
    }

    fn set_check(
        &self,
        pending: &Pending,
        state: CheckState,
        text: &CheckText,
    ) -> Result<(), Stop> {
        let Pending { run_id, pull, head, .. } = pending;
        let url = self.run_url(run_id)?;
        Ok(self.signed_in(&pull.repo)?.set_check(&CommitCheck {
            run_id,
            sha: head,
            state,
            text,
            url: url.as_deref(),
        })?)
    }
}

/// A run goes on after its first report, and its check must not turn pending again.
pub(super) fn note_result(ledger: &Ledger<'_>, run_id: &str) -> Result<()> {
    match ledger.queue()?.iter().find(|it| it.run_id == run_id).and_then(Pending::of) {
        Some(pending) => ledger.put_record(run_id, &Pending { is_shown: true, ..pending }),
        None => ledger.delete_record::<Pending>(run_id),
    }
}

/// Runs that have begun come first, so that one can take over the check of the run it replaced.
fn next_step(
    ledger: &Ledger<'_>,
    is_asked: bool,
    refused: &[String],
) -> Result<Option<(Pending, Step)>> {
    let (all, mut live) = (ledger.records::<Pending>()?, Vec::new());
    for entry in ledger.queue()?.into_iter().filter(|it| it.pull.is_some() && it.dropped.is_none())
    {
        if entry.taken || ledger.summary(&entry.run_id)?.is_some_and(|it| it.state.is_active()) {
            live.push(entry);
        }
    }
    for entry in &live {
        // With Ask, nothing leaves before a person has said so.
        let may_post = ledger.dot(&entry.dot_id)?.is_some_and(|it| {
            it.settings.rules.post_report == Rule::Allow && !it.settings.demo_mode
        });
        let known = all.iter().find(|it| it.run_id == entry.run_id).cloned();
        if let Some(pending) = known
            .or_else(|| Pending::of(entry))
            .filter(|it| may_post && !it.is_shown && is_over(it.delay.as_ref(), is_asked))
        {
            return Ok(Some((pending, Step::Show)));
        }
    }
    for pending in all.iter().filter(|it| live.iter().all(|entry| entry.run_id != it.run_id)) {
        let on_its_way =
            ledger.drafts(&drafts_in(&[DraftState::Approved], Some(&pending.dot_id)))?;
        let has_report = on_its_way
            .iter()
            .any(|it| it.kind == ActionKind::PostReport && it.run_id == pending.run_id);
        let is_demo = ledger.dot(&pending.dot_id)?.is_some_and(|dot| dot.settings.demo_mode);
        let is_due =
            is_over(pending.delay.as_ref(), is_asked) && !refused.contains(&pending.run_id);
        if has_report || is_demo || !is_due {
            continue;
        }
        let shares_check = |it: &Pending| {
            it.run_id != pending.run_id
                && it.head == pending.head
                && it.pull.repo == pending.pull.repo
        };
        let step =
            if all.iter().any(shares_check) { Step::Forget } else { ending(ledger, pending)? };
        return Ok(Some((pending.clone(), step)));
    }
    Ok(None)
}

fn ending(ledger: &Ledger<'_>, pending: &Pending) -> Result<Step> {
    let (state, title) = match ledger.summary(&pending.run_id)? {
        Some(run) if run.state == RunState::Done => {
            (CheckState::NoReport, "The report was not posted".to_owned())
        }
        Some(run) if matches!(run.state, RunState::Broken | RunState::Interrupted) => {
            (CheckState::NoReport, run.result)
        }
        Some(run) if run.state == RunState::Cancelled => (CheckState::Cancelled, run.result),
        _ => (CheckState::Cancelled, RunState::Cancelled.label().to_owned()),
    };
    Ok(Step::End(
        state,
        CheckText::brief(
            &title,
            "This says nothing about the change. The run's page in localdost says why.",
        ),
    ))
}
