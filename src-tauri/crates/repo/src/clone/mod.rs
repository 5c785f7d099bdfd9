//! Opens a clone of any kind. The git program steps in where libgit2 cannot.

mod mirror;
mod partial;
pub(crate) mod program;

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
};

use git2::{Repository, RepositoryOpenFlags};
use localdost_domain::Result;
use tempfile::TempDir;

pub(crate) use self::partial::Promisor;
use crate::errors::cannot_open;

/// Where the parts of a clone are.
pub(crate) struct Folders {
    /// `None` for a bare clone.
    pub work_dir: Option<PathBuf>,
    /// A linked work tree has one of its own.
    pub git_dir: PathBuf,
    /// The git folder that all work trees share.
    pub common_dir: PathBuf,
    /// What libgit2 opens in place of a clone in a format that it does not know.
    mirror: Option<TempDir>,
}

impl Folders {
    pub fn open(folder: &Path, flags: RepositoryOpenFlags) -> Result<(Self, Repository)> {
        // Git does not hash each object that it reads either.
        git2::opts::strict_hash_verification(false);
        let git = match Repository::open_ext(folder, flags, [] as [&OsStr; 0]) {
            Ok(git) => git,
            Err(error) if error.message().contains("unsupported extension") => {
                let folders = mirror::of_clone(folder)?;
                let git = folders.reopen().map_err(|error| cannot_open(folder, &error))?;
                return Ok((folders, git));
            }
            Err(error) => return Err(cannot_open(folder, &error)),
        };
        let folders = Self {
            work_dir: git.workdir().map(without_closing_slash),
            git_dir: without_closing_slash(git.path()),
            common_dir: without_closing_slash(git.commondir()),
            mirror: None,
        };
        Ok((folders, git))
    }

    /// Another handle on the same clone.
    pub fn reopen(&self) -> Result<Repository, git2::Error> {
        let folder = self.mirror.as_ref().map_or(self.git_dir.as_path(), TempDir::path);
        let mut flags = RepositoryOpenFlags::NO_SEARCH;
        flags.set(RepositoryOpenFlags::BARE, self.work_dir.is_none());
        Repository::open_ext(folder, flags, [] as [&OsStr; 0])
    }

    /// The top of the work tree, or a bare clone's own folder.
    pub fn top(&self) -> &Path {
        self.work_dir.as_deref().unwrap_or(&self.git_dir)
    }

    /// Whether libgit2 sees only a copy of the refs.
    pub fn is_mirrored(&self) -> bool {
        self.mirror.is_some()
    }

    pub fn is_gone(&self) -> bool {
        !self.git_dir.join("HEAD").exists() || !self.common_dir.join("objects").exists()
    }
}

fn without_closing_slash(path: &Path) -> PathBuf {
    path.components().collect()
}
