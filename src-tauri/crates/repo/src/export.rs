//! Writes one side of a change to a scratch folder, as it is stored: no filter or hook runs.

use std::{
    ffi::OsStr,
    fs::{self, OpenOptions},
    io::{self, Write},
    os::unix::{ffi::OsStrExt, fs::OpenOptionsExt},
    path::Path,
};

use localdost_domain::Result;

use crate::{
    disk,
    errors::system,
    objects::{Blob, Blobs, Entry, Listing, MAX_COUNTED_BYTES, Mode},
    text::path_text,
};

const LARGEST_FILE: u64 = 1 << 30;

pub(crate) fn export(listing: &Listing, blobs: &dyn Blobs, folder: &Path) -> Result<()> {
    // Symlinks come last, so that no file is written through one.
    let (links, files): (Vec<_>, Vec<_>) =
        listing.iter().partition(|it| it.1.mode == Mode::SYMLINK);
    for (path, entry) in files.iter().chain(&links).filter(|(path, _)| stays_inside(path)) {
        let parent = disk::join(folder, path).parent().map(fs::create_dir_all);
        parent.transpose().map_err(|error| unwritable(path, &error))?;
        if entry.mode != Mode::SYMLINK {
            write(path, entry, blobs, folder)?;
        }
    }
    let mut links = links.into_iter().filter(|(path, _)| stays_inside(path));
    links.try_for_each(|(path, entry)| write(path, entry, blobs, folder))
}

/// Git's tools refuse such names, but a tree made by hand can hold them.
fn stays_inside(path: &[u8]) -> bool {
    let mut parts = path.split(|byte| *byte == b'/');
    parts.all(|part| !matches!(part, b"" | b"." | b"..") && !part.eq_ignore_ascii_case(b".git"))
}

fn write(path: &[u8], entry: &Entry, blobs: &dyn Blobs, folder: &Path) -> Result<()> {
    let target = disk::join(folder, path);
    let written = if entry.mode == Mode::SUBMODULE {
        fs::create_dir(&target)
    } else {
        let Blob::Bytes(bytes) = blobs.blob(entry.id, LARGEST_FILE)? else {
            return Err(system(
                format!(
                    "{} is over 1 GB, cannot be read, or was saved again just now.",
                    path_text(path)
                ),
                "Run the review again. If the clone is partial, fetch it whole first.",
            ));
        };
        if entry.mode == Mode::SYMLINK {
            std::os::unix::fs::symlink(OsStr::from_bytes(&bytes), &target)
        } else {
            let mode = if entry.mode == Mode::EXECUTABLE { 0o755 } else { 0o644 };
            let file = OpenOptions::new().write(true).create_new(true).mode(mode).open(&target);
            file.and_then(|mut file| file.write_all(&bytes))
        }
    };
    match written {
        // Two names that differ in case are one file on some disks. Git keeps one too.
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(unwritable(path, &error)),
        _ => Ok(()),
    }
}

fn unwritable(path: &[u8], error: &io::Error) -> localdost_domain::Error {
    system(
        format!("{} could not be written to the scratch checkout: {error}.", path_text(path)),
        "Check that the data directory has room.",
    )
}

pub(crate) fn unmasked(entry: Option<Entry>, blobs: &dyn Blobs) -> Option<Vec<u8>> {
    let entry = entry.filter(|it| it.mode.is_regular())?;
    match blobs.blob(entry.id, MAX_COUNTED_BYTES).ok()? {
        Blob::Bytes(bytes) => Some(bytes),
        Blob::TooLarge | Blob::Missing => None,
    }
}
