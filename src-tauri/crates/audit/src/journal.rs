//! The results of work that is slow or costs money, each in a file of its own.

use std::path::Path;

use localdost_domain::Error;
use localdost_secrets::mask_value;
use serde::{Serialize, de::DeserializeOwned};
use sha2::{Digest, Sha256};

use crate::folder::Folder;

pub(crate) struct Journal(Folder);

impl Journal {
    pub fn in_folder(private: &Path) -> Self {
        Self(Folder::at(private.join("journal")))
    }

    pub fn has(&self, key: &[&str]) -> bool {
        self.0.path(&name_of(key)).exists()
    }

    pub fn read<T: DeserializeOwned>(&self, key: &[&str]) -> Option<T> {
        serde_json::from_str(&self.0.read(&name_of(key))?).ok()
    }

    /// What `work` gave for this key, now or before. A failure is not kept.
    pub fn once<T: Serialize + DeserializeOwned, E: From<Error>>(
        &self,
        key: &[&str],
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        if let Some(kept) = self.read(key) {
            return Ok(kept);
        }
        // Masked at once, so that the first pass goes on with what a resumed one would read.
        let value = mask_value(work()?).map_err(Error::from)?;
        self.0.write_json(&name_of(key), &value)?;
        Ok(value.into_inner())
    }
}

fn name_of(key: &[&str]) -> String {
    let digest = Sha256::digest(key.join("\0"));
    digest[..16].iter().map(|it| format!("{it:02x}")).collect::<String>() + ".json"
}
