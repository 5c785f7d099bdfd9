//! Reads files of a work tree without following a symlink or waiting on a pipe.

use std::{
    fs::{self, OpenOptions},
    io::Read,
    path::{Path, PathBuf},
};

/// `None` for anything but a readable regular file of at most `limit` bytes.
pub(crate) fn read_regular(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let found = fs::symlink_metadata(path).ok().filter(|it| it.is_file() && it.len() <= limit)?;
    let mut options = OpenOptions::new();
    // The file may be swapped between the look and the opening.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NOFOLLOW | libc::O_NONBLOCK,
    );
    let file = options.read(true).open(path).ok()?;
    file.metadata().ok().filter(fs::Metadata::is_file)?;
    let mut bytes = Vec::with_capacity(found.len() as usize);
    file.take(limit).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Where a path of the repo is on disk.
pub(crate) fn join(root: &Path, path: &[u8]) -> PathBuf {
    let path = <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(path);
    root.join(path)
}
