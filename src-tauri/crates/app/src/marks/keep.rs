//! The files that marks leave in the data directory.

use std::{fs, path::PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use localdost_domain::{Error, Result, steady_id};
use localdost_secrets::Masked;

use crate::{App, api::ScreenshotRef, artifacts::picture_type, keep};

const LARGEST_SCREENSHOT_MB: usize = 10;

impl App {
    pub(crate) fn screenshots(&self) -> PathBuf {
        self.data_dir.join("screenshots")
    }

    /// Returns its id, which is its file's name.
    pub(super) fn keep_screenshot(&self, address: &str) -> Result<String> {
        let bytes =
            address.split_once(";base64,").and_then(|(_, data)| BASE64_STANDARD.decode(data).ok());
        let bytes =
            bytes.filter(|bytes| bytes.len() <= LARGEST_SCREENSHOT_MB << 20).unwrap_or_default();
        let kind = picture_type(&bytes).ok_or_else(|| {
            let hint = format!("Paste a PNG or a JPEG of up to {LARGEST_SCREENSHOT_MB} MB.");
            Error::bad_input("The screenshot is no picture that can be kept.", hint)
        })?;
        // Named after its content, so that saving a note again keeps no second copy.
        let id = format!(
            "{}.{}",
            steady_id("screenshot", &[address]),
            kind.trim_start_matches("image/")
        );
        keep(&self.screenshots().join(&id), &Masked::exempt(bytes))?;
        Ok(id)
    }

    /// As a `data:` address.
    pub fn pasted_screenshot(
        &self,
        ScreenshotRef { screenshot_id: id }: ScreenshotRef,
    ) -> Result<String> {
        let is_name = id.starts_with("screenshot-") && !id.contains(['/', '\\']);
        let bytes = is_name
            .then(|| fs::read(self.screenshots().join(&id)).ok())
            .flatten()
            .unwrap_or_default();
        let kind = picture_type(&bytes).ok_or_else(|| {
            Error::not_found(format!("No screenshot has the id {id:?}."), "Paste it again.")
                .window_message("The file of this screenshot is gone.")
        })?;
        Ok(format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
    }
}
