//! Works the queue. A file lock lets one process at a time do so, and the system frees it when
//! that process dies. So whoever gets the lock and finds an entry taken knows of a crash.

use std::{path::Path, sync::OnceLock};

use localdost_domain::{
    Dot, Error, ErrorKind, Exchange, Result, Rule, Run, RunState, Step, TestOptions, TestResult,
    TestScope, TestsState, Watcher,
};
use localdost_store::{Ledger, QueueEntry};

use super::queue;
use crate::{App, Console, Job, Source, inbox, job::Queued, run_folder::RunFolder};

/// A run that takes its process down each time must not do so for ever.
const MOST_CRASHES: u32 = 2;

#[derive(PartialEq)]
pub(super) enum Turn {
    Worked,
    /// Another process is at it.
    Busy,
    Idle,
}

enum Ending {
    /// With why no sandbox works, if the run asked for consent.
    Ended(Option<String>),
    /// The change could not be read.
    Broken(Error),
    /// This process is closing.
    CutOff,
    Crashed,
}

impl App {
    pub(super) fn take_a_turn(&self, console: Option<&dyn Console>) -> Result<Turn> {
        if self.store.view(|ledger| ledger.queue())?.is_empty() {
            return Ok(Turn::Idle);
        }
        let lock = self.lock_file("work.lock")?;
        if lock.try_lock().is_err() {
            return Ok(Turn::Busy);
        }
        let next = self.store.change(|ledger| {
            let queue = ledger.queue()?;
            let next = queue.iter().find(|entry| entry.taken).or(queue.first()).cloned();
            next.iter().try_for_each(|it| {
                ledger.update_entry(&QueueEntry { taken: true, ..it.clone() })
            })?;
            Ok(next)
        })?;
        let Some(entry) = next else { return Ok(Turn::Idle) };
        let ending = if entry.taken { Ending::Crashed } else { self.run_entry(&entry, console)? };
        self.settle(&entry.run_id, ending)?;
        self.send_due()?;
        Ok(Turn::Worked)
    }

    fn run_entry(&self, entry: &QueueEntry, console: Option<&dyn Console>) -> Result<Ending> {
        let found = self
            .store
            .view(|ledger| Ok(ledger.dot(&entry.dot_id)?.zip(ledger.summary(&entry.run_id)?)))?;
        let Some((dot, summary)) = found.filter(|(_, run)| run.state == RunState::Queued) else {
            return Ok(Ending::Ended(None));
        };
        let (repo, base, head) = (Path::new(&entry.repo), entry.base.as_str(), entry.head.as_str());
        let source = match &entry.pull {
            Some(facts) => Source::Pull { repo, base, head, facts },
            None => Source::Commits { repo, base: Some(base), head: Some(head) },
        };
        let allow_unsandboxed = entry.consented || dot.settings.rules.run_untrusted == Rule::Allow;
        let is_fork = !entry.after_merge && entry.pull.as_ref().is_some_and(|it| it.pull.fork);
        let may_run = !is_fork || entry.trusted || allow_unsandboxed;
        let scope = if may_run { dot.settings.tests.scope } else { TestScope::None };
        let job = Job {
            options: dot.settings.review.clone(),
            tests: TestOptions { scope, allow_unsandboxed, ..dot.settings.tests.clone() },
            tests_repo: dot.settings.tests_repo.clone(),
            queued: Some(Queued { entry, started_at: &summary.started_at }),
            ..Job::new(source)
        };
        let console = Unattended { console, no_sandbox: OnceLock::new() };
        let prepared =
            match self.prepare(job, None).and_then(|it| it.recorder.publish().map(|()| it)) {
                Ok(prepared) => prepared,
                Err(error) => return Ok(Ending::Broken(error)),
            };
        let ended = self.carry_out(prepared, Some(&console));
        let is_closing = self.background.is_closing() || console.is_cancelled();
        Ok(match ended {
            Err(_) if is_closing => Ending::CutOff,
            Ok(run) if is_closing && run.review.tests_state == TestsState::Stopped => {
                Ending::CutOff
            }
            Err(error) if error.kind != ErrorKind::Cancelled => Ending::Broken(error),
            _ => Ending::Ended(console.no_sandbox.into_inner()),
        })
    }

    /// Drafts what the run calls for and ends its entry, both or neither.
    fn settle(&self, run_id: &str, ending: Ending) -> Result<()> {
        // If this fails, the first report stands as it is.
        let _ = self.keep_first_report(run_id, RunState::Interrupted);
        let run = self.store.run(run_id).ok().flatten();
        let diffs = run.as_ref().map(|run| self.cited_diffs(run)).transpose()?.unwrap_or_default();
        let was_cancelled = run.is_none() && self.store.wishes(run_id)?.cancel;
        if matches!(ending, Ending::Crashed) && run.is_none() {
            RunFolder::of(&self.data_dir, run_id).keep_only_log();
        }
        self.store.change(|ledger| {
            let Some(entry) = ledger.queue()?.into_iter().find(|it| it.run_id == run_id) else {
                return Ok(());
            };
            ledger.dequeue(run_id)?;
            let dot = match (&entry.dropped, ledger.dot(&entry.dot_id)?) {
                (None, Some(dot)) => dot,
                (result, _) => {
                    return ledger.end_run(
                        run_id,
                        RunState::Cancelled,
                        result.as_deref().unwrap_or("Cancelled"),
                    );
                }
            };
            // One whose tests were stopped keeps its report, and its dot has nothing to send.
            let run = run.as_ref().filter(|run| run.review.tests_state != TestsState::Stopped);
            match (run, ending) {
                (Some(run), Ending::Ended(no_sandbox)) => {
                    inbox::after_run(ledger, &dot, run, &diffs, no_sandbox)
                }
                (Some(run), _) => inbox::after_run(ledger, &dot, run, &diffs, None),
                (None, Ending::Broken(error)) => {
                    ledger.break_run(run_id, &error)?;
                    ledger.add_notice(
                        &format!("{}: a run could not finish", dot.settings.name),
                        &error.message,
                    )
                }
                (None, Ending::Ended(_)) => Ok(()),
                (None, _) if was_cancelled => {
                    ledger.end_run(run_id, RunState::Cancelled, RunState::Cancelled.label())
                }
                (None, Ending::CutOff) => run_again(ledger, &dot, entry),
                (None, Ending::Crashed) => {
                    run_again(ledger, &dot, QueueEntry { crashes: entry.crashes + 1, ..entry })
                }
            }
        })
    }
}

fn run_again(ledger: &Ledger<'_>, dot: &Dot, entry: QueueEntry) -> Result<()> {
    if entry.crashes > MOST_CRASHES {
        return ledger.end_run(
            &entry.run_id,
            RunState::Interrupted,
            "Interrupted too often to run again",
        );
    }
    ledger.end_run(&entry.run_id, RunState::Interrupted, RunState::Interrupted.label())?;
    queue::enqueue(ledger, dot, vec![QueueEntry { taken: false, ..entry }]).map(drop)
}

/// A dot's run never waits for an answer, as others stand behind it. Its question becomes a draft.
struct Unattended<'a> {
    console: Option<&'a dyn Console>,
    no_sandbox: OnceLock<String>,
}

impl Watcher for Unattended<'_> {
    fn step_started(&self, name: &str) {
        self.console.inspect(|console| console.step_started(name));
    }

    fn step_ended(&self, step: &Step) {
        self.console.inspect(|console| console.step_ended(step));
    }

    fn log(&self, line: &str) {
        self.console.inspect(|console| console.log(line));
    }

    fn test_ended(&self, test: &TestResult) {
        self.console.inspect(|console| console.test_ended(test));
    }

    fn exchanged(&self, exchange: &Exchange) {
        self.console.inspect(|console| console.exchanged(exchange));
    }

    fn reported(&self, run: &Run) {
        self.console.inspect(|console| console.reported(run));
    }

    fn is_cancelled(&self) -> bool {
        self.console.is_some_and(Watcher::is_cancelled)
    }

    fn allows_unsandboxed(&self, reason: &str) -> bool {
        self.no_sandbox.get_or_init(|| reason.to_owned());
        false
    }
}

impl Console for Unattended<'_> {
    fn stop_asking(&self) {}
}
