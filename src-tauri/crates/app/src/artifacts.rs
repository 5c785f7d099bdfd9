//! The files that tests left. Only those that a run lists are ever handed out.

use std::{fs, path::PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use localdost_domain::{Error, Result};

use crate::{App, api::ArtifactRef, run_folder::RunFolder};

const PICTURES: [(&[u8], &str); 2] =
    [(b"\x89PNG\r\n\x1a\n", "image/png"), (b"\xff\xd8\xff", "image/jpeg")];

impl App {
    pub fn artifact_path(&self, wanted: &ArtifactRef) -> Result<PathBuf> {
        let run_id = self.store.summary(&wanted.run_id)?.run_id;
        let path = RunFolder::of(&self.data_dir, &run_id).path().join(&wanted.artifact_id);
        let is_there = self.store.lists_artifact(&run_id, &wanted.artifact_id)?
            && fs::symlink_metadata(&path).is_ok_and(|it| it.is_file());
        is_there.then_some(path).ok_or_else(|| {
            Error::not_found(
                format!("This run has no file {:?}.", wanted.artifact_id),
                "Old files are pruned. Check again, to run the tests anew.",
            )
            .window_message("This run no longer has that file.")
        })
    }

    /// As a `data:` address. The type comes from the bytes, never from the name.
    pub fn get_screenshot(&self, wanted: ArtifactRef) -> Result<String> {
        let path = self.artifact_path(&wanted)?;
        let unusable = |cause: &str| {
            Error::bad_input(
                format!("The screenshot cannot be shown: {cause}."),
                format!("It is kept as {}.", path.display()),
            )
        };
        let bytes = fs::read(&path).map_err(|error| unusable(&error.to_string()))?;
        let kind = picture_type(&bytes).ok_or_else(|| unusable("it is no PNG or JPEG"))?;
        Ok(format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes)))
    }
}

pub(crate) fn picture_type(bytes: &[u8]) -> Option<&'static str> {
    PICTURES.iter().find(|(start, _)| bytes.starts_with(start)).map(|(_, kind)| *kind)
}
