//! Queues a run for each PR whose head has moved, and for each that was merged.

use localdost_connect::github::{Github, PullRequest};
use localdost_domain::{Dot, DotRepo, Error, GithubRepo, Pull, Result};
use localdost_store::{Ledger, QueueEntry};

use super::{
    FetchedPull,
    connections::unseen,
    poll::{Watch, is_first, watch_key},
    reason,
};
use crate::{
    App,
    dots::{FIRST_BRANCHES, drop_runs, enqueue},
    inbox::Stop,
};

impl App {
    /// A repo may have hundreds of open PRs. The others are checked when they move.
    pub(super) fn skip_old_pulls(
        &self,
        dot: &Dot,
        repo: &DotRepo,
        watch: &Watch,
        newest_first: &[PullRequest],
    ) -> Result<()> {
        let mut old = newest_first
            .iter()
            .filter(|it| watch.open.contains_key(&it.number))
            .skip(FIRST_BRANCHES);
        self.store.change(|ledger| {
            old.try_for_each(|it| {
                ledger.set_branch(
                    &dot.id,
                    &repo.path,
                    &Pull::branch_for(it.number),
                    Some(&it.head.sha),
                )
            })
        })
    }

    /// One PR that cannot be fetched does not hold up the others.
    pub(super) fn queue_changes(
        &self,
        github: &Github,
        dot: &Dot,
        repo: &DotRepo,
        watch: &mut Watch,
    ) -> Result<(), Stop> {
        let seen = self.store.view(|ledger| ledger.branches(&dot.id, &repo.path))?;
        let is_closed =
            |name: &&String| Pull::number_in(name).is_some_and(|it| !watch.open.contains_key(&it));
        for name in seen.keys().filter(is_closed) {
            self.store.change(|ledger| {
                let is_its_run = |it: &QueueEntry| {
                    it.dot_id == dot.id && it.repo == repo.path && it.branch == *name
                };
                drop_runs(ledger, "Its PR was closed", is_its_run)?;
                ledger.set_branch(&dot.id, &repo.path, name, None)
            })?;
        }
        let mut merged: Vec<_> = watch.merged.iter().map(|(number, at)| (*at, *number)).collect();
        merged.sort();
        let moved = watch
            .open
            .iter()
            .filter(|(number, head)| seen.get(&Pull::branch_for(**number)) != Some(head));
        let moved: Vec<u32> = moved.map(|(number, _)| *number).collect();
        let mut first_stop = None;
        for number in moved.into_iter().rev().chain(merged.into_iter().map(|(_, number)| number)) {
            match self.queue_change(github, dot, repo, watch, number) {
                Err(stop @ Stop::Wait { until: Some(_), .. }) => return Err(stop),
                queued => first_stop = first_stop.or(queued.err()),
            }
        }
        first_stop.map_or(Ok(()), Err)
    }

    fn queue_change(
        &self,
        github: &Github,
        dot: &Dot,
        repo: &DotRepo,
        watch: &mut Watch,
        number: u32,
    ) -> Result<(), Stop> {
        // The list may be a minute old.
        let pull = match github.pull(number) {
            Err(fault) if fault.status() == Some(404) => {
                watch.open.remove(&number);
                watch.merged.remove(&number);
                return Ok(());
            }
            pull => pull?,
        };
        watch.note(&pull, repo);
        let seen = self.store.view(|ledger| ledger.branches(&dot.id, &repo.path))?;
        if watch.merged.contains_key(&number) {
            let before = seen.get(&pull.base.branch).map(String::as_str);
            let fetched = self.fetch_merge(github, &pull, before)?;
            let is_handled = self.store.change(|ledger| {
                let key = format!("merge {} {number}", watch_key(dot, &github.repo));
                let is_watched = watching(ledger, dot, &repo.path)?.is_some();
                if let Some(fetched) = fetched.filter(|_| is_watched)
                    && is_first(ledger, &key)?
                {
                    queue(ledger, dot, fetched, Some(pull.base.branch))?;
                }
                Ok(is_watched)
            })?;
            if is_handled {
                watch.merged.remove(&number);
            }
        } else if watch.open.contains_key(&number)
            && seen.get(&Pull::branch_for(number)) != Some(&pull.head.sha)
        {
            let fetched = self.fetch_head(github, pull)?;
            watch.open.insert(number, fetched.head.clone());
            self.store.change(|ledger| queue(ledger, dot, fetched, None))?;
        }
        Ok(())
    }

    /// Queues a PR as it is now, whether it has moved or not. A number alone needs a dot with one
    /// GitHub repo.
    pub(crate) fn check_pull(
        &self,
        dot: &Dot,
        repo: Option<&GithubRepo>,
        number: u32,
    ) -> Result<Vec<String>> {
        let repos = dot.settings.repos.iter().flat_map(|it| &it.github);
        let [address] =
            repos.filter(|it| repo.is_none_or(|repo| repo == *it)).collect::<Vec<_>>()[..]
        else {
            let message = format!("PR {number} is not that of exactly one of the dot's repos.");
            return Err(Error::bad_input(
                message,
                "Give the address of a PR in a repo that it watches.",
            ));
        };
        let github = self.github(address)?;
        let _lock = self.locked("poll.lock")?;
        let pull = github.pull(number).map_err(|fault| reason(unseen(&github, fault)))?;
        if !pull.is_open() {
            let hint = format!(
                "Review it without its dot: `localdost review --pr {address}/pull/{number}`."
            );
            return Err(Error::bad_input(format!("PR {number} is closed."), hint)
                .window_hint("Reopen it on GitHub to check it again."));
        }
        let fetched = self.fetch_head(&github, pull).map_err(reason)?;
        self.store.change(|ledger| {
            let key = watch_key(dot, address);
            if let Some(mut watch) = ledger.record::<Watch>(&key)? {
                watch.open.insert(number, fetched.head.clone());
                ledger.put_record(&key, &watch)?;
            }
            queue(ledger, dot, fetched, None)
        })
    }
}

/// The dot as it is now, if it still watches that clone.
fn watching(ledger: &Ledger<'_>, dot: &Dot, repo: &str) -> Result<Option<Dot>> {
    let is_watching = |it: &Dot| !it.paused && it.settings.repos.iter().any(|it| it.path == repo);
    Ok(ledger.dot(&dot.id)?.filter(is_watching))
}

/// Nothing is queued for a dot that was paused or changed during the fetch. Its next poll sees
/// the same change again.
fn queue(
    ledger: &Ledger<'_>,
    dot: &Dot,
    fetched: FetchedPull,
    merged_into: Option<String>,
) -> Result<Vec<String>> {
    let FetchedPull { clone, base, head, facts } = fetched;
    let repo = clone.to_string_lossy().into_owned();
    let Some(dot) = watching(ledger, dot, &repo)? else { return Ok(Vec::new()) };
    let entry = QueueEntry {
        dot_id: dot.id.clone(),
        repo,
        after_merge: merged_into.is_some(),
        branch: merged_into.unwrap_or_else(|| Pull::branch_for(facts.pull.number)),
        base_name: facts.base_name.clone(),
        base,
        head,
        title: facts.title.clone(),
        pull: Some(facts),
        ..QueueEntry::default()
    };
    ledger.set_branch(&dot.id, &entry.repo, &entry.branch, Some(&entry.head))?;
    enqueue(ledger, &dot, vec![entry])
}

/// The PR that `--branch` names in a dot with a GitHub repo: by its address, or as `12` or `#12`.
pub(crate) fn named_pull(dot: &Dot, name: &str) -> Option<(Option<GithubRepo>, u32)> {
    dot.settings.repos.iter().find(|repo| repo.github.is_some())?;
    let by_address = GithubRepo::of_pull(name).ok().map(|(repo, number)| (Some(repo), number));
    by_address.or_else(|| Some((None, name.trim_start_matches('#').parse().ok()?)))
}
