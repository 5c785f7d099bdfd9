//! Waiting in a terminal for runs that a command has queued.

use std::{thread, time::Duration};

use localdost_app::{
    App, Console,
    api::{LiveQuery, SandboxAnswer},
};
use localdost_domain::{Error, Result, RunState, TestsState};

use crate::progress::Terminal;

const LOOK_EVERY: Duration = Duration::from_millis(100);

/// Works the dots' queue, unless another process does, and returns once these runs have ended.
pub fn wait_for(app: &App, run_ids: &[String], verbose: bool) -> Result<()> {
    let waited = Terminal::watch(verbose, |terminal| {
        app.work_off(terminal)?;
        run_ids.iter().try_for_each(|run_id| follow(app, run_id, terminal))
    });
    app.close();
    waited
}

/// A run with no dot is in no queue: it goes on in another thread.
fn follow(app: &App, run_id: &str, terminal: &dyn Console) -> Result<()> {
    let (mut cursor, mut step, mut answered, mut reported) = (0, None, false, false);
    while let Some(live) = app.get_live_run(LiveQuery { run_id: run_id.to_owned(), cursor })? {
        if !live.summary.state.is_active() {
            break;
        }
        if terminal.is_cancelled() {
            return Err(Error::cancelled());
        }
        let is_a_new_step = live.progress.current_step != step;
        if is_a_new_step {
            step = live.progress.current_step;
            step.iter().for_each(|name| terminal.step_started(name));
        }
        live.tests.iter().for_each(|test| terminal.test_ended(test));
        cursor = live.cursor;
        if live.has_report && is_a_new_step && !reported {
            let run = app.run(run_id)?;
            reported = run.review.tests_state != TestsState::Waiting;
            if reported {
                terminal.reported(&run);
            }
        }
        if live.summary.state == RunState::Asking && !answered {
            let allow = terminal.allows_unsandboxed(&live.progress.no_sandbox.unwrap_or_default());
            app.answer_unsandboxed(SandboxAnswer { run_id: run_id.to_owned(), allow })?;
            answered = true;
        }
        thread::sleep(LOOK_EVERY);
    }
    Ok(())
}

/// The error that a run met, or else how it ended.
pub fn why_no_result(app: &App, run_id: &str) -> Result<Error> {
    let live = app.get_live_run(LiveQuery { run_id: run_id.to_owned(), cursor: 0 })?;
    let stopped = || {
        let hint = format!("See what it did with `localdost run log {run_id:.8}`.");
        Error::system(format!("Run {run_id:.8} stopped with no result."), hint)
    };
    Ok(live.and_then(|live| live.progress.error).unwrap_or_else(stopped))
}
