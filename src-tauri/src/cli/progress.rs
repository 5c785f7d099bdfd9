//! The terminal's side of a running review: a spinner, the log, one question and Ctrl-C.

use std::{
    collections::HashMap,
    io::{self, IsTerminal},
    sync::{
        Arc, Mutex, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use indicatif::{ProgressBar, ProgressFinish};
use localdost_app::Console;
use localdost_domain::{Error, Outcome, Result, Run, TestResult, Watcher};
use localdost_report::terminal_safe;
use localdost_secrets::mask;
use signal_hook::{consts::TERM_SIGNALS, flag};

use crate::{COULD_NOT_DO_ITS_JOB, output};

const TICK: Duration = Duration::from_millis(100);
const OUTCOMES: [(Outcome, &str); 4] = [
    (Outcome::Passed, "passed"),
    (Outcome::Failed, "failed"),
    (Outcome::Flaky, "flaky"),
    (Outcome::Skipped, "skipped"),
];

/// From here on, a first Ctrl-C sets the flag and a second ends the program at once.
pub fn catch_signals() -> Result<Arc<AtomicBool>> {
    let signalled = Arc::default();
    for &signal in TERM_SIGNALS {
        let status = COULD_NOT_DO_ITS_JOB.into();
        flag::register_conditional_shutdown(signal, status, Arc::clone(&signalled))
            .and_then(|_| flag::register(signal, Arc::clone(&signalled)))
            .map_err(|error| {
                Error::system(format!("Ctrl-C cannot be caught: {error}."), "Try again.")
            })?;
    }
    Ok(signalled)
}

pub struct Terminal {
    /// Shows on a terminal only, and clears itself.
    spinner: ProgressBar,
    verbose: bool,
    status: Mutex<Status>,
    signalled: Arc<AtomicBool>,
    /// Asked once, though the demo makes several reviews.
    consent: OnceLock<bool>,
    /// The run whose first report was told of. Its updates are not.
    reported: Mutex<String>,
}

impl Terminal {
    pub fn watch<T>(verbose: bool, work: impl FnOnce(&dyn Console) -> Result<T>) -> Result<T> {
        let signalled = catch_signals()?;
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        if !spinner.is_hidden() {
            spinner.enable_steady_tick(TICK);
        }
        let (status, consent) = Default::default();
        work(&Self { spinner, verbose, status, signalled, consent, reported: Mutex::default() })
    }

    fn show(&self, change: impl FnOnce(&mut Status)) {
        if !self.spinner.is_hidden() {
            let mut status = self.status.lock().unwrap_or_else(PoisonError::into_inner);
            change(&mut status);
            self.spinner.set_message(mask(&status.to_line()).into_inner());
        }
    }

    fn ask(reason: &str) -> bool {
        let question = format!(
            "No sandbox works here. {reason}\nWithout one, this change's code can read and change \
             your files and use the network.\nRun its tests anyway? [y/N]"
        );
        let answer = prompt(&question).ok().flatten().unwrap_or_default();
        ["y", "yes"].contains(&&*answer.to_lowercase())
    }
}

/// The line that a person types. `None` with no terminal, at its end, or after Ctrl-C.
pub fn prompt(question: &str) -> Result<Option<String>> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(None);
    }
    let signalled = catch_signals()?;
    anstream::eprint!("{} ", output::safe_lines(&mask(question)));
    // A signal does not interrupt a read, so another thread waits for the line.
    let (sender, answers) = mpsc::channel();
    thread::spawn(move || sender.send(io::stdin().lines().next()));
    loop {
        match answers.recv_timeout(TICK) {
            Ok(Some(Ok(line))) => return Ok(Some(line.trim().to_owned())),
            Err(RecvTimeoutError::Timeout) if !signalled.load(Ordering::Relaxed) => {}
            _ => return Ok(None),
        }
    }
}

impl Console for Terminal {
    fn stop_asking(&self) {
        self.signalled.store(true, Ordering::Relaxed);
    }
}

impl Watcher for Terminal {
    fn step_started(&self, name: &str) {
        self.show(|status| status.start(name));
    }

    fn log(&self, line: &str) {
        if self.verbose {
            self.spinner.suspend(|| output::print_log_line(line));
        }
    }

    fn test_ended(&self, test: &TestResult) {
        self.show(|status| status.count(test));
    }

    fn reported(&self, run: &Run) {
        let mut last = self.reported.lock().unwrap_or_else(PoisonError::into_inner);
        if std::mem::replace(&mut *last, run.run_id.clone()) == run.run_id {
            return;
        }
        let (title, headline) = (&run.review.subject.title, &run.report.headline);
        let counts = headline.counts.replace('\n', " ");
        let line = format!(
            "First report on \"{title}\": {} {counts} While the run goes on, `localdost run show {:.8}` has all of it.",
            headline.result, run.run_id
        );
        self.spinner.suspend(|| anstream::eprintln!("{}", terminal_safe(&line)));
    }

    fn is_cancelled(&self) -> bool {
        self.signalled.load(Ordering::Relaxed)
    }

    fn allows_unsandboxed(&self, reason: &str) -> bool {
        *self.consent.get_or_init(|| self.spinner.suspend(|| Self::ask(reason)))
    }
}

#[derive(Default)]
struct Status {
    step: String,
    outcomes: HashMap<String, Outcome>,
    /// By `Outcome as usize`.
    counts: [usize; OUTCOMES.len()],
}

impl Status {
    fn start(&mut self, step: &str) {
        if step == localdost_app::FIRST_STEP {
            *self = Self::default();
        }
        self.step = terminal_safe(step);
    }

    fn count(&mut self, test: &TestResult) {
        if let Some(earlier) = self.outcomes.insert(test.id.clone(), test.outcome) {
            self.counts[earlier as usize] -= 1;
        }
        self.counts[test.outcome as usize] += 1;
    }

    fn to_line(&self) -> String {
        let counts = OUTCOMES.iter().map(|(outcome, word)| (self.counts[*outcome as usize], word));
        let counts: Vec<_> =
            counts.filter(|(count, _)| *count > 0).map(|(n, word)| format!("{n} {word}")).collect();
        match counts.as_slice() {
            [] => self.step.clone(),
            _ => format!("{}: {}", self.step, counts.join(", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_judged_test_is_counted_once_and_each_review_counts_afresh() {
        let mut status = Status::default();
        status.start("Tests");
        for (id, outcome) in [("a", Outcome::Failed), ("b", Outcome::Passed), ("a", Outcome::Flaky)]
        {
            status.count(&TestResult { id: id.to_owned(), outcome, ..TestResult::default() });
        }
        assert_eq!(status.to_line(), "Tests: 1 passed, 1 flaky");
        status.start(localdost_app::FIRST_STEP);
        assert_eq!(status.to_line(), "Scope");
    }
}
