//! Stored runs and their diffs.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use localdost_domain::{Error, FileDiff, Result, Run, RunSummary};
use localdost_secrets::Masked;
use rusqlite::{OptionalExtension, Transaction, params};

use crate::{Ledger, database::Database, fault::Fault, history, ledger::masked_json};

pub(crate) const MIGRATIONS: &[&str] = &[
    include_str!("../migrations/store/001_runs.sql"),
    include_str!("../migrations/store/002_dots.sql"),
    include_str!("../migrations/store/003_github.sql"),
    include_str!("../migrations/store/004_trackers.sql"),
    include_str!("../migrations/store/005_audits.sql"),
    include_str!("../migrations/store/006_settings.sql"),
    include_str!("../migrations/store/007_all_tests.sql"),
    include_str!("../migrations/store/008_life_cycle.sql"),
];

/// Wherever a method takes a run's id, a start of it that no other id has will do.
pub struct Store {
    pub(crate) path: PathBuf,
    database: Mutex<Database>,
}

impl Store {
    /// Makes the folder and the database if they are missing, and migrates an older database.
    pub fn open(data_dir: &Path) -> Result<Store> {
        let path = data_dir.join("localdost.db");
        let database = Database::open(&path, MIGRATIONS).map_err(|it| it.explain(&path))?;
        Ok(Store { path, database: Mutex::new(database) })
    }

    /// Saves a run with its diffs, in place of any run that has its id.
    pub fn save_run(&self, run: &Masked<Run>, diffs: &Masked<Vec<FileDiff>>) -> Result<()> {
        self.write(|sql| {
            put_body(sql, insert_run(sql, &run.summary())?, run, diffs)?;
            history::record(sql, &run.review)
        })
    }

    /// Gives a listed run a report. It stays active until [`Self::save_run`].
    pub fn save_first_report(
        &self,
        run: &Masked<Run>,
        diffs: &Masked<Vec<FileDiff>>,
    ) -> Result<()> {
        self.write(|sql| with_run(sql, &run.run_id, |number| put_body(sql, number, run, diffs)))?
    }

    /// `None` when the run has no result, nor a first report.
    pub fn run(&self, id: &str) -> Result<Option<Run>> {
        self.read(|sql| with_run(sql, id, |number| body_of(sql, number)))?
    }

    pub fn summary(&self, id: &str) -> Result<RunSummary> {
        self.read(|sql| with_run(sql, id, |number| summary_of(sql, number)))?
    }

    pub fn lists_artifact(&self, run_id: &str, artifact_id: &str) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM run_bodies, json_each(body, '$.artifacts')
                     WHERE run = ?1 AND value ->> 'id' = ?2)";
        self.read(|sql| {
            with_run(sql, run_id, |number| {
                Ok(sql.query_row(query, params![number, artifact_id], |row| row.get(0))?)
            })
        })?
    }

    pub fn run_count(&self) -> Result<u32> {
        self.read(|sql| Ok(sql.query_row("SELECT count(*) FROM runs", [], |row| row.get(0))?))
    }

    /// In the order asked. A path with no stored diff is left out.
    pub fn diffs(&self, run_id: &str, paths: &[String]) -> Result<Vec<FileDiff>> {
        self.read(|sql| with_run(sql, run_id, |number| diffs_of(sql, number, paths)))?
    }

    pub fn delete_run(&self, id: &str) -> Result<()> {
        self.write(|sql| {
            with_run(sql, id, |number| {
                sql.execute("DELETE FROM runs WHERE number = ?1", [number])?;
                Ok(())
            })
        })?
    }

    pub(crate) fn read<T>(&self, work: impl FnOnce(&Transaction) -> Result<T, Fault>) -> Result<T> {
        self.database().read(work).map_err(|fault| fault.explain(&self.path))
    }

    pub(crate) fn write<T>(
        &self,
        work: impl FnOnce(&Transaction) -> Result<T, Fault>,
    ) -> Result<T> {
        self.database().write(work).map_err(|fault| fault.explain(&self.path))
    }

    /// A panic rolls its transaction back, so the connection stays good.
    fn database(&self) -> MutexGuard<'_, Database> {
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger<'_> {
    /// As [`Store::run`], and `None` also when it was deleted.
    pub fn run(&self, id: &str) -> Result<Option<Run>> {
        Ok(self.with(|sql| with_run(sql, id, |number| body_of(sql, number)))?.ok().flatten())
    }

    /// As [`Store::diffs`].
    pub fn diffs(&self, run_id: &str, paths: &[String]) -> Result<Vec<FileDiff>> {
        self.with(|sql| with_run(sql, run_id, |number| diffs_of(sql, number, paths)))?
    }

    /// Replaces the report of a stored run, and its row in the list if it has ended.
    pub fn revise_run(&self, run: &Run) -> Result<()> {
        let body =
            "UPDATE run_bodies SET body = ?2 WHERE run = (SELECT number FROM runs WHERE id = ?1)";
        self.execute(body, [&run.run_id, &self.json(run)?])?;
        let row = "UPDATE runs SET summary = ?2 WHERE id = ?1 AND summary ->> 'state' = 'done'";
        self.execute(row, [&run.run_id, &self.json(&run.summary())?])
    }
}

fn body_of(sql: &Transaction, number: i64) -> Result<Option<Run>, Fault> {
    let query = "SELECT body FROM run_bodies WHERE run = ?1";
    let body = sql.query_row(query, [number], |row| row.get::<_, String>(0)).optional()?;
    Ok(body.map(|body| serde_json::from_str(&body)).transpose()?)
}

fn diffs_of(sql: &Transaction, number: i64, paths: &[String]) -> Result<Vec<FileDiff>, Fault> {
    let mut select = sql.prepare("SELECT hunks FROM file_diffs WHERE run = ?1 AND path = ?2")?;
    let mut diffs = Vec::new();
    for path in paths {
        let row = select.query_row(params![number, path], |row| row.get::<_, String>(0));
        if let Some(hunks) = row.optional()? {
            diffs.push(FileDiff { path: path.clone(), hunks: serde_json::from_str(&hunks)? });
        }
    }
    Ok(diffs)
}

fn put_body(sql: &Transaction, number: i64, run: &Run, diffs: &[FileDiff]) -> Result<(), Fault> {
    sql.execute(
        "INSERT OR REPLACE INTO run_bodies (run, body) VALUES (?1, ?2)",
        params![number, serde_json::to_string(run)?],
    )?;
    sql.execute("DELETE FROM file_diffs WHERE run = ?1", [number])?;
    let mut insert =
        sql.prepare("INSERT INTO file_diffs (run, path, hunks) VALUES (?1, ?2, ?3)")?;
    for diff in diffs {
        insert.execute(params![number, diff.path, serde_json::to_string(&diff.hunks)?])?;
    }
    Ok(())
}

/// In place of any run that has its id. Gives its row number.
pub(crate) fn insert_run(sql: &Transaction, run: &RunSummary) -> Result<i64, Fault> {
    sql.execute("DELETE FROM runs WHERE id = ?1", [&run.run_id])?;
    sql.execute(
        "INSERT INTO runs (id, started, summary)
         VALUES (?1, coalesce(unixepoch(?2, 'subsec'), unixepoch('subsec')), ?3)",
        [&run.run_id, &run.started_at, &masked_json(run)?],
    )?;
    Ok(sql.last_insert_rowid())
}

pub(crate) fn summary_of(sql: &Transaction, number: i64) -> Result<RunSummary, Fault> {
    let query = "SELECT summary FROM runs WHERE number = ?1";
    let summary: String = sql.query_row(query, [number], |row| row.get(0))?;
    Ok(serde_json::from_str(&summary)?)
}

/// Gives `work` the row number of the run that `id` names. The inner error says that none does.
pub(crate) fn with_run<T>(
    sql: &Transaction,
    id: &str,
    work: impl FnOnce(i64) -> Result<T, Fault>,
) -> Result<Result<T>, Fault> {
    let mut select =
        sql.prepare("SELECT number, id FROM runs WHERE id >= ?1 ORDER BY id LIMIT 2")?;
    let rows = select.query_map([id], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let mut found: Vec<(i64, String)> = rows.collect::<Result<_, _>>()?;
    found.retain(|(_, stored)| !id.is_empty() && stored.starts_with(id));
    Ok(match found.as_slice() {
        [(number, stored), others @ ..] if stored == id || others.is_empty() => Ok(work(*number)?),
        [] => Err(Error::not_found(
            format!("No run has the id `{id}`."),
            "See the stored runs with `localdost run list`.",
        )
        .window_message("There is no such run.")
        .window_hint("It may have been deleted. Runs lists the others.")),
        _ => Err(Error::not_found(
            format!("More than one run has an id that starts with `{id}`."),
            "Give more characters of the id.",
        )),
    })
}
