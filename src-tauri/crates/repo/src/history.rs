//! Which files each commit touched, and what else an audit asks of a clone.

use std::collections::HashMap;

use git2::{ObjectType, Oid, Repository, Sort};
use localdost_domain::Result;

use crate::{Repo, decode, errors::unreadable_clone, revisions, text::path_text};

pub struct Touch {
    pub commit: String,
    /// Not masked: it is for matching, and never for showing.
    pub message: String,
    /// In Unix seconds.
    pub at: i64,
    /// It has no parent here, so it seems to add every file.
    pub is_first: bool,
    /// Added or edited. A rename counts as a new file.
    pub paths: Vec<String>,
}

impl Repo {
    /// The commit that a revision names, and its time in Unix seconds.
    pub fn commit(&self, revision: &str) -> Result<(String, i64)> {
        self.objects.with_git(|git| {
            let id = revisions::resolve(git, revision)?.commit;
            Ok((id.to_string(), git.find_commit(id).map_err(unreadable_clone)?.time().seconds()))
        })
    }

    /// Visits up to `limit` commits that are no merges, the newest first. It ends early where a
    /// partial clone lacks objects.
    pub fn each_commit(
        &self,
        head: &str,
        limit: usize,
        mut visit: impl FnMut(Touch),
    ) -> Result<()> {
        self.objects.with_git(|git| {
            let mut walk = git.revwalk().map_err(unreadable_clone)?;
            walk.set_sorting(Sort::TIME | Sort::TOPOLOGICAL).map_err(unreadable_clone)?;
            walk.push(revisions::resolve(git, head)?.commit).map_err(unreadable_clone)?;
            let commits = walk.map_while(|id| git.find_commit(id.ok()?).ok());
            for commit in commits.filter(|it| it.parent_count() <= 1).take(limit) {
                let old = commit.parent(0).ok().map(|parent| parent.tree_id());
                let Ok(paths) = touched(git, old, commit.tree_id()) else { break };
                let message = decode(commit.message_bytes()).unwrap_or_default();
                visit(Touch {
                    commit: commit.id().to_string(),
                    message,
                    at: commit.time().seconds(),
                    is_first: old.is_none(),
                    paths,
                });
            }
            Ok(())
        })
    }

    pub fn is_shallow(&self) -> Result<bool> {
        self.objects.with_git(|git| Ok(git.is_shallow()))
    }

    pub fn origin_url(&self) -> Option<String> {
        let url = |git: &Repository| git.config().ok()?.get_string("remote.origin.url").ok();
        self.objects.with_git(|git| Ok(url(git))).ok()?
    }
}

/// Apart from `trees::changes`, which keeps each tree that it opens: a long history has too many.
fn touched(git: &Repository, old: Option<Oid>, new: Oid) -> Result<Vec<String>, git2::Error> {
    let (mut paths, mut folders) = (Vec::new(), vec![(String::new(), old, new)]);
    while let Some((prefix, old, new)) = folders.pop() {
        let old = old.and_then(|id| git.find_tree(id).ok());
        let old: Vec<_> = old.iter().flatten().collect();
        let old: HashMap<_, _> = old.iter().map(|it| (it.name_bytes(), it.id())).collect();
        for entry in &git.find_tree(new)? {
            let before = old.get(entry.name_bytes()).copied();
            if before == Some(entry.id()) {
                continue;
            }
            let path = prefix.clone() + &path_text(entry.name_bytes());
            match entry.kind() {
                Some(ObjectType::Tree) => folders.push((path + "/", before, entry.id())),
                _ => paths.push(path),
            }
        }
    }
    Ok(paths)
}
