//! Asks GitHub what has changed in a dot's repo. A poll starts where the last one ended, so one
//! after a night's sleep catches up.

use std::{collections::BTreeMap, env};

use jiff::{SignedDuration, Timestamp};
use localdost_connect::github::{Comment, Github, PullRequest};
use localdost_domain::{Delay, Dot, DotRepo, Error, GithubRepo, Pull, Result};
use localdost_store::{Ledger, Record};
use serde::{Deserialize, Serialize};

use super::{connections::unseen, delay, is_over, millis_now, webhook::Event};
use crate::{App, inbox::Stop};

const POLL_SECONDS: u32 = 30;
const COMMAND: [&str; 2] = ["/localdost", "review"];
/// An older merge or command is no news, so what was done about it can be forgotten.
const NEWS_DAYS: u32 = 30;
/// This machine's clock may be ahead of GitHub's.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_mins(10);

/// What one dot knows of one repo.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Watch {
    started: Timestamp,
    /// In milliseconds since 1970.
    polled_at: i64,
    pulls: Cursor,
    comments: Cursor,
    /// The head of each open PR.
    pub open: BTreeMap<u32, String>,
    /// Merged PRs that have no run yet, each with when it was merged.
    pub merged: BTreeMap<u32, Timestamp>,
    delay: Option<Delay>,
    problem: Option<Error>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Cursor {
    /// The latest update that the list has shown, by GitHub's clock.
    since: Option<Timestamp>,
    etag: Option<String>,
}

/// Its key names something that must not be acted on twice.
#[derive(Serialize, Deserialize)]
struct Handled {}

impl Record for Watch {
    const KIND: &str = "watch";
}

impl Record for Handled {
    const KIND: &str = "handled";
}

/// True the first time only.
pub(super) fn is_first(ledger: &Ledger<'_>, key: &str) -> Result<bool> {
    if ledger.record::<Handled>(key)?.is_some() {
        return Ok(false);
    }
    ledger.delete_old_records::<Handled>(2 * NEWS_DAYS)?;
    ledger.put_record(key, &Handled {}).map(|()| true)
}

pub(super) fn watch_key(dot: &Dot, repo: &GithubRepo) -> String {
    format!("{} {repo}", dot.id)
}

fn watch_of(ledger: &Ledger<'_>, dot: &Dot, repo: &GithubRepo) -> Result<Watch> {
    Ok(ledger.record(&watch_key(dot, repo))?.unwrap_or_default())
}

/// What the last poll met that needs a person.
pub(crate) fn problem(ledger: &Ledger<'_>, dot: &Dot, repo: &GithubRepo) -> Result<Option<Error>> {
    Ok(watch_of(ledger, dot, repo)?.problem)
}

/// What the last polls met that passes by itself.
pub(crate) fn waits(ledger: &Ledger<'_>, dot: &Dot) -> Result<Vec<Error>> {
    let mut reasons = Vec::new();
    for repo in dot.settings.repos.iter().flat_map(|it| &it.github).filter(|_| !dot.paused) {
        reasons.extend(watch_of(ledger, dot, repo)?.delay.map(|delay| delay.reason));
    }
    Ok(reasons)
}

impl Watch {
    fn is_due(&self, has_events: bool, is_asked: bool) -> bool {
        let seconds = env::var("LOCALDOST_POLL_SECONDS").ok().and_then(|it| it.parse().ok());
        let pause = i64::from(seconds.unwrap_or(POLL_SECONDS).max(1)) * 1000;
        // By the wall clock, which runs on while the machine sleeps.
        let is_time = !(self.polled_at..self.polled_at + pause).contains(&millis_now());
        match &self.delay {
            Some(delay) if delay.is_binding => is_over(Some(delay), is_asked),
            Some(delay) => is_time || is_over(Some(delay), is_asked),
            None => is_time || is_asked || (has_events && self.problem.is_none()),
        }
    }

    fn is_news(&self, at: Timestamp) -> bool {
        at >= self
            .started
            .max(Timestamp::now() - SignedDuration::from_hours(24 * i64::from(NEWS_DAYS)))
    }

    pub fn note(&mut self, pull: &PullRequest, repo: &DotRepo) {
        let is_wanted = repo.base.as_ref().is_none_or(|base| *base == pull.base.branch);
        self.open.remove(&pull.number);
        if is_wanted && pull.is_open() {
            self.open.insert(pull.number, pull.head.sha.clone());
        }
        let merged_at = pull.merged_at.filter(|at| is_wanted && self.is_news(*at));
        self.merged.extend(merged_at.map(|at| (pull.number, at)));
    }
}

impl App {
    /// Polls each of the dot's GitHub repos that is due. A person's asking makes all due.
    pub(crate) fn poll(&self, dot: &Dot, is_asked: bool) -> Result<()> {
        for (repo, address) in
            dot.settings.repos.iter().filter_map(|it| Some((it, it.github.as_ref()?)))
        {
            let key = watch_key(dot, address);
            let due = |ledger: &Ledger<'_>| {
                let mut events: Vec<Event> = ledger.records()?;
                events.retain(|event| event.watch == key);
                let started =
                    Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default();
                let watch = ledger.record(&key)?.unwrap_or(Watch { started, ..Watch::default() });
                Ok(watch.is_due(!events.is_empty(), is_asked).then_some((watch, events)))
            };
            if self.store.view(due)?.is_none() {
                continue;
            }
            let _lock = self.locked("poll.lock")?;
            // Another process may have polled meanwhile.
            let Some((mut watch, events)) = self.store.view(due)? else { continue };
            let polled = self.github(address).map_err(Stop::from).and_then(|github| {
                self.hear(&github, dot, repo, &mut watch, &events)?;
                self.queue_changes(&github, dot, repo, &mut watch)
            });
            (watch.delay, watch.problem) = match polled.map_err(delay) {
                Ok(()) => (None, None),
                Err(Ok(delay)) => (Some(delay), None),
                Err(Err(problem)) => (None, Some(problem)),
            };
            watch.polled_at = millis_now();
            self.store.change(|ledger| ledger.put_record(&key, &watch))?;
        }
        Ok(())
    }

    /// Failed webhooks are never sent again, so an event adds to a poll and does not replace it.
    fn hear(
        &self,
        github: &Github,
        dot: &Dot,
        repo: &DotRepo,
        watch: &mut Watch,
        events: &[Event],
    ) -> Result<(), Stop> {
        let Cursor { since, etag } = watch.pulls.clone();
        let pulls =
            github.changed_pulls(since, etag.as_deref()).map_err(|it| unseen(github, it))?;
        if let Some(pulls) = pulls {
            pulls.rows.iter().for_each(|pull| watch.note(pull, repo));
            if since.is_none() {
                self.skip_old_pulls(dot, repo, watch, &pulls.rows)?;
            }
            let latest = pulls.rows.iter().map(|pull| pull.updated_at).chain(since).max();
            watch.pulls =
                Cursor { since: latest.or(Some(watch.started - CLOCK_SLACK)), etag: pulls.etag };
        }
        for event in events {
            // One that cannot work must not stand in the way of the others.
            match self.act_on(github, dot, repo, watch, event) {
                Ok(()) | Err(Stop::Failed(_)) => {
                    self.store.change(|ledger| ledger.delete_record::<Event>(&event.key()))?
                }
                Err(stop) => return Err(stop),
            }
        }
        let since = watch.comments.since.unwrap_or(watch.started - CLOCK_SLACK);
        if let Some(comments) = github.changed_comments(since, watch.comments.etag.as_deref())? {
            for comment in comments.rows.iter().rev() {
                self.obey(github, dot, repo, watch, comment)?;
                self.notice_ticks(github, dot, comment)?;
            }
            let latest = comments.rows.iter().map(|comment| comment.updated_at).max();
            watch.comments = Cursor { since: latest.max(Some(since)), etag: comments.etag };
        }
        Ok(())
    }

    /// `/localdost review`, once for each comment.
    pub(super) fn obey(
        &self,
        github: &Github,
        dot: &Dot,
        repo: &DotRepo,
        watch: &Watch,
        comment: &Comment,
    ) -> Result<(), Stop> {
        let number = comment.pull_number().filter(|number| watch.open.contains_key(number));
        let asker = comment
            .user
            .as_ref()
            .filter(|_| is_command(&comment.body) && watch.is_news(comment.created_at));
        let Some((number, asker)) = number.zip(asker) else { return Ok(()) };
        let key = format!("command {} {}", watch_key(dot, &github.repo), comment.id);
        if self.store.view(|ledger| ledger.record::<Handled>(&key))?.is_some() {
            return Ok(());
        }
        let may_ask = github.is_person_who_may_write(asker)?;
        Ok(self.store.change(|ledger| {
            if is_first(ledger, &key)? && may_ask {
                // It now counts as moved.
                ledger.set_branch(&dot.id, &repo.path, &Pull::branch_for(number), Some(""))?;
            }
            Ok(())
        })?)
    }
}

pub(super) fn is_command(body: &str) -> bool {
    body.trim().lines().next().unwrap_or_default().to_lowercase().split_whitespace().eq(COMMAND)
}
