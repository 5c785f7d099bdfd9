//! Sees which branches of a dot's clones have moved. A clone is only read.

use std::{collections::BTreeMap, path::Path};

use localdost_domain::{BranchTip, Dot, DotRepo, Error, Pull, PullFacts, Result, Review};
use localdost_repo::Repo;
use localdost_store::{Ledger, QueueEntry};

use super::queue;
use crate::{App, github, series};

/// A clone may have hundreds of old branches. The others are checked when they move.
pub const FIRST_BRANCHES: usize = 5;

pub(super) struct Branches {
    clone: Repo,
    path: String,
    /// The newest first.
    tips: Vec<BranchTip>,
    default: BranchTip,
}

impl Branches {
    pub fn read(repo: &DotRepo) -> Result<Self> {
        let clone = Repo::open(Path::new(&repo.path))?;
        let tips = clone.tips()?;
        let name = repo.base.clone().or_else(|| clone.default_branch());
        let default =
            name.as_deref().and_then(|name| named(&tips, name)).cloned().ok_or_else(|| {
                let hint = "Name the branch that changes go into, in the dot's settings.";
                match &repo.base {
                    Some(base) => Error::bad_input(
                        format!("{} has no branch named `{base}`.", repo.path),
                        hint,
                    ),
                    None if tips.is_empty() => Error::bad_input(
                        format!("{} has no commits yet.", repo.path),
                        "Make a commit first.",
                    ),
                    None => Error::bad_input(
                        format!("{} has no default branch, such as main.", repo.path),
                        hint,
                    ),
                }
            })?;
        Ok(Self { clone, path: repo.path.clone(), tips, default })
    }

    /// `before` is where the default branch stood. `None` when there is nothing to compare.
    fn entry(&self, dot: &Dot, tip: &BranchTip, before: Option<&str>) -> Option<QueueEntry> {
        let after_merge = tip.name == self.default.name;
        let (base, base_name) = if after_merge {
            // After a rewrite of its history, only its last commit is known to be new.
            let before =
                before.filter(|it| *it != tip.commit && self.clone.contains(&tip.commit, it));
            let base =
                before.map(str::to_owned).or_else(|| self.clone.first_parent(&tip.commit))?;
            (base.clone(), format!("{base:.7}"))
        } else {
            (self.default.commit.clone(), self.default.name.clone())
        };
        (!self.clone.contains(&base, &tip.commit)).then(|| QueueEntry {
            dot_id: dot.id.clone(),
            repo: self.path.clone(),
            branch: tip.name.clone(),
            base_name,
            base,
            head: tip.commit.clone(),
            title: tip.title.clone(),
            after_merge,
            ..QueueEntry::default()
        })
    }

    /// Each branch that moved, with the run that it needs.
    fn moved(
        &self,
        dot: &Dot,
        seen: &BTreeMap<String, String>,
    ) -> Vec<(&BranchTip, Option<QueueEntry>)> {
        let tips = self.tips.iter().filter(|tip| seen.get(&tip.name) != Some(&tip.commit));
        let mut room = if seen.is_empty() { FIRST_BRANCHES } else { usize::MAX };
        let plan = |tip| {
            let tip: &BranchTip = tip;
            let before = seen.get(&tip.name).map(String::as_str);
            let is_news = tip.name != self.default.name
                || before.is_some_and(|before| !self.clone.contains(before, &tip.commit));
            let entry = (is_news && room > 0).then(|| self.entry(dot, tip, before)).flatten();
            room -= usize::from(entry.is_some());
            (tip, entry)
        };
        let mut moved: Vec<_> = tips.map(plan).collect();
        // A new dot should have something to show.
        if seen.is_empty() && moved.iter().all(|(_, entry)| entry.is_none()) {
            let default = moved.iter_mut().filter(|(tip, _)| tip.name == self.default.name);
            default.for_each(|(tip, entry)| *entry = self.entry(dot, tip, None));
        }
        moved
    }
}

/// `origin/main` names `main`.
fn named<'a>(tips: &'a [BranchTip], name: &str) -> Option<&'a BranchTip> {
    let find = |name: &str| tips.iter().find(|tip| tip.name == name);
    find(name).or_else(|| find(name.split_once('/')?.1))
}

impl App {
    /// Queues a run for each branch that moved. Returns why any repo cannot be watched.
    pub(super) fn look_at(&self, dot: &Dot) -> Result<Vec<Error>> {
        let problems: Vec<Error> =
            dot.settings.repos.iter().filter_map(|it| self.look_in(dot, it).err()).collect();
        if self.store.view(|ledger| ledger.problems(&dot.id))? != problems {
            self.store.change(|ledger| ledger.set_problems(&dot.id, &problems))?;
        }
        Ok(problems)
    }

    fn look_in(&self, dot: &Dot, repo: &DotRepo) -> Result<()> {
        if let Some(address) = &repo.github {
            // It is polled apart, as the network may be slow.
            return self
                .store
                .view(|ledger| github::problem(ledger, dot, address))?
                .map_or(Ok(()), Err);
        }
        let seen = self.store.view(|ledger| ledger.branches(&dot.id, &repo.path))?;
        let branches = Branches::read(repo)?;
        let moved = branches.moved(dot, &seen);
        let mut gone: Vec<&String> = seen.keys().collect();
        gone.retain(|name| branches.tips.iter().all(|tip| tip.name != **name));
        if moved.is_empty() && gone.is_empty() {
            return Ok(());
        }
        self.store.change(|ledger| {
            // Another process has looked meanwhile, or the dot has changed.
            if ledger.branches(&dot.id, &repo.path)? != seen
                || ledger.dot(&dot.id)?.as_ref() != Some(dot)
            {
                return Ok(());
            }
            let Branches { clone, path, tips, default } = &branches;
            let watched = series::Watched { clone, path, tips, default, seen: &seen };
            for name in gone {
                let is_its_run = |it: &QueueEntry| {
                    it.dot_id == dot.id && it.repo == repo.path && it.branch == *name
                };
                queue::drop_runs(ledger, "Its branch was deleted", is_its_run)?;
                ledger.set_branch(&dot.id, &repo.path, name, None)?;
                series::note_gone(ledger, &watched, name)?;
            }
            let mut entries = Vec::new();
            for (tip, entry) in moved {
                ledger.set_branch(&dot.id, &repo.path, &tip.name, Some(&tip.commit))?;
                entries.extend(entry);
            }
            queue::enqueue(ledger, dot, entries).map(drop)
        })
    }

    /// Queues these branches as they are now, in one repo of the dot or in each that has them.
    pub(crate) fn check_branches(
        &self,
        dot: &Dot,
        only: Option<&str>,
        names: &[&str],
    ) -> Result<Vec<String>> {
        let mut entries = Vec::new();
        let local = dot.settings.repos.iter().filter(|it| it.github.is_none());
        for repo in local.filter(|it| only.is_none_or(|path| path == it.path)) {
            let branches = Branches::read(repo)?;
            let seen = self.store.view(|ledger| ledger.branches(&dot.id, &repo.path))?;
            for tip in names.iter().filter_map(|name| named(&branches.tips, name)) {
                entries.extend(branches.entry(dot, tip, seen.get(&tip.name).map(String::as_str)));
            }
        }
        if entries.is_empty() {
            return Err(Error::bad_input(
                format!("The dot has no branch `{}` with changes to check.", names.join("`, `")),
                "Check the name. The branch may have been merged or deleted.",
            ));
        }
        self.store.change(|ledger| {
            let mut seen = entries.iter();
            seen.try_for_each(|it| {
                ledger.set_branch(&dot.id, &it.repo, &it.branch, Some(&it.head))
            })?;
            queue::enqueue(ledger, dot, entries)
        })
    }
}

/// A clone has moved when its folder is gone, and one that is new to the dot has a commit of it.
pub(super) fn follow_moved_clones(ledger: &Ledger<'_>, before: &Dot, now: &Dot) -> Result<()> {
    let only_in = |dot: &Dot, other: &Dot| -> Vec<String> {
        let local = dot.settings.repos.iter().filter(|it| it.github.is_none()).map(|it| &it.path);
        local
            .filter(|path| other.settings.repos.iter().all(|it| it.path != **path))
            .cloned()
            .collect()
    };
    for old in only_in(before, now).iter().filter(|it| !Path::new(it).exists()) {
        let seen = ledger.branches(&now.id, old)?;
        let is_same = |new: &&String| {
            Repo::open(Path::new(new))
                .is_ok_and(|it| seen.values().any(|head| it.commit_id(head).is_some()))
        };
        only_in(now, before)
            .iter()
            .find(is_same)
            .map_or(Ok(()), |new| ledger.move_clone(old, new))?;
    }
    Ok(())
}

/// Queues the very commits of an earlier run.
pub(crate) fn repeat(
    ledger: &Ledger<'_>,
    dot: &Dot,
    review: &Review,
    consented: bool,
) -> Result<Option<String>> {
    let subject = review.subject.clone();
    let pull = subject.pull.as_ref().filter(|_| !subject.after_merge);
    let branch = pull.map(|it| Pull::branch_for(it.number)).or(subject.head_name);
    let entry = || {
        Some(QueueEntry {
            dot_id: dot.id.clone(),
            repo: subject.repo_path?,
            branch: branch?,
            base_name: subject.base_name?,
            base: review.base.clone()?,
            head: review.head.clone()?,
            title: subject.title,
            after_merge: subject.after_merge,
            pull: PullFacts::of(&review.subject),
            trusted: consented,
            // Consent for a fork's code is no consent to run it with no sandbox.
            consented: consented && !github::is_held_fork(review),
            ..QueueEntry::default()
        })
    };
    // It must not replace the run of a newer push.
    let is_current = |it: &QueueEntry| {
        ledger.branches(&dot.id, &it.repo).is_ok_and(|seen| seen.get(&it.branch) == Some(&it.head))
    };
    Ok(queue::enqueue(ledger, dot, entry().filter(is_current).into_iter().collect())?.pop())
}
