//! A commit's files with edits that exist only in memory, and what can be made of those edits.

use std::{collections::BTreeMap, fs, path::Path};

use git2::{ObjectType, Oid, Patch};
use localdost_domain::{BlobId, Error, Hunk, Lack, Result, Snapshot, SourceFile};

use crate::{
    decode,
    errors::{cause, system},
    hunks,
};

/// Each file's whole new content, by its path.
pub type NewContents = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Edited<'a> {
    pub under: &'a dyn Snapshot,
    pub contents: NewContents,
}

impl<'a> Edited<'a> {
    pub fn new(under: &'a dyn Snapshot) -> Self {
        Self { under, contents: NewContents::new() }
    }

    /// From `old` to here.
    pub fn hunks_since(&self, old: &dyn Snapshot, old_path: &str, path: &str) -> Result<Vec<Hunk>> {
        let [old, new] =
            [old.unmasked(old_path), self.unmasked(path)].map(Option::unwrap_or_default);
        Ok(hunks::to_text(hunks::diff(&old, &new)?))
    }

    /// For `git apply`.
    pub fn patch(&self) -> Result<Vec<u8>> {
        let mut whole = Vec::new();
        for (name, new) in &self.contents {
            let (old, path) = (self.under.unmasked(name), Some(Path::new(name)));
            let before = old.as_deref().unwrap_or_default();
            let text = Patch::from_buffers(before, path, new.as_bytes(), path, None)
                .and_then(|mut patch| patch.to_buf())
                .map_err(|it| {
                    system(format!("No patch was made: {}.", cause(&it)), "Try again.")
                })?;
            for line in text.split_inclusive(|byte| *byte == b'\n').take_while(|it| it[0] != b'@') {
                // libgit2 takes an absent buffer for an empty file, and makes up a mode.
                match line {
                    _ if line.starts_with(b"index ") && old.is_some() => {}
                    _ if line.starts_with(b"index ") => whole.extend(b"new file mode 100644\n"),
                    _ if line.starts_with(b"--- ") && old.is_none() => {
                        whole.extend(b"--- /dev/null\n");
                    }
                    _ => whole.extend(line),
                }
            }
            let body = text.split_inclusive(|byte| *byte == b'\n').skip_while(|it| it[0] != b'@');
            whole.extend(body.flatten());
        }
        Ok(whole)
    }
}

fn blob_of(content: &[u8]) -> BlobId {
    let id = Oid::hash_object(ObjectType::Blob, content).ok();
    id.and_then(|it| it.as_bytes().try_into().ok()).unwrap_or_default()
}

impl Snapshot for Edited<'_> {
    fn id(&self) -> String {
        if self.contents.is_empty() {
            return self.under.id();
        }
        let edits = format!("{}{:?}", self.under.id(), self.contents);
        blob_of(edits.as_bytes())
            .iter()
            .fold("edited-".to_owned(), |id, it| id + &format!("{it:02x}"))
    }

    fn files(&self) -> Result<Vec<SourceFile>> {
        let mut files = self.under.files()?;
        files.retain(|file| !self.contents.contains_key(&file.path));
        let edited = self.contents.iter();
        files.extend(
            edited.map(|(path, text)| SourceFile {
                path: path.clone(),
                blob: blob_of(text.as_bytes()),
            }),
        );
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }

    fn submodule_paths(&self) -> Vec<String> {
        self.under.submodule_paths()
    }

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        let edited = self.contents.get(path).map(|text| blob_of(text.as_bytes()));
        edited.or_else(|| self.under.blob_id(path))
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        match self.contents.get(path) {
            Some(text) => Ok(decode(text.as_bytes())),
            None => self.under.read(path),
        }
    }

    fn lacks(&self, path: &str) -> bool {
        self.under.lacks(path)
    }

    fn lacking(&self) -> Vec<Lack> {
        self.under.lacking()
    }

    fn lost(&self) -> Option<Error> {
        self.under.lost()
    }

    fn unmasked(&self, path: &str) -> Option<Vec<u8>> {
        let edited = self.contents.get(path).map(|text| text.clone().into_bytes());
        edited.or_else(|| self.under.unmasked(path))
    }

    fn export(&self, folder: &Path) -> Result<()> {
        self.under.export(folder)?;
        for (path, text) in &self.contents {
            let target = folder.join(path);
            let mut on_the_way = target.ancestors().take_while(|it| *it != folder);
            let written = if on_the_way.any(Path::is_symlink) {
                Err(std::io::Error::other("a symlink is on the way"))
            } else {
                fs::create_dir_all(target.parent().unwrap_or(folder))
                    .and_then(|()| fs::write(&target, text))
            };
            written.map_err(|error| {
                let message =
                    format!("{path} could not be written to the scratch checkout: {error}.");
                system(message, "Make this edit by hand.")
            })?;
        }
        Ok(())
    }
}
