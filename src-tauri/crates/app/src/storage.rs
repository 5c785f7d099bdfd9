//! Prunes files that are old, or can be fetched again. Results, drafts, decisions, pasted
//! screenshots and fixtures are never touched.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use localdost_domain::{DraftState, Error, Result};

use crate::{App, api::*, dots, run_folder::RunFolder};

const KEEP_DAYS: &str = "keepDays";
const DEFAULT_DAYS: u32 = 90;
const MOST_DAYS: u32 = 3650;
const DAY: Duration = Duration::from_secs(86_400);
/// Its time is that of the last pruning.
const STAMP: &str = "pruned";

impl App {
    pub fn storage(&self, _: Nothing) -> Result<Storage> {
        let [run_files, packages, clones] =
            ["runs", "dependencies", "clones"].map(|it| size(&self.data_dir.join(it)));
        Ok(Storage { keep_days: self.keep_days()?, run_files, packages, clones })
    }

    pub fn set_keeping(&self, Keeping { keep_days }: Keeping) -> Result<()> {
        if let Some(days) = keep_days.filter(|it| !(1..=MOST_DAYS).contains(it)) {
            return Err(Error::bad_input(
                format!("keepDays is {days}, which is out of range."),
                format!("Give a number from 1 to {MOST_DAYS}, or none to keep all files."),
            ));
        }
        self.store.change(|ledger| ledger.set_setting(KEEP_DAYS, &keep_days))
    }

    pub fn prune(&self, _: Nothing) -> Result<()> {
        let unwritable = |error| crate::unwritable(&self.data_dir, &error);
        fs::write(self.data_dir.join(STAMP), crate::now()).map_err(unwritable)?;
        let Some(days) = self.keep_days()? else { return Ok(()) };
        let limit = SystemTime::now() - DAY * days;
        self.prune_runs(limit)?;
        self.prune_clones(limit)?;
        localdost_runner::prune_dependencies(&self.data_dir, limit).map_err(unwritable)
    }

    /// A failure is logged, and tried again a day later.
    pub fn prune_daily(&self) {
        if changed_before(&self.data_dir.join(STAMP), SystemTime::now() - DAY) {
            self.log_failure("Pruning", self.prune(Nothing {}).err().as_ref());
        }
    }

    fn keep_days(&self) -> Result<Option<u32>> {
        Ok(self.store.view(|ledger| ledger.setting(KEEP_DAYS))?.unwrap_or(Some(DEFAULT_DAYS)))
    }

    fn prune_runs(&self, limit: SystemTime) -> Result<()> {
        let unsent =
            dots::drafts_in(&[DraftState::Waiting, DraftState::Approved, DraftState::Failed], None);
        let drafts = self.store.view(|ledger| ledger.drafts(&unsent))?;
        let needed: HashSet<String> = drafts.into_iter().map(|it| it.run_id).collect();
        for path in inside(&self.data_dir.join("runs")).filter(|it| changed_before(it, limit)) {
            let id = path.file_name().unwrap_or_default().to_string_lossy();
            let folder = RunFolder::of(&self.data_dir, &id);
            let removed = match self.store.summary(&id) {
                _ if needed.contains(&*id) || !folder.is_abandoned() => Ok(()),
                Ok(run) if run.run_id == id && !run.state.is_active() => folder.remove(),
                // An audit's folder has its findings and its patch.
                _ => folder.remove_exchanges(),
            };
            removed.map_err(|error| crate::unwritable(&path, &error))?;
        }
        Ok(())
    }

    /// Those of repos that no dot watches, and that have fetched nothing.
    fn prune_clones(&self, limit: SystemTime) -> Result<()> {
        let _lock = self.locked("fetch.lock")?;
        let dots = self.store.view(|ledger| ledger.dots())?;
        let repos = dots.iter().flat_map(|dot| &dot.settings.repos);
        let watched: Vec<PathBuf> =
            repos.filter_map(|it| Some(self.clone_path(it.github.as_ref()?))).collect();
        for clone in inside(&self.data_dir.join("clones")).flat_map(|owner| inside(&owner)) {
            let is_watched = clone.canonicalize().is_ok_and(|it| watched.contains(&it));
            if !is_watched
                && [clone.join("objects/pack"), clone.clone()]
                    .iter()
                    .all(|it| changed_before(it, limit))
            {
                // Moved first, so that a crash leaves no half of a clone under its name.
                let moved = clone.with_extension("pruned");
                let removed = fs::rename(&clone, &moved).and_then(|()| fs::remove_dir_all(&moved));
                removed.map_err(|error| crate::unwritable(&clone, &error))?;
            }
        }
        Ok(())
    }
}

fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path())
}

/// Also for what is not there.
fn changed_before(path: &Path, limit: SystemTime) -> bool {
    !fs::symlink_metadata(path).and_then(|it| it.modified()).is_ok_and(|at| at >= limit)
}

/// Symlinks are not followed.
fn size(path: &Path) -> u64 {
    match fs::symlink_metadata(path) {
        Ok(it) if it.is_dir() => inside(path).map(|it| size(&it)).sum(),
        other => other.map_or(0, |it| it.len()),
    }
}
