//! Reads files of a work tree without following a symlink or waiting on a pipe.

use std::{
    fs::{self, File, OpenOptions},
    io::{self, Read},
    path::{Path, PathBuf},
};

/// `None` for anything but a readable regular file of at most `limit` bytes.
pub(crate) fn read_regular(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let found = fs::symlink_metadata(path).ok().filter(|it| it.is_file() && it.len() <= limit)?;
    let mut bytes = Vec::with_capacity(found.len() as usize);
    open_regular(path).ok()?.take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub(crate) fn open_regular(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    // The file may have been swapped since it was looked at.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    let file = options.read(true).open(path)?;
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is no regular file"));
    }
    Ok(file)
}

/// Git's tools refuse other paths, but a tree made by hand can hold them.
pub(crate) fn stays_inside(path: &[u8]) -> bool {
    let mut parts = path.split(|byte| *byte == b'/');
    parts.all(|part| !matches!(part, b"" | b"." | b"..") && !part.eq_ignore_ascii_case(b".git"))
}

/// Where a path of the repo is on disk.
pub(crate) fn join(root: &Path, path: &[u8]) -> PathBuf {
    let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path);
    root.join(path)
}
