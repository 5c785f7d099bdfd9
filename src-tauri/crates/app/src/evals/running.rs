//! The one eval that the window or the server runs in the background.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use localdost_domain::{Error, ErrorKind, Result, Watcher};
use localdost_eval::EvalProgress;

use crate::{App, api::*};

#[derive(Default)]
pub(crate) struct Running {
    status: Mutex<EvalStatus>,
    cancelled: AtomicBool,
}

impl Running {
    fn status(&self) -> MutexGuard<'_, EvalStatus> {
        self.status.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

struct UntilCancelled<'a>(&'a App);

impl Watcher for UntilCancelled<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.eval.cancelled.load(Relaxed) || self.0.background.is_closing()
    }
}

impl App {
    /// Returns as soon as the eval has started.
    pub fn start_eval(&self, order: EvalOrder) -> Result<EvalStatus> {
        let total = self.fixtures(&[], &order.only)?.fixtures.len() * order.checked_runs()?;
        self.open_model(&order.options)?;
        {
            let mut status = self.eval.status();
            if status.progress.is_some() {
                let hint = "Wait for it to end, or cancel it.";
                return Err(Error::bad_input("An eval is running already.", hint));
            }
            status.progress = Some(EvalProgress { total, ..EvalProgress::default() });
            status.error = None;
            self.eval.cancelled.store(false, Relaxed);
        }
        self.in_background(move |app| {
            let show = |progress| app.eval.status().progress = Some(progress);
            let run = || {
                app.with_reviewer(&order.options, &UntilCancelled(&app), &show, |reviewer| {
                    app.run_eval(reviewer, &order, &[])
                })
            };
            let ended = panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
                Err(Error::system("The eval stopped with no result.", "Please report this."))
            });
            let error = ended.err().filter(|error| error.kind != ErrorKind::Cancelled);
            *app.eval.status() = EvalStatus { error, ..EvalStatus::default() };
        });
        self.eval_status(Nothing {})
    }

    pub fn eval_status(&self, _: Nothing) -> Result<EvalStatus> {
        // In this order, so that an eval which reads as ended has its result listed.
        let status = self.eval.status().clone();
        Ok(EvalStatus { newest_result_id: self.result_ids().into_iter().next(), ..status })
    }

    pub fn cancel_eval(&self, _: Nothing) -> Result<()> {
        self.eval.cancelled.store(true, Relaxed);
        Ok(())
    }
}
