//! Where an audit's files go. Nobody ever sees half of one.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use localdost_domain::{Error, Result};
use localdost_secrets::{Masked, mask, mask_json};
use serde::{Serialize, de::DeserializeOwned};

#[derive(Clone)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn at(path: impl AsRef<Path>) -> Self {
        Self(path.as_ref().to_owned())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    pub fn read(&self, name: &str) -> Option<String> {
        localdost_repo::decode(&fs::read(self.path(name)).ok()?)
    }

    pub fn write(&self, name: &str, text: impl AsRef<str>) -> Result<()> {
        self.write_masked(name, &mask(text.as_ref()))
    }

    pub fn write_masked(&self, name: &str, content: &Masked<impl AsRef<[u8]>>) -> Result<()> {
        let (path, part) = (self.path(name), self.path(&format!("{name}.part")));
        self.writing(name, || {
            // The folder may be a clone, with a symlink of this name.
            let _ = fs::remove_file(&part);
            let mut file = File::create_new(&part)?;
            file.write_all(content.as_ref())?;
            file.sync_data()?;
            fs::rename(&part, &path)
        })
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write_masked(name, &mask_json(value)?.pretty())
    }

    /// A line that a crash cut short is ended first, so that it spoils no other.
    pub fn append_line(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let line = mask_json(value)?.compact();
        self.writing(name, || {
            let old = fs::read(self.path(name)).unwrap_or_default();
            let gap = if old.last().is_some_and(|it| *it != b'\n') { "\n" } else { "" };
            let mut file = File::options().create(true).append(true).open(self.path(name))?;
            file.write_all(format!("{gap}{line}\n").as_bytes())?;
            file.sync_data()
        })
    }

    /// Those that are whole.
    pub fn lines<T: DeserializeOwned>(&self, name: &str) -> Vec<T> {
        let bytes = fs::read(self.path(name)).unwrap_or_default();
        bytes
            .split(|it| *it == b'\n')
            .filter_map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    fn writing(&self, name: &str, write: impl FnOnce() -> io::Result<()>) -> Result<()> {
        let made = fs::create_dir_all(self.path(name).parent().unwrap_or(&self.0));
        made.and_then(|()| write()).map_err(|error| self.failure(name, &error))
    }

    fn failure(&self, name: &str, error: &io::Error) -> Error {
        Error::system(
            format!("{} could not be written: {error}.", self.path(name).display()),
            "Check that the folder is writable and has room, then resume the audit.",
        )
    }
}
