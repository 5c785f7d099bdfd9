//! How often each test of a repo has been flaky of late.

use std::collections::HashMap;

use localdost_domain::{Outcome, Result, Review, TestHistory};
use rusqlite::{Transaction, params};

use crate::{Store, fault::Fault};

pub(crate) const RECENT_RUNS: u32 = 20;
/// A test that has not run for this long was probably renamed or deleted.
const FORGET_AFTER_DAYS: u32 = 90;

impl Store {
    /// The tests that were flaky in any of their recent runs, by id.
    pub fn flaky_tests(&self, repo_path: &str) -> Result<HashMap<String, TestHistory>> {
        self.read(|sql| {
            let mut select = sql.prepare(
                "SELECT test, runs, flakes FROM test_history JOIN repos ON number = repo
                 WHERE path = ?1 AND flakes != 0",
            )?;
            let rows = select.query_map([repo_path], |row| {
                let flaky = row.get::<_, u32>(2)?.count_ones();
                Ok((row.get(0)?, TestHistory { runs: row.get(1)?, flaky }))
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }
}

pub(crate) fn record(sql: &Transaction, review: &Review) -> Result<(), Fault> {
    let Some(path) = review.subject.repo_path.as_ref().filter(|_| !review.tests.is_empty()) else {
        return Ok(());
    };
    let repo: i64 = sql.query_row(
        "INSERT INTO repos (path) VALUES (?1) ON CONFLICT DO UPDATE SET path = path
         RETURNING number",
        [path],
        |row| row.get(0),
    )?;
    let mut add = sql.prepare(
        "INSERT INTO test_history VALUES (?1, ?2, 1, ?3, unixepoch() / 86400)
         ON CONFLICT DO UPDATE SET runs = min(runs + 1, ?4), last_on = excluded.last_on,
             flakes = ((flakes << 1) | ?3) & ((1 << ?4) - 1)",
    )?;
    for test in review.tests.iter().filter(|test| test.outcome != Outcome::Skipped) {
        add.execute(params![repo, test.id, test.outcome == Outcome::Flaky, RECENT_RUNS])?;
    }
    sql.execute(
        "DELETE FROM test_history WHERE repo = ?1 AND last_on < unixepoch() / 86400 - ?2",
        params![repo, FORGET_AFTER_DAYS],
    )?;
    Ok(())
}
