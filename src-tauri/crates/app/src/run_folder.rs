//! `runs/<id>` in the data directory: a run's artifacts, its log, what it asked a model, and its
//! owner's lock.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

// No artifact's id has a `_`.
const LOG: &str = "run_log.txt";
const LOCK: &str = "run_lock";
const CANCEL: &str = "run_cancel";
const EXCHANGES: &str = "run_exchanges";

pub(crate) struct RunFolder(PathBuf);

impl RunFolder {
    /// `run_id` is a whole id that this program made, never one as a user typed it.
    pub fn of(data_dir: &Path, run_id: &str) -> Self {
        Self(data_dir.join("runs").join(run_id))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn log(&self) -> PathBuf {
        self.0.join(LOG)
    }

    pub fn exchanges(&self) -> PathBuf {
        self.0.join(EXCHANGES)
    }

    /// Shows that the run is alive, until the file is dropped or its process dies.
    pub fn own(&self) -> io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let lock = File::create(self.0.join(LOCK))?;
        lock.lock()?;
        Ok(lock)
    }

    /// `None` while another has it. One that only looks holds it for a moment, so this waits a little.
    pub fn try_own(&self) -> io::Result<Option<File>> {
        fs::create_dir_all(&self.0)?;
        let lock = File::create(self.0.join(LOCK))?;
        for _ in 0..20 {
            match lock.try_lock() {
                Ok(()) => return Ok(Some(lock)),
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(25)),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
        Ok(None)
    }

    /// An audit stops once this file is there.
    pub fn cancel_request(&self) -> PathBuf {
        self.0.join(CANCEL)
    }

    pub fn is_abandoned(&self) -> bool {
        match File::open(self.0.join(LOCK)) {
            Ok(lock) => !matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)),
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        }
    }

    /// After a run with a result. An empty folder goes too.
    pub fn drop_lock(&self) {
        // What stays behind here goes when the run is deleted.
        let _ = fs::remove_file(self.0.join(LOCK));
        let _ = fs::remove_dir(&self.0);
    }

    /// After a run with no result, which lists no artifacts. Its exchanges count as its log.
    pub fn keep_only_log(&self) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            if entry.file_name() != LOG && entry.file_name() != EXCHANGES {
                let _ = fs::remove_file(entry.path());
            }
        }
        self.drop_lock();
    }

    pub fn remove(&self) -> io::Result<()> {
        remove_if_present(&self.0)
    }

    pub fn remove_exchanges(&self) -> io::Result<()> {
        remove_if_present(&self.exchanges())
    }
}

fn remove_if_present(folder: &Path) -> io::Result<()> {
    match fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}
