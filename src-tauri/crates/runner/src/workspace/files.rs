//! Reads and writes a workspace's files. Paths are from the checkout's root, or absolute ones
//! inside the workspace.

use std::{
    fs,
    io::{self, ErrorKind, Read},
    path::{Path, PathBuf},
};

use cap_std::fs::{OpenOptions, OpenOptionsExt};
use rustix::fs::OFlags;

use super::Workspace;
use crate::Result;

const LARGEST_FILE: u64 = 256 << 20;
const MOST_FILES_LISTED: usize = 200_000;

impl Workspace<'_> {
    fn inside(&self, path: impl AsRef<Path>) -> PathBuf {
        let whole = self.root.join(path);
        // What stays absolute, `confined` refuses.
        whole.strip_prefix(&self.folder).map_or_else(|_| whole.clone(), Path::to_owned)
    }

    /// `None` for anything but a regular file inside the workspace.
    pub fn open(&self, path: impl AsRef<Path>) -> Option<fs::File> {
        let mut options = OpenOptions::new();
        // A named pipe would wait for a writer.
        options.read(true).custom_flags(OFlags::NONBLOCK.bits() as i32);
        let file = self.confined.open_with(self.inside(path), &options).ok()?.into_std();
        file.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_FILE).then_some(file)
    }

    pub fn read(&self, path: impl AsRef<Path>) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open(path)?.take(LARGEST_FILE).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.confined.symlink_metadata(self.inside(path)).is_ok()
    }

    /// Makes the folders on the way. A file that was there keeps its mode.
    pub fn write(&self, path: impl AsRef<Path>, bytes: &[u8]) -> Result<()> {
        let inside = self.inside(&path);
        let old = self.confined.symlink_metadata(&inside).ok().filter(|it| it.is_file());
        self.remove(&path)?;
        self.make_folder(self.root.join(&path).parent().unwrap_or(&self.root))?;
        self.confined.write(&inside, bytes)?;
        old.map(|old| self.confined.set_permissions(&inside, old.permissions())).transpose()?;
        Ok(())
    }

    /// A file or a whole folder. It is no error if there is none.
    pub fn remove(&self, path: impl AsRef<Path>) -> Result<()> {
        let inside = self.inside(path);
        match self.confined.symlink_metadata(&inside) {
            Ok(found) if found.is_dir() => Ok(self.confined.remove_dir_all(&inside)?),
            Ok(_) => Ok(self.confined.remove_file(&inside)?),
            Err(_) => Ok(()),
        }
    }

    /// Refuses a path with a symlink on the way.
    pub fn make_folder(&self, path: impl AsRef<Path>) -> Result<()> {
        let mut walked = PathBuf::new();
        for part in self.inside(path).components() {
            walked.push(part);
            match self.confined.symlink_metadata(&walked) {
                Ok(found) if found.is_dir() => {}
                Ok(_) => {
                    Err(io::Error::other(format!("{} is no folder", part.as_os_str().display())))?
                }
                Err(_) => self.confined.create_dir(&walked)?,
            }
        }
        Ok(())
    }

    /// The regular files below a folder, as absolute paths. It skips `node_modules` folders.
    pub fn files_in(&self, folder: impl AsRef<Path>) -> Vec<PathBuf> {
        let (mut found, mut folders) = (Vec::new(), vec![self.inside(folder)]);
        while let Some(folder) = folders.pop().filter(|_| found.len() < MOST_FILES_LISTED) {
            for entry in self.confined.read_dir(&folder).into_iter().flatten().flatten() {
                let path = folder.join(entry.file_name());
                match entry.file_type() {
                    Ok(kind) if kind.is_file() => found.push(self.folder.join(path)),
                    Ok(kind) if kind.is_dir() && !path.ends_with("node_modules") => {
                        folders.push(path);
                    }
                    _ => {}
                }
            }
        }
        found.sort();
        found
    }

    /// Replaces `target` with a copy of a cached folder, which commands may then change.
    pub fn copy_in(&mut self, cached: &Path, target: &Path) -> Result<()> {
        let whole = self.root.join(target);
        self.mounts.retain(|mount| !mount.target.starts_with(&whole));
        self.remove(target)?;
        self.make_folder(target)?;
        Ok(copy_folder(cached, &whole)?)
    }

    /// A new empty file, opened for reading before any command could swap it.
    pub(super) fn new_events_file(&self, path: &Path) -> Result<fs::File> {
        self.write(path, b"")?;
        Ok(self.open(path).ok_or_else(|| io::Error::from(ErrorKind::NotFound))?)
    }
}

/// Symlinks are copied as links, and never followed.
fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (kind, copy) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            fs::create_dir(&copy)?;
            copy_folder(&entry.path(), &copy)?;
        } else if kind.is_symlink() {
            std::os::unix::fs::symlink(fs::read_link(entry.path())?, copy)?;
        } else if kind.is_file() {
            reflink_copy::reflink_or_copy(entry.path(), &copy)?;
        }
    }
    Ok(())
}
