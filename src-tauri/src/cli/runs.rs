//! `localdost run`.

use std::{
    thread,
    time::{Duration, Instant},
};

use localdost_app::{
    App,
    api::{LogQuery, RunQuery, RunRef},
};
use localdost_domain::{
    Error, Result, RunState, RunSummary,
    words::{count, shorten},
};
use localdost_report::terminal_safe;

use crate::{args::ListFormat, output};

const WAIT_FOR_CANCEL: Duration = Duration::from_secs(60);

pub fn list(app: &App, limit: u32, format: ListFormat) -> Result<()> {
    let list = app.list_runs(RunQuery { limit, ..RunQuery::default() })?;
    let older = list.total as usize - list.runs.len().min(list.total as usize);
    match format {
        ListFormat::Json => output::print_json(&list.runs),
        ListFormat::Text if list.total == 0 => {
            output::print("No runs yet. Try `localdost demo`, or `localdost review` in a clone.")
        }
        ListFormat::Text if older == 0 => output::print(&table(&list.runs)),
        ListFormat::Text => output::print(&format!(
            "{}\n\nRaise --limit to see {}.",
            table(&list.runs),
            count(older, "older run")
        )),
    }
}

pub fn log(app: &App, id: &str) -> Result<()> {
    let (mut lines, mut offset) = (Vec::new(), 0);
    loop {
        let part = app.get_log(LogQuery { run_id: id.to_owned(), offset })?;
        if part.lines.is_empty() {
            break;
        }
        lines.extend(part.lines.iter().map(|line| terminal_safe(line)));
        offset = part.next_offset;
    }
    match lines.as_slice() {
        [] => output::print("This run has logged nothing."),
        _ => output::print(&lines.join("\n")),
    }
}

/// Returns once the run has ended, so that a script can delete it next.
pub fn cancel(app: &App, id: &str) -> Result<()> {
    let run_id = app.summary(id)?.run_id;
    let was_active = app.cancel_run(RunRef { run_id: run_id.clone() })?;
    let asked_at = Instant::now();
    while asked_at.elapsed() < WAIT_FOR_CANCEL {
        match app.summary(&run_id)?.state {
            state if state.is_active() => thread::sleep(Duration::from_millis(50)),
            RunState::Cancelled if was_active => {
                return output::print(&format!("Cancelled run {run_id}."));
            }
            _ => return output::print(&format!("Run {run_id} had already ended.")),
        }
    }
    Err(Error::system(
        format!("Run {run_id} was asked to stop, and has not stopped yet."),
        "If its program is suspended, resume it or end it.",
    ))
}

pub fn delete(app: &App, id: &str) -> Result<()> {
    let run_id = app.summary(id)?.run_id;
    app.delete_run(RunRef { run_id: run_id.clone() })?;
    output::print(&format!("Deleted run {run_id}."))
}

pub fn table(runs: &[RunSummary]) -> String {
    let row = |run: &RunSummary| {
        format!(
            "{:.8}  {:16}  {:36}  {:8}  {}",
            run.run_id,
            shorten(&terminal_safe(&run.repo_name), 16),
            shorten(&terminal_safe(&run.title), 36),
            run.conclusion.map(|_| count(run.shown_risks as usize, "risk")).unwrap_or_default(),
            terminal_safe(&run.result)
        )
    };
    runs.iter().map(row).collect::<Vec<_>>().join("\n")
}
