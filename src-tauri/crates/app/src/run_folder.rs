//! `runs/<id>` in the data directory: the files of one run.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub(crate) struct RunFolder(PathBuf);

impl RunFolder {
    /// `run_id` is a whole id that this program made, never one as a user typed it.
    pub fn of(data_dir: &Path, run_id: &str) -> Self {
        Self(data_dir.join("runs").join(run_id))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn remove(&self) -> io::Result<()> {
        match fs::remove_dir_all(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }
}
