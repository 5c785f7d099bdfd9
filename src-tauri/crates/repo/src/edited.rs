//! A commit's files with edits that exist only in memory, and what can be made of those edits.

use std::{collections::BTreeMap, fs, path::Path};

use git2::{
    BranchType, FileMode, ObjectType, Oid, Patch, Repository, Signature, build::TreeUpdateBuilder,
};
use localdost_domain::{BlobId, Error, Hunk, Result, Snapshot, SourceFile};

use crate::{
    Repo, decode,
    errors::{bad_input, cause, system},
    hunks, mask,
    objects::Mode,
    text::encoding_of,
};

/// Each file's whole new content, unmasked, by its path.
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

    /// Masked, from `old` to here.
    pub fn hunks_since(&self, old: &dyn Snapshot, old_path: &str, path: &str) -> Result<Vec<Hunk>> {
        let [old, new] =
            [old.unmasked(old_path), self.unmasked(path)].map(Option::unwrap_or_default);
        Ok(hunks::to_text(hunks::diff(&old, &new)?, encoding_of(&old), encoding_of(&new)))
    }

    /// For `git apply`, and so not masked.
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

    fn blob_id(&self, path: &str) -> Option<BlobId> {
        let edited = self.contents.get(path).map(|text| blob_of(text.as_bytes()));
        edited.or_else(|| self.under.blob_id(path))
    }

    fn read(&self, path: &str) -> Result<Option<String>> {
        match self.contents.get(path) {
            Some(text) => Ok(decode(text.as_bytes()).map(|text| mask(&text).into_owned())),
            None => self.under.read(path),
        }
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

impl Repo {
    /// The one write to a user's clone: a new branch with one commit. It checks nothing out, and
    /// doing it twice changes nothing.
    pub fn add_branch(
        &self,
        name: &str,
        parent: &str,
        message: &str,
        contents: &NewContents,
    ) -> Result<()> {
        let failed = |error: git2::Error| -> Error {
            bad_input(
                format!("The branch {name} could not be made: {}.", cause(&error)),
                "Choose another name, or apply the patch with `git apply`.",
            )
        };
        let add = |git: &Repository| {
            let parent = git.find_commit(Oid::from_str(parent)?)?;
            let (old, mut update) = (parent.tree()?, TreeUpdateBuilder::new());
            for (path, text) in contents {
                let mode = old.get_path(Path::new(path)).map(|it| Mode(it.filemode() as u32));
                let is_program = mode.is_ok_and(|it| it == Mode::EXECUTABLE);
                let mode = if is_program { FileMode::BlobExecutable } else { FileMode::Blob };
                update.upsert(path.as_str(), git.blob(text.as_bytes())?, mode);
            }
            let tree = git.find_tree(update.create_updated(git, &old)?)?;
            let made =
                git.find_branch(name, BranchType::Local).and_then(|it| it.get().peel_to_tree());
            if made.is_ok_and(|it| it.id() == tree.id()) {
                return Ok(());
            }
            let author =
                git.signature().or_else(|_| Signature::now("localdost", "localdost@localhost"))?;
            let commit = git.commit(None, &author, &author, message, &tree, &[&parent])?;
            git.branch(name, &git.find_commit(commit)?, false).map(drop)
        };
        self.objects.with_git(|git| add(git).map_err(failed))
    }
}
