//! Evals: running them, their results, and the fixtures that testers' marks become.

mod candidates;
mod fixtures;
mod other_database;
mod results;
mod running;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use localdost_domain::{Error, Result, ReviewOptions, Watcher};
use localdost_eval::{EvalProgress, EvalResult, Reviewer};

pub use self::other_database::samples_in;
pub(crate) use self::{candidates::Missed, running::Running};
use crate::{App, api::*, keep, lens_files, unwritable};

const MOST_RUNS: usize = 25;

impl App {
    pub fn evals(&self, _: Nothing) -> Result<Evals> {
        let library = self.fixtures(&[], &[])?;
        let mut unreadable = Vec::new();
        Ok(Evals {
            candidates: self.candidates(&mut unreadable),
            results: self.eval_summaries(&mut unreadable),
            fixtures: library.fixtures.into_iter().map(|it| it.facts).collect(),
            broken: library.broken,
            withdrawn: self.withdrawn_fixtures()?,
            unreadable,
        })
    }

    /// Hands `work` the review as it is set up here, with the user's own lenses.
    pub fn with_reviewer<T>(
        &self,
        options: &ReviewOptions,
        watcher: &dyn Watcher,
        on_progress: &(dyn Fn(EvalProgress) + Sync),
        work: impl FnOnce(&Reviewer<'_>) -> Result<T>,
    ) -> Result<T> {
        let model = self.open_model(options)?;
        work(&Reviewer {
            options,
            model: model.as_ref(),
            prompt: None,
            lenses: &lens_files::read(&self.data_dir),
            data_dir: &self.data_dir,
            watcher,
            on_progress,
        })
    }

    /// Scores the fixtures, with those in `folders`, and saves the result.
    pub fn run_eval(
        &self,
        reviewer: &Reviewer<'_>,
        order: &EvalOrder,
        folders: &[PathBuf],
    ) -> Result<EvalResult> {
        let (library, started_at) = (self.fixtures(folders, &order.only)?, crate::now());
        let mut result = localdost_eval::evaluate(reviewer, &library, order.checked_runs()?)?;
        let digits: String = started_at.chars().filter(char::is_ascii_digit).collect();
        result.summary.id = format!("{digits}-{:.4}", crate::short_id());
        (result.summary.started_at, result.summary.only) = (started_at, order.only.clone());
        self.save_eval(&result).map(|()| result)
    }
}

impl EvalOrder {
    pub fn checked_runs(&self) -> Result<usize> {
        let runs = self.runs.unwrap_or(1);
        (1..=MOST_RUNS).contains(&runs).then_some(runs).ok_or_else(|| {
            let hint = format!("Give a number from 1 to {MOST_RUNS}.");
            Error::bad_input(format!("runs is {runs}, which is out of range."), hint)
        })
    }
}

/// The names, with no ending, of a folder's JSON files. The last in order comes first.
fn json_names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let name =
        |entry: fs::DirEntry| Some(entry.file_name().to_str()?.strip_suffix(".json")?.into());
    let mut names: Vec<String> = entries.filter_map(name).collect();
    names.sort_by(|a, b| b.cmp(a));
    names
}

/// Only a name that the folder lists, so that an id cannot lead out of it.
fn json_file(folder: &Path, id: &str) -> Option<PathBuf> {
    json_names(folder).iter().any(|name| name == id).then(|| folder.join(format!("{id}.json")))
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(unwritable(path, &error)),
        _ => Ok(()),
    }
}
