//! Dots: adding, changing, pausing and deleting them.

mod engine;
mod queue;
mod settings;
#[cfg(test)]
mod tests;
mod watch;
mod worker;

use localdost_domain::{
    ActionKind, Actor, Dot, DotSettings, DraftState, Error, Lapse, LapseCause, Result,
    ReviewOptions,
};
use localdost_store::{DraftQuery, Ledger, RunQuery, Tray};
use serde_json::Value;

pub use self::watch::FIRST_BRANCHES;
pub(crate) use self::{
    queue::{drop_runs, enqueue},
    watch::repeat,
};
use crate::{App, api::*, commands::decode, github, inbox, now};

impl App {
    pub fn overview(&self, _: Nothing) -> Result<Overview> {
        let dots = self.list_dots(Nothing {})?;
        let run_count = self.store.run_count()?;
        self.store.view(|ledger| {
            Ok(Overview {
                dots,
                waiting_drafts: ledger.draft_count(&drafts_in(&[DraftState::Waiting], None))?,
                failed_drafts: ledger.draft_count(&not_sent(None))?,
                run_count,
                is_owner: self.actor != Actor::Phone,
                default_settings: DotSettings::default(),
                data_dir: self.data_dir.to_string_lossy().into_owned(),
            })
        })
    }

    pub fn list_dots(&self, _: Nothing) -> Result<Vec<DotStatus>> {
        self.notice_interruptions()?;
        self.store
            .view(|ledger| ledger.dots()?.into_iter().map(|dot| status(ledger, dot)).collect())
    }

    pub fn get_dot(&self, DotRef { dot_id }: DotRef) -> Result<DotStatus> {
        self.notice_interruptions()?;
        self.store.view(|ledger| status(ledger, find(ledger, &dot_id)?))
    }

    pub fn add_dot(&self, NewDot { settings }: NewDot) -> Result<DotRuns> {
        let settings = self.with_jira_site(settings)?;
        let dot = new_dot(settings::checked(self.with_own_clones(settings, None)?, None)?);
        self.store.change(|ledger| {
            settings::check_name(&dot, &ledger.dots()?)?;
            ledger.put_dot(&dot)
        })?;
        // A process that watches may queue them first, so they are read back.
        self.look_at(&dot)?;
        // A first fetch can take minutes. The window and the server do it in the background.
        if self.actor == Actor::Terminal {
            self.poll(&dot, true)?;
            self.look_at(&dot)?;
        }
        self.queued_runs(dot.id)
    }

    pub fn update_dot(&self, DotUpdate { dot_id, settings }: DotUpdate) -> Result<Dot> {
        let settings = self.with_jira_site(settings)?;
        let before = self.store.view(|ledger| find(ledger, &dot_id))?;
        let settings = self.with_own_clones(settings, Some(&before.settings))?;
        let settings = settings::checked(settings, Some(&before.settings))?;
        self.store.change(|ledger| {
            let dot = Dot { settings, ..find(ledger, &before.id)? };
            settings::check_name(&dot, &ledger.dots()?)?;
            ledger.put_dot(&dot)?;
            let is_watched = |path: &str| dot.settings.repos.iter().any(|repo| repo.path == path);
            queue::drop_runs(ledger, "Its repo left the dot", |it| {
                it.dot_id == dot.id && !is_watched(&it.repo)
            })?;
            if dot.settings.repos != before.settings.repos {
                watch::follow_moved_clones(ledger, &before, &dot)?;
                ledger.set_problems(&dot.id, &[])?;
            }
            for mut draft in ledger.drafts(&drafts_in(&inbox::UNSENT, Some(&dot.id)))? {
                draft.destination = inbox::destination(&draft, Some(&dot));
                draft.dot_name = Some(dot.settings.name.clone());
                inbox::check_it_can_move(&draft, &before, &dot)?;
                ledger.put_draft(&draft)?;
            }
            Ok(dot)
        })
    }

    pub fn update_review_options(&self, update: ReviewUpdate) -> Result<ReviewOptions> {
        self.store.change(|ledger| {
            let mut dot = find(ledger, &update.dot_id)?;
            let mut options = serde_json::to_value(&dot.settings.review).unwrap_or_default();
            let known = options.as_object().map(|it| it.keys().cloned().collect::<Vec<_>>());
            for (name, value) in update.options {
                let slot: &mut Value = options.get_mut(&name).ok_or_else(|| {
                    let known = known.iter().flatten().cloned().collect::<Vec<_>>().join(", ");
                    Error::bad_input(
                        format!("{name} is no review option."),
                        format!("Use one of: {known}."),
                    )
                })?;
                *slot = value;
            }
            dot.settings.review = crate::models::checked(decode(options)?)?;
            ledger.put_dot(&dot)?;
            Ok(dot.settings.review)
        })
    }

    pub fn pause_dot(&self, DotPause { dot_id, paused }: DotPause) -> Result<Dot> {
        self.store.change(|ledger| {
            let dot = Dot { paused, ..find(ledger, &dot_id)? };
            ledger.put_dot(&dot)?;
            if paused {
                let why = "Its dot is paused. It waits again when the dot resumes.";
                let lapse = Lapse::new(LapseCause::DotPaused, why);
                self.close_work(ledger, &dot, "Its dot was paused", &lapse)?;
                return Ok(dot);
            }
            let expired = ledger.drafts(&drafts_in(&[DraftState::Expired], Some(&dot.id)))?;
            for mut draft in
                expired.into_iter().filter(|draft| draft.has_lapsed(LapseCause::DotPaused))
            {
                inbox::revive(ledger, &mut draft, self.actor, "Its dot resumed.")?;
            }
            Ok(dot)
        })
    }

    /// Its runs and its decisions stay, and so do its drafts that were sent or could not be.
    pub fn delete_dot(&self, DotRef { dot_id }: DotRef) -> Result<()> {
        let dot = self.pause_dot(DotPause { dot_id, paused: true })?;
        // What a person has approved goes out while its destination is still known.
        self.send(|draft| draft.dot_id.as_ref() == Some(&dot.id))?;
        self.store.change(|ledger| {
            let deleted = Lapse::new(LapseCause::DotDeleted, "Its dot was deleted.");
            for mut draft in ledger.drafts(&drafts_in(&[DraftState::Approved], Some(&dot.id)))? {
                if draft.kind != ActionKind::PostReport {
                    return Err(Error::bad_input(
                        format!("The approved draft {} has not gone out yet.", draft.id),
                        "The dot is paused. Delete it once that draft is sent or rejected.",
                    )
                    .window_message("An approved draft of this dot has not gone out yet."));
                }
                inbox::end(ledger, &mut draft, self.actor, deleted.clone())?;
            }
            self.close_work(ledger, &dot, "Its dot was deleted", &deleted)?;
            for mut draft in ledger.drafts(&drafts_in(&[DraftState::Expired], Some(&dot.id)))? {
                if draft.has_lapsed(LapseCause::DotPaused) {
                    inbox::lapse(ledger, &mut draft, self.actor, deleted.clone())?;
                }
            }
            ledger.delete_dot(&dot.id)
        })
    }

    fn close_work(
        &self,
        ledger: &Ledger<'_>,
        dot: &Dot,
        result: &str,
        lapse: &Lapse,
    ) -> Result<()> {
        for entry in queue::drop_runs(ledger, result, |entry| entry.dot_id == dot.id)? {
            // So that it counts as moved when the dot resumes.
            let before = if entry.after_merge { &entry.base } else { "" };
            ledger.set_branch(&dot.id, &entry.repo, &entry.branch, Some(before))?;
        }
        // One that could not be sent has a person's approval, which stays.
        for mut draft in ledger.drafts(&drafts_in(&[DraftState::Waiting], Some(&dot.id)))? {
            inbox::end(ledger, &mut draft, self.actor, lapse.clone())?;
        }
        Ok(())
    }

    pub fn check_dot(&self, DotCheck { dot_id, branch }: DotCheck) -> Result<DotRuns> {
        let dot = self.store.view(|ledger| find(ledger, &dot_id))?;
        if dot.paused {
            let message = format!("The dot {} is paused.", dot.settings.name);
            return Err(Error::bad_input(message, "Resume it, and it checks what has moved."));
        }
        if let Some((repo, number)) = branch.as_ref().and_then(|it| github::named_pull(&dot, it)) {
            let run_ids = self.check_pull(&dot, repo.as_ref(), number)?;
            return Ok(DotRuns { run_ids, dot_id: dot.id });
        }
        if let Some(branch) = branch {
            return Ok(DotRuns {
                run_ids: self.check_branches(&dot, None, &[&branch])?,
                dot_id: dot.id,
            });
        }
        self.poll(&dot, true)?;
        let mut problems = self.look_at(&dot)?;
        problems.extend(self.store.view(|ledger| github::waits(ledger, &dot))?);
        let (all_failed, queued) =
            (problems.len() >= dot.settings.repos.len(), self.queued_runs(dot.id)?);
        // Of a repo's PRs, some may have been fetched.
        let has_pulls = dot.settings.repos.iter().any(|repo| repo.github.is_some());
        if all_failed && (queued.run_ids.is_empty() || !has_pulls) {
            return Err(problems.swap_remove(0));
        }
        Ok(queued)
    }

    fn queued_runs(&self, dot_id: String) -> Result<DotRuns> {
        let queue = self.store.view(|ledger| ledger.queue())?.into_iter();
        let own = queue.filter(|entry| entry.dot_id == dot_id && entry.dropped.is_none());
        Ok(DotRuns { run_ids: own.map(|entry| entry.run_id).collect(), dot_id })
    }
}

pub(crate) fn new_dot(settings: DotSettings) -> Dot {
    Dot { id: crate::short_id(), settings, paused: false, created_at: now() }
}

/// By its name, its id, or a start of its id.
pub(crate) fn find(ledger: &Ledger<'_>, wanted: &str) -> Result<Dot> {
    let dots = ledger.dots()?;
    let named = dots.iter().find(|dot| dot.settings.name.to_lowercase() == wanted.to_lowercase());
    let by_id: Vec<&Dot> =
        dots.iter().filter(|dot| !wanted.is_empty() && dot.id.starts_with(wanted)).collect();
    named.or(by_id.first().copied().filter(|_| by_id.len() == 1)).cloned().ok_or_else(|| {
        Error::not_found(
            format!("No dot has the name or id `{wanted}`."),
            "See the dots with `localdost dot list`.",
        )
        .window_message("There is no such dot.")
        .window_hint("It may have been deleted. The sidebar lists the others.")
    })
}

pub(crate) fn all_drafts() -> DraftQuery {
    DraftQuery { limit: u32::MAX, ..DraftQuery::default() }
}

fn not_sent(dot_id: Option<&str>) -> DraftQuery {
    DraftQuery {
        trays: Some(vec![Tray::NotSent]),
        dot_id: dot_id.map(str::to_owned),
        ..all_drafts()
    }
}

pub(crate) fn drafts_in(states: &[DraftState], dot_id: Option<&str>) -> DraftQuery {
    let dot_id = dot_id.map(str::to_owned);
    DraftQuery { states: Some(states.to_vec()), dot_id, ..all_drafts() }
}

fn status(ledger: &Ledger<'_>, dot: Dot) -> Result<DotStatus> {
    let mut queue = ledger.queue()?;
    queue.retain(|entry| entry.dot_id == dot.id && entry.dropped.is_none());
    let newest = RunQuery { limit: 1, dot_id: Some(dot.id.clone()), ..RunQuery::default() };
    let mut delays = github::waits(ledger, &dot)?;
    for draft in ledger.drafts(&drafts_in(&[DraftState::Approved], Some(&dot.id)))? {
        delays.extend(draft.sending.delay.map(|it| it.reason).filter(|it| !delays.contains(it)));
    }
    Ok(DotStatus {
        delays,
        queued: queue.len() as u32,
        running: queue.into_iter().find(|entry| entry.taken).map(|entry| entry.run_id),
        waiting_drafts: ledger.draft_count(&drafts_in(&[DraftState::Waiting], Some(&dot.id)))?,
        unsent_drafts: ledger.draft_count(&not_sent(Some(&dot.id)))?,
        last_run: ledger.runs(&newest)?.0.pop(),
        problems: ledger.problems(&dot.id)?,
        dot,
    })
}
