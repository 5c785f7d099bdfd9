//! The comments of real PRs, from a database that is only read.

use std::{fs, io, path::Path};

use localdost_domain::{Error, Result, RunState, RunSummary};
use localdost_eval::Sample;
use localdost_store::{RunQuery, Store};

/// The newest review of each PR, which is a number, a branch or the start of a run's id.
pub fn samples_in(database: &Path, prs: &[String]) -> Result<Vec<Sample>> {
    let unreadable = |why: &str| {
        Error::bad_input(
            format!("The database {} cannot be read{why}", database.display()),
            "Give --db a localdost.db, with its localdost.db-wal beside it.",
        )
    };
    // Opening a database migrates it and writes beside it, so a copy is opened.
    let copy = copy_of(database).map_err(|error| unreadable(&format!(": {error}.")))?;
    let store = Store::open(copy.path())
        .map_err(|_| unreadable(": it is damaged, not localdost's, or from a newer version."))?;
    let query = RunQuery { limit: u32::MAX, ..RunQuery::default() };
    let (runs, _) = store.view(|ledger| ledger.runs(&query))?;
    let sample = |pr: &String| {
        let newest = runs.iter().find(|run| run.state == RunState::Done && is_of(run, pr));
        let run = newest.map(|it| store.run(&it.run_id)).transpose()?.flatten().ok_or_else(|| {
            Error::bad_input(
                format!("{} holds no finished review of the PR `{pr}`.", database.display()),
                "Give a PR's number or branch. The newest runs are in localdost.db-wal, so copy \
                 that file too.",
            )
        })?;
        Ok(Sample::of(format!("PR {pr}"), &run.review))
    };
    prs.iter().map(sample).collect()
}

fn is_of(run: &RunSummary, wanted: &str) -> bool {
    let number = format!("#{}", wanted.trim_start_matches('#'));
    run.pr.as_ref().is_some_and(|pr| pr == wanted || pr.ends_with(&number))
        || run.head_name.as_deref() == Some(wanted)
        || (wanted.len() >= 8 && run.run_id.starts_with(wanted))
}

fn copy_of(database: &Path) -> io::Result<tempfile::TempDir> {
    let folder = tempfile::tempdir()?;
    // Not `fs::copy`, which would keep a read-only file so.
    let copy = |from: &Path, name: &str| {
        io::copy(&mut fs::File::open(from)?, &mut fs::File::create(folder.path().join(name))?)
    };
    copy(database, "localdost.db")?;
    let mut log = database.as_os_str().to_owned();
    log.push("-wal");
    if Path::new(&log).exists() {
        copy(Path::new(&log), "localdost.db-wal")?;
    }
    Ok(folder)
}
