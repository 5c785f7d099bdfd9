//! The one comment on a PR. GitHub has no way to edit a comment only if it is unchanged. So it is
//! read just before each write, and its history just after, for a tick that came in between.

use std::collections::BTreeSet;

use localdost_connect::github::{Comment, Github};
use localdost_domain::{Actor, Dot, ErrorKind, Mark, MarkKind, Result, Review, Verdict};
use localdost_report::{
    COMMENT_MARKER,
    sticky::{self, posted},
};
use localdost_store::Record;
use serde::{Deserialize, Serialize};

use super::{
    ticks::{self, Boxes, Tick, Version},
    webhook::Edit,
};
use crate::{App, api::NewMark, inbox::Stop};

/// Whoever writes to GitHub about a run holds it.
pub(super) const LOCK: &str = "github.lock";
const MOST_WRITES: usize = 3;

/// Kept by PR.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Sticky {
    comment_id: Option<u64>,
    /// The last version that `ticks` accounts for.
    seen: Boxes,
    /// Also those of items that the report lacks just now, as a later push may bring them back.
    ticks: BTreeSet<String>,
    /// The boxes that were ticked because of a pass when the comment was last written.
    passed: BTreeSet<String>,
    pub shows: Option<Shown>,
}

impl Sticky {
    /// Ticks the boxes of the items that passed by hand, and clears those with any other result
    /// and those whose pass was taken back. A tick that records no result stays as it is.
    pub fn follow(&mut self, review: &Review) {
        let was_passed = std::mem::take(&mut self.passed);
        self.ticks.retain(|item| !was_passed.contains(item));
        for (item, has_passed) in sticky::results_by_hand(review) {
            self.ticks.remove(&item);
            self.passed.extend(has_passed.then_some(item));
        }
        self.ticks.extend(self.passed.iter().cloned());
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Shown {
    pub run_id: String,
    pub started_at: String,
    pub head: String,
}

impl Record for Sticky {
    const KIND: &str = "sticky";
}

/// A PR's comment while [`LOCK`] is held.
pub(super) struct Thread<'a> {
    app: &'a App,
    github: &'a Github,
    number: u32,
    pub sticky: Sticky,
    /// `None` when the PR has none of ours.
    pub comment: Option<Comment>,
}

fn key(github: &Github, number: u32) -> String {
    format!("{}#{number}", github.repo)
}

impl<'a> Thread<'a> {
    pub fn read(app: &'a App, github: &'a Github, number: u32) -> Result<Self, Stop> {
        let sticky: Sticky =
            app.store.view(|ledger| ledger.record(&key(github, number)))?.unwrap_or_default();
        let known = sticky.comment_id.map(|id| github.comment(id)).transpose()?.flatten();
        // After a change from a token to an App, the old comment is no longer ours to edit.
        let is_ours = |it: &Comment| {
            it.user.as_ref().is_some_and(|it| (it.kind == "Bot") || !github.is_app())
        };
        let comment = match known.filter(is_ours) {
            Some(comment) => Some(comment),
            None => github.own_comment(number, COMMENT_MARKER)?,
        };
        let mut thread = Self { app, github, number, sticky, comment: None };
        comment.map(|comment| thread.take(comment)).transpose()?;
        Ok(thread)
    }

    /// Only for a PR that has none.
    pub fn create(&self, text: &str) -> Result<Comment, Stop> {
        Ok(self.github.add_comment(self.number, &posted(text, &self.sticky.ticks, 1))?)
    }

    /// Writes nothing when the comment has this text and the right ticks.
    pub fn rewrite(&mut self, text: &str) -> Result<(), Stop> {
        for _ in 0..MOST_WRITES {
            let Some(Comment { id, body, .. }) = &self.comment else { break };
            let Sticky { seen, ticks, .. } = &self.sticky;
            if posted(text, ticks, seen.stamp) == posted(body, &seen.ticked, seen.stamp) {
                break;
            }
            let written = self
                .github
                .edit_comment(*id, &posted(text, ticks, seen.stamp.saturating_add(1)))?;
            self.take(written)?;
        }
        Ok(())
    }

    /// Accounts for all that happened to the comment up to this version.
    pub fn take(&mut self, comment: Comment) -> Result<(), Stop> {
        let now = Boxes::of(&comment.body);
        if self.sticky.comment_id != Some(comment.id) {
            self.sticky.ticks.extend(now.ticked.clone());
        } else if now != self.sticky.seen {
            let history = self.github.history(&comment)?.into_iter();
            let history: Vec<Version> =
                history.map(|it| (it.body.as_deref().map(Boxes::of), it.editor)).collect();
            for tick in ticks::since(&self.sticky.seen, &history, &now) {
                tick.apply(&mut self.sticky.ticks);
                self.credit(&tick)?;
            }
        }
        (self.sticky.comment_id, self.sticky.seen, self.comment) =
            (Some(comment.id), now, Some(comment));
        Ok(self.save()?)
    }

    pub fn save(&self) -> Result<()> {
        self.app
            .store
            .change(|ledger| ledger.put_record(&key(self.github, self.number), &self.sticky))
    }

    /// Records a pass by hand, or takes one back. Doing it twice changes nothing.
    fn credit(&self, tick: &Tick) -> Result<(), Stop> {
        let (Some(id), Some(by), Some(shown)) =
            (tick.item.strip_prefix("check "), &tick.by, &self.sticky.shows)
        else {
            return Ok(());
        };
        let app = self.app.as_actor(Actor::Github);
        let Some(run) = app.store.view(|ledger| ledger.run(&shown.run_id))? else { return Ok(()) };
        let result = run.review.tester_result(id, MarkKind::ByHand);
        let has_passed =
            result.is_some_and(|result| result.verdict == Verdict::Pass && !result.try_again);
        if tick.is_on && has_passed || !self.github.is_person_who_may_write(by)? {
            return Ok(());
        }
        let marked = if tick.is_on {
            app.set_mark(NewMark {
                run_id: run.run_id,
                finding_id: id.to_owned(),
                verdict: Verdict::Pass,
                note: Some(format!("Ticked on GitHub by {}.", by.login)),
                screenshot: None,
            })
        } else {
            let is_tick = |mark: &&&Mark| mark.by == Actor::Github;
            let last_ticks = |known: &[&Mark]| known.iter().rev().take_while(is_tick).count();
            app.take_back(&run.run_id, id, MarkKind::ByHand, last_ticks)
        };
        match marked {
            Err(error) if error.kind == ErrorKind::System => Err(error.into()),
            // A test has settled the item, or its run is gone.
            _ => Ok(()),
        }
    }
}

impl App {
    /// For each comment that a poll finds changed.
    pub(super) fn notice_ticks(
        &self,
        github: &Github,
        dot: &Dot,
        comment: &Comment,
    ) -> Result<(), Stop> {
        let Some(number) = comment.pull_number() else { return Ok(()) };
        let sticky: Option<Sticky> =
            self.store.view(|ledger| ledger.record(&key(github, number)))?;
        if sticky.is_some_and(|it| {
            it.comment_id == Some(comment.id) && it.seen != Boxes::of(&comment.body)
        }) {
            self.take_ticks(github, dot, number, None)?;
        }
        Ok(())
    }

    /// A webhook's edit names its editor, also where the server tells no history.
    pub(super) fn take_ticks(
        &self,
        github: &Github,
        dot: &Dot,
        number: u32,
        edit: Option<&Edit>,
    ) -> Result<(), Stop> {
        let _lock = self.locked(LOCK)?;
        let sticky: Option<Sticky> =
            self.store.view(|ledger| ledger.record(&key(github, number)))?;
        if edit.is_some_and(|edit| sticky.is_none_or(|it| it.comment_id != Some(edit.comment_id))) {
            return Ok(());
        }
        let mut thread = Thread::read(self, github, number)?;
        for (edit, tick) in edit.iter().flat_map(|it| {
            it.before.changes_to(&it.after, Some(&it.by)).into_iter().map(move |tick| (it, tick))
        }) {
            // We have written over that version since.
            if edit.after.stamp < thread.sticky.seen.stamp {
                tick.apply(&mut thread.sticky.ticks);
                thread.save()?;
            }
            if thread.sticky.ticks.contains(&tick.item) == tick.is_on {
                thread.credit(&tick)?;
            }
        }
        let body =
            thread.comment.as_ref().filter(|_| !dot.settings.demo_mode).map(|it| it.body.clone());
        body.map_or(Ok(()), |body| thread.rewrite(&body))
    }
}
