//! A file with a key and a value to a line, so that an eval which is stopped keeps what it has done.

use std::{
    collections::BTreeMap,
    fs::OpenOptions,
    io::Write,
    path::{Path, PathBuf},
};

use localdost_domain::{Error, Result};
use localdost_secrets::mask_json;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

use crate::read_text;

/// The default one has no file, and keeps nothing.
pub(crate) struct Journal<T> {
    /// With the flag that named it.
    file: Option<(PathBuf, &'static str)>,
    entries: BTreeMap<String, T>,
}

impl<T> Default for Journal<T> {
    fn default() -> Self {
        Self { file: None, entries: BTreeMap::new() }
    }
}

impl<T: Serialize + DeserializeOwned + Clone> Journal<T> {
    /// The file need not exist yet. `noun` names one entry.
    pub fn open(file: &Path, flag: &'static str, noun: &str) -> Result<Self> {
        let text = if file.exists() {
            read_text(file, &format!("file of {noun}s"))?
        } else {
            String::new()
        };
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let entry = |(line, number): (&str, usize)| {
            serde_json::from_str::<(String, T)>(line).map_err(|_| {
                Error::bad_input(
                    format!("Line {number} of {} is no saved {noun}.", file.display()),
                    format!("Give {flag} a new file, or delete that line."),
                )
            })
        };
        let entries = lines.map(entry).collect::<Result<_>>()?;
        let journal = Self { file: Some((file.to_owned(), flag)), entries };
        // A file that cannot be written is better found before the first entry is paid for.
        journal.append("").map(|()| journal)
    }

    pub fn get(&self, key: &str) -> Option<T> {
        self.entries.get(key).cloned()
    }

    pub fn keep(&self, key: &str, value: &T) -> Result<()> {
        self.append(&format!("{}\n", mask_json(&json!([key, value]))?.compact()))
    }

    fn append(&self, text: &str) -> Result<()> {
        let Some((file, flag)) = &self.file else { return Ok(()) };
        let opened = OpenOptions::new().create(true).append(true).open(file);
        opened.and_then(|mut it| it.write_all(text.as_bytes())).map_err(|error| {
            Error::bad_input(
                format!("{} could not be written: {error}.", file.display()),
                format!("Give {flag} a file in a folder that you can write to."),
            )
        })
    }
}
