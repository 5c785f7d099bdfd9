//! Writes a checkout to a scratch folder. None of the clone's filters or hooks runs.

use std::{
    ffi::OsStr,
    fmt::Display,
    fs::{self, File, OpenOptions},
    io::{self, Write},
    os::unix::{
        ffi::OsStrExt,
        fs::{OpenOptionsExt, symlink},
    },
    path::Path,
    time::{Duration, SystemTime},
};

use localdost_domain::{Error, Result};

use super::{Checkout, git_folder};
use crate::{
    attributes::State,
    disk,
    errors::system,
    objects::{Blob, Blobs, Entry, Mode},
    text::{is_binary, path_text, with_crlf},
};

const LARGEST_FILE: u64 = 1 << 30;
/// Git compares the content of a file that is as new as the index, and with no LFS filter it would
/// find a pulled file changed.
const AGE_OF_LFS_FILES: Duration = Duration::from_secs(2);

impl Checkout {
    /// What [`Self::lacking`] lists is left out.
    pub fn export(&self, folder: &Path) -> Result<()> {
        self.fetch_files();
        let entries = self.listing.iter().filter(|(path, _)| disk::stays_inside(path));
        let (links, others): (Vec<_>, Vec<_>) =
            entries.partition(|(_, entry)| entry.mode == Mode::SYMLINK);
        // Folders come first and symlinks last, so that nothing is written through a symlink.
        make_folders(others.iter().chain(&links).copied(), folder)?;
        for (path, entry) in others.into_iter().filter(|(_, entry)| entry.mode.is_regular()) {
            self.write(path, *entry, folder)?;
        }
        for (path, submodule) in self.submodules() {
            let inner_folder = disk::join(folder, path);
            if let Ok(submodule) = submodule
                && disk::stays_inside(path)
                && is_empty(&inner_folder)
            {
                submodule.export(&inner_folder)?;
            }
        }
        for (path, entry) in links {
            self.write(path, *entry, folder)?;
        }
        if let Err(error) = git_folder::write(self, folder) {
            self.objects.check_presence()?;
            return Err(unwritable(b".git", &error));
        }
        Ok(())
    }

    fn write(&self, path: &[u8], entry: Entry, folder: &Path) -> Result<()> {
        let target = disk::join(folder, path);
        let written = if let Some(pulled) = self.pulled_lfs_file(path, entry) {
            copy_lfs_file(&pulled, &target, entry.mode)
        } else {
            let Some(bytes) = self.content(path, entry)? else { return Ok(()) };
            match entry.mode {
                Mode::SYMLINK => symlink(OsStr::from_bytes(&bytes), &target),
                mode => create(&target, mode).and_then(|mut file| file.write_all(&bytes)),
            }
        };
        match written {
            // Two names that differ in case are one file on some disks. Git keeps one too.
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                self.objects.check_presence()?;
                Err(unwritable(path, &error))
            }
            _ => Ok(()),
        }
    }

    /// `None` for a file that a partial clone could not fetch.
    fn content(&self, path: &[u8], entry: Entry) -> Result<Option<Vec<u8>>> {
        let refuse = |problem: &str, hint| system(format!("{} {problem}.", path_text(path)), hint);
        match self.blob(entry.id, LARGEST_FILE)? {
            Blob::Bytes(bytes) if entry.mode.is_regular() && self.wants_crlf(path, &bytes) => {
                Ok(Some(with_crlf(&bytes)))
            }
            Blob::Bytes(bytes) => Ok(Some(bytes)),
            Blob::TooLarge => Err(refuse("is over 1 GB", "Keep a file of that size in Git LFS.")),
            Blob::Missing if !self.is_stored(entry.id) => Err(refuse(
                "cannot be read, or was saved again during the review",
                "Check its permissions, then run the review again.",
            )),
            Blob::Missing if self.objects.is_partial() => Ok(None),
            Blob::Missing => Err(refuse("is missing from the clone", "Check it with `git fsck`.")),
        }
    }

    /// The repo asks for CRLF on every system, so its tests may count on it.
    fn wants_crlf(&self, path: &[u8], bytes: &[u8]) -> bool {
        let attributes = self.attributes();
        attributes.known_state(path, "eol") == State::Crlf
            && attributes.known_state(path, "text") != State::Unset
            && !is_binary(bytes)
            && !bytes.contains(&b'\r')
    }
}

fn make_folders<'a>(
    entries: impl Iterator<Item = (&'a Vec<u8>, &'a Entry)>,
    folder: &Path,
) -> Result<()> {
    let mut last_made: &[u8] = b"";
    for (path, entry) in entries {
        let needed = match path.iter().rposition(|byte| *byte == b'/') {
            _ if entry.mode == Mode::SUBMODULE => path.as_slice(),
            Some(slash) => &path[..slash],
            None => continue,
        };
        if needed != last_made {
            let made = fs::create_dir_all(disk::join(folder, needed));
            made.map_err(|error| unwritable(path, &error))?;
            last_made = needed;
        }
    }
    Ok(())
}

/// A tree made by hand can put one submodule inside another, whose symlinks are there already.
fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut children| children.next().is_none())
}

fn create(target: &Path, mode: Mode) -> io::Result<File> {
    let permissions = if mode == Mode::EXECUTABLE { 0o755 } else { 0o644 };
    OpenOptions::new().write(true).create_new(true).mode(permissions).open(target)
}

/// A copy and no link, so that a test cannot change the clone's store.
fn copy_lfs_file(pulled: &Path, target: &Path, mode: Mode) -> io::Result<()> {
    let mut copy = create(target, mode)?;
    io::copy(&mut disk::open_regular(pulled)?, &mut copy)?;
    copy.set_modified(SystemTime::now() - AGE_OF_LFS_FILES)
}

fn unwritable(path: &[u8], error: &dyn Display) -> Error {
    system(
        format!("{} could not be written to the scratch checkout: {error}.", path_text(path)),
        "Check that the data directory has room.",
    )
}
