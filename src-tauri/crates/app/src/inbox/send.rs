//! Carries out approved drafts. The approval is stored first, and carrying one out twice gives
//! the same file, so a crash at any point neither loses it nor doubles it.

use std::{fs, path::Path};

use localdost_domain::{
    ActionKind, Actor, Dot, Draft, DraftState, Error, Result, steady_id, words,
};
use localdost_report::draft_document;

use super::states::{expire, folder, record};
use crate::{App, dots, write_whole};

/// Only this module can make one, and only from a draft that the store lists as approved.
struct Approved(Draft);

impl App {
    /// Those whose time to undo is over.
    pub(crate) fn send_due(&self) -> Result<()> {
        self.send(|draft| draft.send_at <= Some(jiff::Timestamp::now().as_millisecond()))
    }

    pub(crate) fn send(&self, is_wanted: impl Fn(&Draft) -> bool) -> Result<()> {
        let approved = dots::drafts_in(&[DraftState::Approved], None);
        if !self.store.view(|ledger| ledger.drafts(&approved))?.iter().any(&is_wanted) {
            return Ok(());
        }
        let lock = self.lock_file("send.lock")?;
        lock.lock().map_err(|error| crate::unwritable(&self.data_dir, &error))?;
        let due = self.store.change(|ledger| {
            let mut due = Vec::new();
            for mut draft in ledger.drafts(&approved)?.into_iter().rev().filter(&is_wanted) {
                // From here on, nobody can take it back.
                draft.send_at = Some(0);
                ledger.put_draft(&draft)?;
                let dot = draft.dot_id.as_deref().map(|id| ledger.dot(id)).transpose()?.flatten();
                due.push((Approved(draft), dot));
            }
            Ok(due)
        })?;
        due.into_iter().try_for_each(|(approved, dot)| self.carry(&approved, dot.as_ref()))
    }

    fn carry(&self, approved: &Approved, dot: Option<&Dot>) -> Result<()> {
        let is_consent = approved.0.kind == ActionKind::RunUntrusted;
        let run = is_consent.then(|| self.store.run(&approved.0.run_id).ok().flatten()).flatten();
        let saved = folder(dot)
            .filter(|_| !is_consent)
            .map(|folder| self.save(approved, Path::new(folder)));
        self.store.change(|ledger| {
            let mut draft = ledger.draft(&approved.0.id)?;
            draft.send_at = None;
            if is_consent {
                let again = run.zip(dot.filter(|dot| !dot.paused));
                let run_id = again
                    .map(|(run, dot)| dots::repeat(ledger, dot, &run.review, true))
                    .transpose()?;
                match run_id.flatten() {
                    Some(run_id) => draft.run_id = run_id,
                    None => {
                        return expire(
                            ledger,
                            &mut draft,
                            Actor::Localdost,
                            "Its branch has moved on, or its run is gone.",
                        );
                    }
                }
            }
            match saved.transpose() {
                Ok(file) => {
                    (draft.state, draft.note, draft.sent_to) =
                        (DraftState::Sent, None, file.clone());
                    record(ledger, &mut draft, Actor::Localdost, "Sent", file)
                }
                Err(error) => {
                    (draft.state, draft.note) = (DraftState::Failed, Some(error.to_string()));
                    ledger.add_notice("A draft could not be sent", &draft.title)?;
                    record(
                        ledger,
                        &mut draft,
                        Actor::Localdost,
                        "Could not send",
                        Some(error.message),
                    )
                }
            }
        })
    }

    /// Returns the file's path. A missing folder is not made: it may be a drive that is not there.
    fn save(&self, Approved(draft): &Approved, folder: &Path) -> Result<String> {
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
                    &fs::read(self.screenshots().join(screenshot))?,
                )?;
            }
            write_whole(&path, draft_document(draft).as_bytes())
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
