//! Sends an approved report: the PR's comment, and the result on its commit.

use localdost_connect::github::{CheckState, CommitCheck, Github};
use localdost_domain::{CheckText, Conclusion, Draft, Error, Pull, Result, Run, Subject};
use localdost_report::{COMMENT_MARKER, CheckAgain, Delivery};
use localdost_store::{Ledger, Record};
use serde::{Deserialize, Serialize};

use super::{
    progress::note_result,
    sticky::{LOCK, Shown, Thread},
    webhook::has_heard_from,
};
use crate::{
    App,
    inbox::{Parcel, Stop},
};

/// A comment whose reply was lost shows in the list within this time, if it ever does.
const COMMENT_LAG_MS: i64 = 3_000;

/// Where `localdost serve` last said that others can reach it. Any process may write a report.
#[derive(Serialize, Deserialize)]
struct PublicUrl(String);

impl Record for PublicUrl {
    const KIND: &str = "public-url";
}

impl App {
    pub(crate) fn set_public_url(&self, url: Option<String>) -> Result<()> {
        self.store.change(|ledger| match url {
            Some(url) => ledger.put_record("", &PublicUrl(url)),
            None => ledger.delete_record::<PublicUrl>(""),
        })
    }

    pub(crate) fn delivery(&self, subject: &Subject, run_id: &str) -> Result<Delivery> {
        self.store.view(|ledger| delivery(ledger, subject, run_id))
    }

    pub(super) fn run_url(&self, run_id: &str) -> Result<Option<String>> {
        self.store.view(|ledger| run_url(ledger, run_id))
    }

    pub(super) fn how_to_check_again(&self, pull: Option<&Pull>) -> Result<CheckAgain> {
        self.store.view(|ledger| how_to_check_again(ledger, pull))
    }

    /// Returns where it can be read, or `None` for a draft that does not go to GitHub. Each step
    /// reads what is there first, so a second try only does what is left.
    pub(crate) fn post_report(&self, parcel: &Parcel<'_>) -> Result<Option<String>, Stop> {
        let draft = parcel.draft();
        let is_for_outside = draft.dot_id.is_none() || parcel.dot().is_some();
        let Some((pull, head)) =
            draft.pull.as_ref().zip(draft.head.as_deref()).filter(|_| is_for_outside)
        else {
            return Ok(None);
        };
        let (github, run) = (self.signed_in(&pull.repo)?, self.run(&draft.run_id)?);
        let _lock = self.locked(LOCK)?;
        let commented = match self.comment_on(&github, parcel, &run, pull.number) {
            Err(stop @ (Stop::Wait { .. } | Stop::Unsure { .. })) => return Err(stop),
            // A comment that is refused must not leave the check pending.
            commented => commented,
        };
        let (text, url) = (check_text(draft, &run), self.run_url(&run.run_id)?);
        let state = match run.review.conclusion {
            Conclusion::Neutral | Conclusion::Success if !run.review.incomplete.is_empty() => {
                CheckState::Incomplete
            }
            conclusion => CheckState::Done(conclusion),
        };
        let checked = github.set_check(&CommitCheck {
            run_id: &run.run_id,
            sha: head,
            state,
            text: &text,
            url: url.as_deref(),
        });
        if checked.is_ok() {
            self.store.change(|ledger| note_result(ledger, &run.run_id))?;
        }
        let place = commented?.unwrap_or_else(|| format!("{}/commit/{head}", pull.repo));
        checked?;
        Ok(Some(place))
    }

    /// `None` when the comment is not this run's to write: it follows a merge, or is outdated.
    fn comment_on(
        &self,
        github: &Github,
        parcel: &Parcel<'_>,
        run: &Run,
        number: u32,
    ) -> Result<Option<String>, Stop> {
        let (draft, head) = (parcel.draft(), run.review.head.clone().unwrap_or_default());
        if run.review.subject.after_merge {
            return Ok(None);
        }
        if github.pull(number)?.head.sha != head {
            let moved = Error::bad_input(
                format!("PR {number} has a newer commit, so it got no comment."),
                "Review it again.",
            );
            // A dot does so by itself.
            return if draft.dot_id.is_some() { Ok(None) } else { Err(moved.into()) };
        }
        let mut thread = Thread::read(self, github, number)?;
        if thread
            .sticky
            .shows
            .as_ref()
            .is_some_and(|it| it.head == head && it.started_at > run.started_at)
        {
            return Ok(None);
        }
        let text = draft.body.as_deref().unwrap_or_default();
        thread.sticky.follow(&run.review);
        if thread.comment.is_none() {
            let find = || Ok(github.own_comment(number, COMMENT_MARKER)?);
            let created = parcel.once(COMMENT_LAG_MS, find, || thread.create(text))?;
            thread.take(created)?;
        }
        thread.rewrite(text)?;
        thread.sticky.shows =
            Some(Shown { run_id: run.run_id.clone(), started_at: run.started_at.clone(), head });
        thread.save()?;
        Ok(thread.comment.map(|comment| comment.html_url))
    }
}

/// What the footer of this run's comment offers.
pub(crate) fn delivery(ledger: &Ledger<'_>, subject: &Subject, run_id: &str) -> Result<Delivery> {
    if subject.dot_id.is_none() {
        return Ok(Delivery::default());
    }
    let pull = subject.pull.as_ref().filter(|_| !subject.after_merge);
    Ok(Delivery {
        full_check_url: run_url(ledger, run_id)?,
        check_again: how_to_check_again(ledger, pull)?,
    })
}

fn run_url(ledger: &Ledger<'_>, run_id: &str) -> Result<Option<String>> {
    Ok(ledger.record("")?.map(|PublicUrl(url)| format!("{url}/#/runs/{run_id}")))
}

fn how_to_check_again(ledger: &Ledger<'_>, pull: Option<&Pull>) -> Result<CheckAgain> {
    let is_heard = pull.map(|pull| has_heard_from(ledger, &pull.repo.server)).transpose()?;
    Ok(if is_heard == Some(true) { CheckAgain::Reply } else { CheckAgain::Push })
}

/// What a person took out of a report must not go out in its check.
fn check_text(draft: &Draft, run: &Run) -> CheckText {
    if draft.edited {
        let title = match run.review.conclusion {
            Conclusion::Failure => "Failed",
            _ if !run.review.incomplete.is_empty() => "Review incomplete",
            Conclusion::Neutral if run.review.tests.is_empty() => "Tests did not run",
            Conclusion::Neutral => "Not a full pass",
            Conclusion::Success => "Passed",
        };
        return CheckText::brief(
            title,
            "A tester edited this report. Read it in the PR's comment.",
        );
    }
    run.report.check.clone()
}
