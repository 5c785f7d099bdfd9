//! Trees and blobs by id, from any thread.

use std::{
    collections::{BTreeMap, HashMap},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use git2::{ErrorCode, Oid, Repository};
use localdost_domain::Result;

use crate::errors::unreadable_clone;

/// The largest file whose lines are read.
pub const MAX_FILE_BYTES: u64 = 5 * 1024 * 1024;
/// The largest file that is loaded at all: to count its lines, or to see if it was renamed.
pub(crate) const MAX_COUNTED_BYTES: u64 = 64 * 1024 * 1024;

/// Git's octal file mode.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mode(pub u32);

impl Mode {
    pub const FOLDER: Self = Self(0o040000);
    pub const FILE: Self = Self(0o100644);
    pub const EXECUTABLE: Self = Self(0o100755);
    pub const SYMLINK: Self = Self(0o120000);
    pub const SUBMODULE: Self = Self(0o160000);

    pub fn is_regular(self) -> bool {
        self.0 & 0o170000 == 0o100000
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Entry {
    pub mode: Mode,
    pub id: Oid,
}

/// Entries by name, or by whole path.
pub(crate) type Listing = BTreeMap<Vec<u8>, Entry>;

pub(crate) enum Blob {
    Bytes(Vec<u8>),
    TooLarge,
    Missing,
}

pub(crate) trait Blobs {
    /// The size is checked against `limit` before anything is loaded.
    fn blob(&self, id: Oid, limit: u64) -> Result<Blob>;
}

pub(crate) struct Objects {
    git_dir: PathBuf,
    /// A libgit2 handle serves one thread at a time, so each busy thread borrows its own.
    idle: Mutex<Vec<Repository>>,
    /// libgit2 does not keep large trees, which are the ones that most paths pass through.
    trees: Mutex<HashMap<Oid, Arc<Listing>>>,
}

impl Objects {
    pub fn new(git: Repository) -> Self {
        Self { git_dir: git.path().into(), idle: Mutex::new(vec![git]), trees: Mutex::default() }
    }

    pub fn with_git<T>(&self, work: impl FnOnce(&Repository) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let git = idle.map_or_else(|| Repository::open(&self.git_dir), Ok);
        let git = git.map_err(unreadable_clone)?;
        let result = work(&git);
        lock(&self.idle).push(git);
        result
    }

    pub fn tree(&self, id: Oid) -> Result<Arc<Listing>> {
        if let Some(known) = lock(&self.trees).get(&id) {
            return Ok(Arc::clone(known));
        }
        let listing = Arc::new(self.with_git(|git| {
            let tree = git.find_tree(id).map_err(unreadable_clone)?;
            let entries = tree.iter().map(|it| {
                (it.name_bytes().to_vec(), Entry { mode: Mode(it.filemode() as u32), id: it.id() })
            });
            Ok(entries.collect::<Listing>())
        })?);
        lock(&self.trees).insert(id, Arc::clone(&listing));
        Ok(listing)
    }
}

impl Blobs for Objects {
    fn blob(&self, id: Oid, limit: u64) -> Result<Blob> {
        self.with_git(|git| {
            let read = git.odb().and_then(|odb| {
                if odb.read_header(id)?.0 as u64 > limit {
                    return Ok(Blob::TooLarge);
                }
                Ok(Blob::Bytes(odb.read(id)?.data().to_vec()))
            });
            match read {
                Err(error) if error.code() == ErrorCode::NotFound => Ok(Blob::Missing),
                read => read.map_err(unreadable_clone),
            }
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
