//! Trees and blobs by id, from any thread.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
};

use git2::{
    ErrorCode, IndexEntry, IndexTime, OdbLookupFlags, Oid, Repository, RepositoryOpenFlags,
};
use localdost_domain::{Error, Result};

use crate::{
    clone::{Folders, Promisor},
    errors::{clone_is_gone, system, unfetched_folder, unreadable_clone},
};

/// The largest file whose lines are read.
pub const MAX_FILE_BYTES: u64 = 5 * 1024 * 1024;
/// The largest file that is loaded at all: to count its lines, or to see if it was renamed.
pub(crate) const MAX_COUNTED_BYTES: u64 = 64 * 1024 * 1024;
/// A partial clone that lacks more files of one commit is sparse on purpose, and they stay unfetched.
const MOST_FETCHED_FILES: usize = 10_000;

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

impl Entry {
    /// With no times or size, so that it matches no file on disk.
    pub fn to_index_entry(self, path: &[u8]) -> IndexEntry {
        let never = IndexTime::new(0, 0);
        IndexEntry {
            ctime: never,
            mtime: never,
            dev: 0,
            ino: 0,
            mode: self.mode.0,
            uid: 0,
            gid: 0,
            file_size: 0,
            id: self.id,
            flags: 0,
            flags_extended: 0,
            path: path.to_vec(),
        }
    }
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

    /// What `git diff` prints for a submodule's entry.
    fn submodule_state(&self, id: Oid) -> String {
        id.to_string()
    }
}

pub(crate) struct Objects {
    pub folders: Folders,
    pub lfs_store: PathBuf,
    /// Set for a partial clone.
    promisor: Option<Promisor>,
    /// A libgit2 handle serves one thread at a time, so each busy thread borrows its own.
    idle: Mutex<Vec<Repository>>,
    /// libgit2 does not keep large trees, which are the ones that most paths pass through.
    trees: Mutex<HashMap<Oid, Arc<Listing>>>,
    lost: OnceLock<Error>,
}

impl Objects {
    pub fn open(folder: &Path, flags: RepositoryOpenFlags) -> Result<Self> {
        let (folders, git) = Folders::open(folder, flags)?;
        let promisor = Promisor::of_clone(&git, &folders).map_err(|error| {
            let message = format!("This partial clone needs a temporary folder: {error}.");
            system(message, "Check that TMPDIR can be written to and has room.")
        })?;
        let storage = git.config().and_then(|config| config.get_path("lfs.storage"));
        let objects = Self {
            lfs_store: folders.common_dir.join(storage.unwrap_or_else(|_| "lfs".into())),
            folders,
            promisor,
            idle: Mutex::default(),
            trees: Mutex::default(),
            lost: OnceLock::new(),
        };
        let git = objects.with_fetched_objects(git).map_err(unreadable_clone)?;
        lock(&objects.idle).push(git);
        Ok(objects)
    }

    /// A clone whose work tree is this very folder, such as a submodule that is checked out.
    pub fn of_nested_clone(folder: &Path) -> Option<Self> {
        let marker = folder.join(".git").symlink_metadata().ok()?;
        if !marker.is_dir() && !marker.is_file() {
            return None;
        }
        Self::open(folder, RepositoryOpenFlags::NO_SEARCH).ok()
    }

    fn with_fetched_objects(&self, git: Repository) -> Result<Repository, git2::Error> {
        if let Some(promisor) = &self.promisor {
            git.odb()?.add_disk_alternate(&promisor.objects().to_string_lossy())?;
        }
        Ok(git)
    }

    pub fn with_git<T>(&self, work: impl FnOnce(&Repository) -> Result<T>) -> Result<T> {
        let idle = lock(&self.idle).pop();
        let git = idle.map_or_else(|| self.with_fetched_objects(self.folders.reopen()?), Ok);
        let result = git.map_err(unreadable_clone).and_then(|git| {
            let result = work(&git);
            lock(&self.idle).push(git);
            result
        });
        if result.is_err() {
            self.check_presence()?;
        }
        result
    }

    /// To be asked when a read fails, as every other explanation would then be false.
    pub fn check_presence(&self) -> Result<()> {
        if self.folders.is_gone() {
            return Err(self.lost.get_or_init(|| clone_is_gone(self.folders.top())).clone());
        }
        Ok(())
    }

    pub fn lost(&self) -> Option<Error> {
        self.lost.get().cloned()
    }

    pub fn is_partial(&self) -> bool {
        self.promisor.is_some()
    }

    /// It fetches nothing.
    pub fn has(&self, id: Oid) -> bool {
        self.with_git(|git| Ok(git.odb().is_ok_and(|store| store.exists(id)))) == Ok(true)
    }

    /// Has a partial clone fetch the files that it lacks, in one round trip.
    pub fn fetch_blobs<'a>(&self, entries: impl Iterator<Item = &'a Entry>) {
        let Some(promisor) = &self.promisor else { return };
        let missing = self.with_git(|git| {
            let store = git.odb().map_err(unreadable_clone)?;
            store.refresh().map_err(unreadable_clone)?;
            let ids = entries.filter(|entry| entry.mode != Mode::SUBMODULE).map(|entry| entry.id);
            let missing = ids.filter(|id| !store.exists_ext(*id, OdbLookupFlags::NO_REFRESH));
            Ok(missing.take(MOST_FETCHED_FILES + 1).collect::<Vec<Oid>>())
        });
        if let Ok(missing) = missing
            && missing.len() <= MOST_FETCHED_FILES
        {
            promisor.fetch(&missing);
        }
    }

    fn fetch_if_missing(&self, id: Oid) {
        if let Some(promisor) = &self.promisor
            && !self.has(id)
        {
            promisor.fetch(&[id]);
        }
    }

    pub fn tree_of(&self, commit: Oid) -> Result<Oid> {
        self.with_git(|git| Ok(git.find_commit(commit).map_err(unreadable_clone)?.tree_id()))
    }

    pub fn tree(&self, id: Oid) -> Result<Arc<Listing>> {
        if let Some(known) = lock(&self.trees).get(&id) {
            return Ok(Arc::clone(known));
        }
        self.fetch_if_missing(id);
        let listing = Arc::new(self.with_git(|git| {
            let tree = git.find_tree(id).map_err(|error| match error.code() {
                ErrorCode::NotFound if self.is_partial() => unfetched_folder(),
                _ => unreadable_clone(error),
            })?;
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
        self.fetch_if_missing(id);
        self.with_git(|git| {
            let read = git.odb().and_then(|odb| {
                if odb.read_header(id)?.0 as u64 > limit {
                    return Ok(Blob::TooLarge);
                }
                Ok(Blob::Bytes(odb.read(id)?.data().to_vec()))
            });
            match read {
                Err(error) if error.code() == ErrorCode::NotFound => {
                    self.check_presence()?;
                    Ok(Blob::Missing)
                }
                read => read.map_err(unreadable_clone),
            }
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
