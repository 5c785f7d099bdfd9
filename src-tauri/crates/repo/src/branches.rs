//! The branches of a clone, as a dot watches them.

use std::collections::BTreeMap;

use git2::{BranchType, Oid, Repository};
use localdost_domain::{BranchTip, Result, words::shorten};
use localdost_secrets::mask;

use crate::{Repo, errors::unreadable_clone};

impl Repo {
    /// The newest first. A local branch and a remote one with its name are one branch, at the
    /// later of their commits.
    pub fn tips(&self) -> Result<Vec<BranchTip>> {
        self.objects.with_git(|git| {
            let mut tips: BTreeMap<String, (Oid, BranchTip)> = BTreeMap::new();
            for (branch, kind) in git.branches(None).map_err(unreadable_clone)?.flatten() {
                let commit = branch.get().target().and_then(|id| git.find_commit(id).ok());
                let Some(commit) = commit else { continue };
                let whole = String::from_utf8_lossy(branch.get().shorthand_bytes());
                let name = match (kind, whole.split_once('/')) {
                    (BranchType::Remote, Some((_, name))) => name,
                    _ => &whole,
                };
                let title = String::from_utf8_lossy(commit.summary_bytes().unwrap_or_default());
                let tip = BranchTip {
                    name: name.to_owned(),
                    commit: commit.id().to_string(),
                    committed_at: commit.time().seconds(),
                    title: shorten(&mask(&title), 200),
                };
                let is_later = |(other, known): &(Oid, BranchTip)| {
                    !contains(git, *other, commit.id())
                        && (contains(git, commit.id(), *other)
                            || tip.committed_at > known.committed_at)
                };
                if tips.get(name).is_none_or(is_later) {
                    tips.insert(name.to_owned(), (commit.id(), tip));
                }
            }
            let mut tips: Vec<BranchTip> = tips.into_values().map(|(_, tip)| tip).collect();
            tips.sort_by_key(|tip| -tip.committed_at);
            Ok(tips)
        })
    }

    /// Whether `commit` is `tip` or lies in its history. False when either is not in the clone.
    pub fn contains(&self, tip: &str, commit: &str) -> bool {
        let ids = Oid::from_str(tip).ok().zip(Oid::from_str(commit).ok());
        ids.is_some_and(|(tip, commit)| {
            self.objects.with_git(|git| Ok(contains(git, tip, commit))) == Ok(true)
        })
    }

    pub fn first_parent(&self, commit: &str) -> Option<String> {
        let parent =
            |git: &Repository| git.find_commit(Oid::from_str(commit).ok()?).ok()?.parent_id(0).ok();
        self.objects.with_git(|git| Ok(parent(git))).ok()?.map(|id| id.to_string())
    }
}

fn contains(git: &Repository, tip: Oid, commit: Oid) -> bool {
    tip == commit || git.graph_descendant_of(tip, commit).unwrap_or(false)
}
