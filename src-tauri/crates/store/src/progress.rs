//! A run that has no result: how far it has come, and what other processes ask of it.

use localdost_domain::{
    Error, Result, ReviewOptions, RunState, RunSummary, Step, Subject, TestOptions, TestResult,
    TestsRepo,
};
use rusqlite::{OptionalExtension, Transaction, params};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Store,
    fault::Fault,
    ledger::masked_json,
    runs::{insert_run, summary_of, with_run},
};

/// The most that one read gives. The next goes on from there.
const TESTS_AT_ONCE: u32 = 5000;

/// All that it takes to start a run again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    pub subject: Subject,
    pub options: ReviewOptions,
    pub test_options: TestOptions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tests_repo: Option<TestsRepo>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    /// Those that have ended.
    pub steps: Vec<Step>,
    pub current_step: Option<String>,
    /// Why no sandbox works, while the run waits to hear whether to go on without one.
    pub no_sandbox: Option<String>,
    /// Why the run could not finish.
    pub error: Option<Error>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LiveRun {
    pub summary: RunSummary,
    pub order: Order,
    pub progress: Progress,
    pub cancel_asked: bool,
    /// Its first report can be read.
    pub has_report: bool,
    /// Those after the cursor that was given. A later one replaces an earlier one with its id.
    pub tests: Vec<TestResult>,
    pub cursor: i64,
}

/// What people want of a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wishes {
    pub cancel: bool,
    pub allow_unsandboxed: Option<bool>,
}

impl Store {
    /// Lists a run, until [`Store::save_run`] replaces it.
    pub fn begin_run(&self, summary: &RunSummary, order: &Order) -> Result<()> {
        self.write(|sql| begin_run(sql, summary, order))
    }

    /// Adds `tests` to the earlier ones. A run that has ended stays as it ended.
    pub fn update_run(
        &self,
        id: &str,
        state: RunState,
        progress: &Progress,
        tests: &[TestResult],
    ) -> Result<()> {
        self.change_active_run(id, |sql, number, _| {
            set_state(sql, number, state)?;
            sql.execute(
                "UPDATE live_runs SET progress = ?2 WHERE run = ?1",
                params![number, masked_json(progress)?],
            )?;
            let mut insert = sql.prepare("INSERT INTO live_tests (run, result) VALUES (?1, ?2)")?;
            for test in tests {
                insert.execute(params![number, masked_json(test)?])?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// `false` when it had ended already. A queued run ends at once, any other when it hears.
    pub fn ask_to_cancel(&self, id: &str) -> Result<bool> {
        self.change_active_run(id, cancel_run)
    }

    /// Only the first answer counts, and none that comes before the question.
    pub fn answer_unsandboxed(&self, id: &str, allow: bool) -> Result<()> {
        self.change_active_run(id, |sql, number, state| {
            sql.execute(
                "UPDATE live_runs SET unsandboxed = ?2 WHERE run = ?1 AND ?3 AND unsandboxed IS NULL",
                params![number, allow, state == RunState::Asking],
            )?;
            Ok(())
        })?;
        Ok(())
    }

    /// `false` when it had ended already.
    pub fn mark_interrupted(&self, id: &str) -> Result<bool> {
        self.change_active_run(id, |sql, number, _| set_state(sql, number, RunState::Interrupted))
    }

    /// Takes a whole id. Nobody wants a run that was deleted to go on.
    pub fn wishes(&self, id: &str) -> Result<Wishes> {
        let query = "SELECT cancel, unsandboxed FROM live_runs JOIN runs ON number = run
                     WHERE id = ?1";
        self.read(|sql| {
            let wishes = sql.query_row(query, [id], |row| {
                Ok(Wishes { cancel: row.get(0)?, allow_unsandboxed: row.get(1)? })
            });
            Ok(wishes.optional()?.unwrap_or(Wishes { cancel: true, allow_unsandboxed: None }))
        })
    }

    /// The ids of the runs that a process should be working on. One that waits in a dot's queue has none.
    pub fn active_runs(&self) -> Result<Vec<String>> {
        self.read(|sql| {
            let mut select = sql.prepare(
                "SELECT summary FROM live_runs JOIN runs ON number = run
                 WHERE summary ->> 'state' != 'queued' OR id NOT IN (SELECT run FROM queue)",
            )?;
            let mut ids = Vec::new();
            for summary in select.query_map([], |row| row.get::<_, String>(0))? {
                let summary: RunSummary = serde_json::from_str(&summary?)?;
                ids.extend(summary.state.is_active().then_some(summary.run_id));
            }
            Ok(ids)
        })
    }

    /// `None` once the run has its result. The first cursor is 0.
    pub fn live_run(&self, id: &str, cursor: i64) -> Result<Option<LiveRun>> {
        self.read(|sql| with_run(sql, id, |number| read_live_run(sql, number, cursor)))?
    }

    fn change_active_run(
        &self,
        id: &str,
        change: impl FnOnce(&Transaction, i64, RunState) -> Result<(), Fault>,
    ) -> Result<bool> {
        self.write(|sql| {
            with_run(sql, id, |number| {
                let state = summary_of(sql, number)?.state;
                Ok(state.is_active() && change(sql, number, state).map(|()| true)?)
            })
        })?
    }
}

/// A queued run that is listed anew keeps the wish to cancel it.
pub(crate) fn begin_run(
    sql: &Transaction,
    summary: &RunSummary,
    order: &Order,
) -> Result<(), Fault> {
    let query = "SELECT cancel FROM live_runs JOIN runs ON number = run WHERE id = ?1";
    let cancel =
        sql.query_row(query, [&summary.run_id], |row| row.get(0)).optional()?.unwrap_or(false);
    let (order, progress) = (masked_json(order)?, masked_json(&Progress::default())?);
    sql.execute(
        "INSERT INTO live_runs (run, run_order, progress, cancel) VALUES (?1, ?2, ?3, ?4)",
        params![insert_run(sql, summary)?, order, progress, cancel],
    )?;
    Ok(())
}

pub(crate) fn cancel_run(sql: &Transaction, number: i64, state: RunState) -> Result<(), Fault> {
    sql.execute("UPDATE live_runs SET cancel = 1 WHERE run = ?1", [number])?;
    match state {
        RunState::Queued => set_state(sql, number, RunState::Cancelled),
        _ => Ok(()),
    }
}

fn set_state(sql: &Transaction, number: i64, state: RunState) -> Result<(), Fault> {
    let summary = RunSummary { state, result: state.label().into(), ..summary_of(sql, number)? };
    sql.execute(
        "UPDATE runs SET summary = ?2 WHERE number = ?1",
        params![number, masked_json(&summary)?],
    )?;
    Ok(())
}

fn read_live_run(sql: &Transaction, number: i64, cursor: i64) -> Result<Option<LiveRun>, Fault> {
    let query = "SELECT run_order, progress, cancel, run IN (SELECT run FROM run_bodies)
                 FROM live_runs WHERE run = ?1";
    let row = sql.query_row(query, [number], |row| <(String, String, bool, bool)>::try_from(row));
    let Some((order, progress, cancel_asked, has_report)) = row.optional()? else {
        return Ok(None);
    };
    let mut run = LiveRun {
        summary: summary_of(sql, number)?,
        order: serde_json::from_str(&order)?,
        progress: serde_json::from_str(&progress)?,
        cancel_asked,
        has_report,
        tests: Vec::new(),
        cursor,
    };
    let mut select = sql.prepare(
        "SELECT number, result FROM live_tests WHERE run = ?1 AND number > ?2
         ORDER BY number LIMIT ?3",
    )?;
    let mut rows = select.query(params![number, cursor, TESTS_AT_ONCE])?;
    while let Some(row) = rows.next()? {
        run.cursor = row.get(0)?;
        run.tests.push(serde_json::from_str(&row.get::<_, String>(1)?)?);
    }
    Ok(Some(run))
}
