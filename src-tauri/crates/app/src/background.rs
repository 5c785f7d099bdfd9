//! Reviews that go on after the command that started them has answered.

use std::{
    mem,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

use localdost_domain::Result;

use crate::{App, Job, reviews::Prepared};

#[derive(Default)]
pub(crate) struct Background {
    closing: AtomicBool,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Background {
    pub fn is_closing(&self) -> bool {
        self.closing.load(Relaxed)
    }

    fn threads(&self) -> MutexGuard<'_, Vec<JoinHandle<()>>> {
        self.threads.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl App {
    /// Reads the change, so that bad input is an error here, and lists the run as queued.
    pub(crate) fn enqueue(&self, job: Job<'_>) -> Result<Prepared> {
        let prepared = self.prepare(job, None)?;
        prepared.recorder.publish()?;
        Ok(prepared)
    }

    pub(crate) fn start(&self, prepared: Prepared) {
        // The run itself shows how it ended.
        self.in_background(|app| drop(app.carry_out(prepared, None)));
    }

    pub(crate) fn in_background(&self, work: impl FnOnce(App) + Send + 'static) {
        let (app, mut threads) = (self.clone(), self.background.threads());
        threads.retain(|thread| !thread.is_finished());
        threads.push(thread::spawn(move || work(app)));
    }

    /// Cancels the reviews that this process started, and waits until they have cleaned up.
    pub fn close(&self) {
        self.background.closing.store(true, Relaxed);
        for thread in mem::take(&mut *self.background.threads()) {
            // One that panicked shows as interrupted.
            let _ = thread.join();
        }
    }
}
