//! Locks that all processes on one data directory share.

use std::fs::File;

use localdost_domain::Result;

use crate::App;

impl App {
    pub(crate) fn lock_file(&self, name: &str) -> Result<File> {
        let path = self.data_dir.join(name);
        File::options()
            .create(true)
            .append(true)
            .open(&path)
            .map_err(|it| crate::unwritable(&path, &it))
    }

    /// Waits for it. It is free again when the file is dropped, or its process dies.
    pub(crate) fn locked(&self, name: &str) -> Result<File> {
        let lock = self.lock_file(name)?;
        lock.lock().map_err(|error| crate::unwritable(&self.data_dir, &error))?;
        Ok(lock)
    }
}
