//! Shows a running review to every process, and hears what they want of it.
//!
//! The review only notes things in memory. A thread beside it writes them in batches, so a review
//! that ends before the first batch writes nothing but its result.

use std::{
    fs::File,
    mem,
    sync::{
        Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use localdost_domain::{
    Error, ErrorKind, Exchange, Result, Run, RunState, RunSummary, Step, TestResult, Watcher,
};
use localdost_secrets::{Masker, mask_value};
use localdost_store::{Order, Progress};

use crate::{
    App,
    exchanges::Transcript,
    log::{self, LogBuffer},
    run_folder::RunFolder,
};

const BATCH_EVERY: Duration = Duration::from_millis(200);

/// The terminal that a review was started from.
pub trait Console: Watcher {
    /// Another process has cancelled the review, so a question needs no answer now.
    fn stop_asking(&self);
}

pub(crate) struct Recorder {
    app: App,
    pub summary: RunSummary,
    pub order: Order,
    pub folder: RunFolder,
    /// One for the whole run, so that a value has the same label in its diffs, its log and its report.
    pub masker: Masker,
    /// Set once the run is in the list.
    lock: OnceLock<File>,
    publishing: Mutex<()>,
    notes: Mutex<Notes>,
    transcript: Transcript,
    cancelled: AtomicBool,
    allow_unsandboxed: OnceLock<bool>,
}

#[derive(Default)]
struct Notes {
    progress: Progress,
    written: Option<Progress>,
    tests: Vec<TestResult>,
    log: LogBuffer,
    /// The step's name, until the step logs its first line.
    heading: Option<String>,
}

impl Recorder {
    pub fn new(app: &App, summary: RunSummary, order: Order, steps: Vec<Step>) -> Self {
        let progress = Progress { steps, ..Progress::default() };
        Self {
            app: app.clone(),
            folder: RunFolder::of(&app.data_dir, &summary.run_id),
            masker: Masker::default(),
            summary,
            order,
            lock: OnceLock::new(),
            publishing: Mutex::default(),
            notes: Mutex::new(Notes { progress, ..Notes::default() }),
            transcript: Transcript::default(),
            cancelled: AtomicBool::new(false),
            allow_unsandboxed: OnceLock::new(),
        }
    }

    /// Puts the run in the list, if it is not there yet.
    pub fn publish(&self) -> Result<()> {
        let _alone = self.publishing.lock();
        if self.lock.get().is_none() {
            let lock = self.folder.own().map_err(|error| {
                Error::system(
                    format!("{} could not be made: {error}.", self.folder.path().display()),
                    "Check that the data directory is writable and has room.",
                )
            })?;
            self.app.store.begin_run(&self.summary, &self.order)?;
            self.lock.get_or_init(|| lock);
        }
        Ok(())
    }

    /// Without a console, questions go to the run's page.
    pub fn record<T>(
        &self,
        console: Option<&dyn Console>,
        work: impl FnOnce(&dyn Watcher) -> T,
    ) -> T {
        // A batch that fails is tried again with the next. Saving the run reports a lasting fault.
        let exchange = || {
            let _ = self.write_batch(None);
            let _ = self.hear_wishes(console);
        };
        if self.lock.get().is_some() {
            exchange();
        }
        let result = thread::scope(|scope| {
            let (_working, work_ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                while work_ended.recv_timeout(BATCH_EVERY) == Err(RecvTimeoutError::Timeout) {
                    exchange();
                }
            });
            work(&Watch { recorder: self, console })
        });
        self.notes().log.close();
        self.write_log();
        result
    }

    /// The run is saved, or else it stays in the list with the reason why it has no result.
    pub fn close(self, error: Option<&Error>) {
        let Some(error) = error else { return self.folder.drop_lock() };
        let cancelled = error.kind == ErrorKind::Cancelled;
        self.notes().progress.error = (!cancelled).then(|| error.clone());
        // If this fails too, the run shows as interrupted.
        let _ =
            self.write_batch(Some(if cancelled { RunState::Cancelled } else { RunState::Broken }));
        self.folder.keep_only_log();
    }

    fn write_batch(&self, ended: Option<RunState>) -> Result<()> {
        self.publish()?;
        self.write_log();
        let mut notes = self.notes();
        let unchanged = notes.written.as_ref() == Some(&notes.progress) && notes.tests.is_empty();
        if unchanged && ended.is_none() {
            return Ok(());
        }
        let (progress, tests) = (notes.progress.clone(), mem::take(&mut notes.tests));
        drop(notes);
        let active =
            if progress.no_sandbox.is_some() { RunState::Asking } else { RunState::Running };
        let state = ended.unwrap_or(active);
        let result = self.app.store.update_run(&self.summary.run_id, state, &progress, &tests);
        match result {
            Ok(()) => self.notes().written = Some(progress),
            Err(_) => drop(self.notes().tests.splice(..0, tests)),
        }
        result
    }

    fn write_log(&self) {
        let text = self.notes().log.take();
        // A review is worth finishing without its log.
        let _ = log::append(&self.folder.log(), &text);
    }

    fn hear_wishes(&self, console: Option<&dyn Console>) -> Result<()> {
        if self.lock.get().is_none() {
            return Ok(());
        }
        let wishes = self.app.store.wishes(&self.summary.run_id)?;
        if let Some(allow) = wishes.allow_unsandboxed {
            self.allow_unsandboxed.get_or_init(|| allow);
        }
        if wishes.cancel {
            self.cancelled.store(true, Relaxed);
            console.inspect(|console| console.stop_asking());
        }
        Ok(())
    }

    fn notes(&self) -> MutexGuard<'_, Notes> {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct Watch<'a> {
    recorder: &'a Recorder,
    console: Option<&'a dyn Console>,
}

impl Watcher for Watch<'_> {
    fn step_started(&self, name: &str) {
        self.console.inspect(|console| console.step_started(name));
        let mut notes = self.recorder.notes();
        notes.progress.current_step.get_or_insert_with(|| name.to_owned());
        notes.heading = Some(format!("== {name} =="));
    }

    fn step_ended(&self, step: &Step) {
        self.console.inspect(|console| console.step_ended(step));
        // A step that was cut short stays the current one.
        if !self.is_cancelled() {
            let mut notes = self.recorder.notes();
            notes.progress.current_step = None;
            notes.progress.steps.push(step.clone());
        }
    }

    fn log(&self, line: &str) {
        let line = self.recorder.masker.text(line);
        self.console.inspect(|console| console.log(&line));
        let mut notes = self.recorder.notes();
        if let Some(heading) = notes.heading.take() {
            notes.log.push(&self.recorder.masker.text(&heading));
        }
        notes.log.push(&line);
    }

    fn test_ended(&self, test: &TestResult) {
        let Ok(test) = self.recorder.masker.value(test.clone()) else { return };
        self.console.inspect(|console| console.test_ended(&test));
        self.recorder.notes().tests.push(test.into_inner());
    }

    fn exchanged(&self, exchange: &Exchange) {
        let Ok(exchange) = mask_value(exchange.clone()) else { return };
        self.console.inspect(|console| console.exchanged(&exchange));
        if let Err(error) = self.recorder.transcript.add(&self.recorder.folder, &exchange) {
            self.log(&format!("A request to the model could not be recorded: {error}."));
        }
    }

    fn reported(&self, run: &Run) {
        self.console.inspect(|console| console.reported(run));
    }

    fn is_cancelled(&self) -> bool {
        self.recorder.cancelled.load(Relaxed)
            || self.recorder.app.background.is_closing()
            || self.console.is_some_and(Watcher::is_cancelled)
    }

    fn allows_unsandboxed(&self, reason: &str) -> bool {
        if let Some(console) = self.console {
            return console.allows_unsandboxed(reason);
        }
        let answer = &self.recorder.allow_unsandboxed;
        self.recorder.notes().progress.no_sandbox = Some(reason.to_owned());
        while answer.get().is_none() && !self.is_cancelled() {
            thread::sleep(BATCH_EVERY / 4);
        }
        self.recorder.notes().progress.no_sandbox = None;
        answer.get() == Some(&true) && !self.is_cancelled()
    }
}
