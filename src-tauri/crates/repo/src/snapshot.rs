//! The files of a commit, read only when asked for.

use std::{path::Path, sync::Arc};

use git2::Oid;
use localdost_domain::{BlobId, Result, Snapshot, SourceFile};

use crate::{
    decode, export, mask,
    objects::{Blob, Blobs, Entry, Listing, MAX_FILE_BYTES, Mode, Objects},
    text::path_text,
    trees,
};

pub(crate) struct TreeSnapshot {
    pub objects: Arc<Objects>,
    /// `None` before the first commit.
    pub root: Option<Oid>,
}

impl TreeSnapshot {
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
        let Some(root) = self.root else { return Ok(Vec::new()) };
        Ok(source_files(&trees::flatten(&self.objects, root)?))
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        blob_id(self.find(path).ok()??)
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        read_text(self.find(path)?, &*self.objects)
    }

    fn lacks(&self, path: &str) -> bool {
        let entry = self.find(path).ok().flatten();
        entry.is_some_and(|it| matches!(self.objects.blob(it.id, 0), Ok(Blob::Missing)))
    }

    fn unmasked(&self, path: &str) -> Option<Vec<u8>> {
        export::unmasked(self.find(path).ok()?, &*self.objects)
    }

    fn export(&self, folder: &Path) -> Result<()> {
        let Some(root) = self.root else { return Ok(()) };
        export::export(&trees::flatten(&self.objects, root)?, &*self.objects, folder)
    }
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
    Ok(decode(&bytes).map(|text| mask(&text).into_owned()))
}
