//! The runs that dots have yet to finish.

use localdost_domain::{Error, PullFacts, Result, RunState, RunSummary};
use rusqlite::Transaction;
use serde::{Deserialize, Serialize};

use crate::{
    Ledger, Order,
    progress::{begin_run, cancel_run},
    runs::{summary_of, with_run},
};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct QueueEntry {
    pub run_id: String,
    pub dot_id: String,
    pub repo: String,
    pub branch: String,
    pub base_name: String,
    /// Both are commit ids.
    pub base: String,
    pub head: String,
    pub title: String,
    pub after_merge: bool,
    /// A person has allowed this commit to run with no sandbox.
    pub consented: bool,
    #[serde(default)]
    pub pull: Option<PullFacts>,
    /// A person has allowed this commit of a fork to run.
    #[serde(default)]
    pub trusted: bool,
    /// A process has started on it.
    pub taken: bool,
    /// How often a crash has cut it off.
    pub crashes: u32,
    /// Why its run is no longer wanted.
    pub dropped: Option<String>,
}

impl Ledger<'_> {
    /// The oldest first.
    pub fn queue(&self) -> Result<Vec<QueueEntry>> {
        self.bodies("SELECT body FROM queue ORDER BY number", [])
    }

    /// Also lists its run, as queued.
    pub fn enqueue(&self, entry: &QueueEntry, summary: &RunSummary, order: &Order) -> Result<()> {
        self.with(|sql| begin_run(sql, summary, order))?;
        self.execute(
            "INSERT INTO queue (run, body) VALUES (?1, ?2)",
            [&entry.run_id, &self.exact_json(entry)?],
        )
    }

    pub fn update_entry(&self, entry: &QueueEntry) -> Result<()> {
        self.execute(
            "UPDATE queue SET body = ?2 WHERE run = ?1",
            [&entry.run_id, &self.exact_json(entry)?],
        )
    }

    pub fn dequeue(&self, run_id: &str) -> Result<()> {
        self.execute("DELETE FROM queue WHERE run = ?1", [run_id])
    }

    /// `None` when it was deleted.
    pub fn summary(&self, run_id: &str) -> Result<Option<RunSummary>> {
        Ok(self.with(|sql| with_run(sql, run_id, |number| summary_of(sql, number)))?.ok())
    }

    pub fn ask_to_cancel(&self, run_id: &str) -> Result<()> {
        let cancel = |sql: &Transaction, number| match summary_of(sql, number)?.state {
            state if state.is_active() => cancel_run(sql, number, state),
            _ => Ok(()),
        };
        self.with(|sql| with_run(sql, run_id, |number| cancel(sql, number))).map(drop)
    }

    pub fn break_run(&self, run_id: &str, error: &Error) -> Result<()> {
        let update = "UPDATE live_runs SET progress = json_set(progress, '$.error', json(?2))
                      WHERE run = (SELECT number FROM runs WHERE id = ?1)";
        self.execute(update, [run_id, &self.json(error)?])?;
        self.end_run(run_id, RunState::Broken, RunState::Broken.label())
    }

    /// For a run whose tests did not end: how it ended, and in what words the list says so.
    pub fn end_run(&self, run_id: &str, state: RunState, result: &str) -> Result<()> {
        let update = "UPDATE runs SET summary = json_set(summary, '$.state', ?2, '$.result', ?3)
                      WHERE id = ?1 AND summary ->> 'state' != 'done'";
        self.execute(update, [run_id, &self.word(&state)?, result])
    }
}
