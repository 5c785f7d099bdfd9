//! A folder as the tracker. Saving a draft twice gives the same file.

use std::{fs, path::Path};

use localdost_domain::{ActionKind, Error, Result, steady_id, words};
use localdost_report::draft_document;
use localdost_secrets::{Masked, mask};

use super::send::Parcel;
use crate::{App, write_whole};

impl App {
    /// Returns the file's path. A missing folder is not made: it may be a drive that is not there.
    pub(super) fn save(&self, parcel: &Parcel<'_>, folder: &Path) -> Result<String> {
        let draft = parcel.draft();
        let name = match (draft.kind, &draft.parent_id) {
            // One for each PR, which each push replaces.
            (ActionKind::PostReport, _) => {
                let parts = words::parts(draft.branch.as_deref().unwrap_or_default()).take(8);
                format!(
                    "{}-{}",
                    steady_id("report", &[&draft.pr]),
                    words::shorten(&parts.collect::<Vec<_>>().join("-"), 60)
                )
            }
            (_, Some(parent)) => format!("defect-{parent}-evidence-{}", draft.id),
            (_, None) => format!("defect-{}", draft.id),
        };
        let path = folder.join(format!("{name}.md"));
        let write = || {
            for screenshot in draft.defect.iter().flat_map(|defect| &defect.screenshot) {
                write_whole(
                    &folder.join(screenshot),
                    &Masked::exempt(fs::read(self.screenshots().join(screenshot))?),
                )?;
            }
            write_whole(&path, &mask(&draft_document(draft)))
        };
        write().map_err(|error| {
            Error::system(
                format!("It could not be saved in {}: {error}.", folder.display()),
                "Make sure that the folder exists and can be written to, then send it again.",
            )
        })?;
        Ok(path.to_string_lossy().into_owned())
    }
}
