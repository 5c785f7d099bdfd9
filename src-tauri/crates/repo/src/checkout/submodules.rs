//! Finds the clone of a submodule that has a pinned commit.
//!
//! A commit's id proves its content, so any of the clone's submodules that has it will do. The
//! change's own `.gitmodules` is never read, and so cannot point outside the clone.

use std::{
    cell::OnceCell,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use git2::{Oid, RepositoryOpenFlags};
use localdost_domain::LackCause;

use super::{Checkout, Head};
use crate::{clone::Folders, disk, objects::Objects};

pub(super) struct Finder<'a> {
    folders: &'a Folders,
    /// The submodules that git keeps in `modules`, also for branches that are not checked out.
    stored: OnceCell<Vec<Arc<Objects>>>,
}

impl<'a> Finder<'a> {
    pub fn new(folders: &'a Folders) -> Self {
        Self { folders, stored: OnceCell::new() }
    }

    pub fn at_commit(&self, path: &[u8], commit: Oid) -> Result<Checkout, LackCause> {
        let checked_out = self.checked_out(path);
        let objects = match &checked_out {
            Some(objects) if objects.has(commit) => Some(objects),
            _ => self.stored().iter().find(|objects| objects.has(commit)),
        };
        match objects {
            Some(objects) => Checkout::of_commit(objects, Head { commit, branch: None })
                .map_err(|_| LackCause::SubmoduleCommit),
            None if checked_out.is_some() => Err(LackCause::SubmoduleCommit),
            None => Err(LackCause::Submodule),
        }
    }

    fn checked_out(&self, path: &[u8]) -> Option<Arc<Objects>> {
        let work_dir = self.folders.work_dir.as_ref().filter(|_| disk::stays_inside(path))?;
        Objects::of_nested_clone(&disk::join(work_dir, path)).map(Arc::new)
    }

    fn stored(&self) -> &[Arc<Objects>] {
        self.stored.get_or_init(|| {
            let mut git_dirs = git_dirs_below(&self.folders.git_dir.join("modules"));
            if self.folders.common_dir != self.folders.git_dir {
                git_dirs.extend(git_dirs_below(&self.folders.common_dir.join("modules")));
            }
            let flags = RepositoryOpenFlags::NO_SEARCH | RepositoryOpenFlags::BARE;
            let opened = git_dirs.iter().filter_map(|git_dir| Objects::open(git_dir, flags).ok());
            opened.map(Arc::new).collect()
        })
    }
}

/// A submodule's name may have slashes, so its git folder may lie at any depth.
fn git_dirs_below(modules: &Path) -> Vec<PathBuf> {
    let mut git_dirs = Vec::new();
    let mut folders = vec![modules.to_owned()];
    while let Some(folder) = folders.pop() {
        if folder.join("HEAD").is_file() {
            git_dirs.push(folder);
            continue;
        }
        for child in fs::read_dir(folder).into_iter().flatten().flatten() {
            if child.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(child.path());
            }
        }
    }
    git_dirs
}
