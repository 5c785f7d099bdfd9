//! The two seams through which pure code reaches files and caches.

use std::path::Path;

use crate::{Error, Lack, Result};

/// A hash of a file's content: git's blob id.
pub type BlobId = [u8; 20];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceFile {
    pub path: String,
    pub blob: BlobId,
}

/// All files of a repo on one side of a change. Safe to read from many threads at once.
pub trait Snapshot: Send + Sync {
    /// Equal ids mean equal files. Cheap: it does not list them.
    fn id(&self) -> String;

    /// Every regular file, sorted by path. Symlinks and submodules are left out.
    fn files(&self) -> Result<Vec<SourceFile>>;

    /// The regular files within submodules, for an install that depends on a package there.
    fn submodule_paths(&self) -> Vec<String> {
        Vec::new()
    }

    /// The blob id of one regular file, without listing the others.
    fn blob_id(&self, path: &str) -> Option<BlobId>;

    /// One file's text: decoded, with no BOM and with `\n` line ends.
    /// `None` when the file is absent, binary, no regular file or too large.
    fn read(&self, path: &str) -> Result<Option<String>>;

    /// Whether the file is listed but cannot be read just now, as in a partial clone.
    fn lacks(&self, _path: &str) -> bool {
        false
    }

    /// What [`Self::export`] cannot write, because the clone does not have it.
    fn lacking(&self) -> Vec<Lack> {
        Vec::new()
    }

    /// Set once a read has found the clone gone. What was judged since then may rest on a file
    /// that only seemed absent.
    fn lost(&self) -> Option<Error> {
        None
    }

    /// One regular file's own bytes, for a scratch checkout. The file may lie in a submodule or in
    /// Git LFS. Never quote them.
    fn unmasked(&self, path: &str) -> Option<Vec<u8>>;

    /// Writes every file into an empty folder, with submodules, LFS files and a `.git` of its own.
    fn export(&self, folder: &Path) -> Result<()>;
}

/// Bytes that can be computed again. A cache that fails only misses.
pub trait Cache: Send + Sync {
    /// One answer for each key, in order.
    fn get(&self, keys: &[Vec<u8>]) -> Vec<Option<Vec<u8>>>;

    fn put(&self, entries: Vec<(Vec<u8>, Vec<u8>)>);
}

/// A cache that keeps nothing.
pub struct NoCache;

impl Cache for NoCache {
    fn get(&self, keys: &[Vec<u8>]) -> Vec<Option<Vec<u8>>> {
        vec![None; keys.len()]
    }

    fn put(&self, _entries: Vec<(Vec<u8>, Vec<u8>)>) {}
}
