//! The files of a commit, read only when asked for.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use git2::Oid;
use localdost_domain::{BlobId, Error, Lack, Result, Snapshot, SourceFile};

use crate::{
    checkout::{Checkout, Head, Uncommitted},
    decode,
    objects::{Blob, Blobs, Entry, Listing, MAX_FILE_BYTES, Mode, Objects},
    text::path_text,
};

pub(crate) struct TreeSnapshot {
    objects: Arc<Objects>,
    /// These two are `None` before the first commit.
    head: Option<Head>,
    root: Option<Oid>,
    checkout: OnceLock<Result<Checkout>>,
}

impl TreeSnapshot {
    pub fn new(objects: &Arc<Objects>, head: Option<Head>) -> Result<Self> {
        let root = head.as_ref().map(|head| objects.tree_of(head.commit)).transpose()?;
        Ok(Self { objects: Arc::clone(objects), head, root, checkout: OnceLock::new() })
    }

    /// It lists every file, so it is made only when they are all needed.
    fn checkout(&self) -> Result<&Checkout> {
        let checkout = self.checkout.get_or_init(|| match self.head.clone() {
            Some(head) => Checkout::of_commit(&self.objects, head),
            None => {
                let objects = Arc::clone(&self.objects);
                Ok(Checkout::new(objects, None, Listing::new(), Uncommitted::default()))
            }
        });
        checkout.as_ref().map_err(Error::clone)
    }

    fn find(&self, path: &str) -> Result<Option<Entry>> {
        let mut entry = self.root.map(|id| Entry { mode: Mode::FOLDER, id });
        for name in path.split('/') {
            let Some(Entry { mode: Mode::FOLDER, id }) = entry else { return Ok(None) };
            entry = look_up(&*self.objects.tree(id)?, name);
        }
        Ok(entry)
    }
}

impl Snapshot for TreeSnapshot {
    fn id(&self) -> String {
        self.root.map_or_else(|| "empty".to_owned(), |id| id.to_string())
    }

    fn files(&self) -> Result<Vec<SourceFile>> {
        let checkout = self.checkout()?;
        checkout.fetch_files();
        Ok(source_files(&checkout.listing))
    }

    fn submodule_paths(&self) -> Vec<String> {
        self.checkout().map(Checkout::submodule_paths).unwrap_or_default()
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        blob_id(self.find(path).ok()??)
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        read_text(self.find(path)?, &*self.objects)
    }

    fn lacks(&self, path: &str) -> bool {
        is_missing(self.find(path).ok().flatten(), &*self.objects)
    }

    fn lacking(&self) -> Vec<Lack> {
        self.checkout().map(Checkout::lacking).unwrap_or_default()
    }

    fn lost(&self) -> Option<Error> {
        self.objects.lost()
    }

    fn unmasked(&self, path: &str) -> Option<Vec<u8>> {
        self.checkout().ok()?.bytes(path)
    }

    fn export(&self, folder: &Path) -> Result<()> {
        self.checkout()?.export(folder)
    }
}

pub(crate) fn is_missing(entry: Option<Entry>, blobs: &dyn Blobs) -> bool {
    let Some(entry) = entry.filter(|entry| entry.mode.is_regular()) else { return false };
    matches!(blobs.blob(entry.id, MAX_FILE_BYTES), Ok(Blob::Missing) | Err(_))
}

/// Finds an entry by the text that [`path_text`] made of its name.
pub(crate) fn look_up(listing: &Listing, name: &str) -> Option<Entry> {
    let escaped = || listing.iter().find(|(raw, _)| path_text(raw) == name).map(|(_, it)| it);
    listing.get(name.as_bytes()).or_else(|| name.contains("\\x").then(escaped)?).copied()
}

/// `None` for anything but a regular file.
pub(crate) fn blob_id(entry: Entry) -> Option<BlobId> {
    entry.id.as_bytes().try_into().ok().filter(|_| entry.mode.is_regular())
}

pub(crate) fn source_files(listing: &Listing) -> Vec<SourceFile> {
    let file = |(path, entry): (&Vec<u8>, &Entry)| {
        Some(SourceFile { blob: blob_id(*entry)?, path: path_text(path) })
    };
    let mut files: Vec<SourceFile> = listing.iter().filter_map(file).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    files
}

pub(crate) fn read_text(entry: Option<Entry>, blobs: &dyn Blobs) -> Result<Option<String>> {
    let Some(entry) = entry.filter(|it| it.mode.is_regular()) else { return Ok(None) };
    let Blob::Bytes(bytes) = blobs.blob(entry.id, MAX_FILE_BYTES)? else { return Ok(None) };
    Ok(decode(&bytes))
}
