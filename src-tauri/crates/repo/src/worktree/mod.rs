//! The work tree as `git add --all` would stage it, with nothing written.

mod ignores;
mod scan;

use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use git2::{ObjectType, Oid};
use localdost_domain::{BlobId, Result, Snapshot, SourceFile};

use crate::{
    attributes::Attributes,
    disk, export,
    objects::{Blob, Blobs, Listing, Objects},
    snapshot,
};

pub(crate) struct WorkTree {
    pub listing: Listing,
    id: Oid,
    /// The contents that the index does not have.
    unstaged: HashMap<Oid, Unstaged>,
    objects: Arc<Objects>,
}

enum Unstaged {
    File { path: PathBuf, to_lf: bool },
    LinkTarget(Vec<u8>),
    Unreadable,
}

impl WorkTree {
    pub fn scan(objects: &Arc<Objects>, root: &Path, attributes: &mut Attributes) -> Result<Self> {
        let (listing, unstaged) = scan::scan(objects, root, attributes)?;
        let mut summary = Vec::new();
        for (path, entry) in &listing {
            summary.extend([path, &b"\0"[..], entry.id.as_bytes()].concat());
            summary.extend(entry.mode.0.to_le_bytes());
        }
        Ok(Self { listing, id: scan::hash(&summary)?, unstaged, objects: Arc::clone(objects) })
    }
}

impl Blobs for WorkTree {
    fn blob(&self, id: Oid, limit: u64) -> Result<Blob> {
        let (path, to_lf) = match self.unstaged.get(&id) {
            None => return self.objects.blob(id, limit),
            Some(Unstaged::Unreadable) => return Ok(Blob::Missing),
            Some(Unstaged::LinkTarget(target)) => return Ok(Blob::Bytes(target.clone())),
            Some(Unstaged::File { path, to_lf }) => (path, *to_lf),
        };
        if fs::symlink_metadata(path).is_ok_and(|it| it.len() > limit) {
            return Ok(Blob::TooLarge);
        }
        let bytes = disk::read_regular(path, limit);
        let bytes = bytes.map(|bytes| if to_lf { with_lf(&bytes) } else { bytes });
        // Results are cached by id, so a file that was saved again since must not pass for it.
        let unchanged = |bytes: &Vec<u8>| Oid::hash_object(ObjectType::Blob, bytes) == Ok(id);
        Ok(bytes.filter(unchanged).map_or(Blob::Missing, Blob::Bytes))
    }
}

impl Snapshot for WorkTree {
    fn id(&self) -> String {
        format!("worktree-{}", self.id)
    }

    fn files(&self) -> Result<Vec<SourceFile>> {
        Ok(snapshot::source_files(&self.listing))
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        snapshot::blob_id(snapshot::look_up(&self.listing, path)?)
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        snapshot::read_text(snapshot::look_up(&self.listing, path), self)
    }

    fn unmasked(&self, path: &str) -> Option<Vec<u8>> {
        export::unmasked(snapshot::look_up(&self.listing, path), self)
    }

    fn export(&self, folder: &Path) -> Result<()> {
        export::export(&self.listing, self, folder)
    }
}

fn with_lf(bytes: &[u8]) -> Vec<u8> {
    let is_kept = |(at, _): &(usize, &u8)| !bytes[*at..].starts_with(b"\r\n");
    bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect()
}
