//! `localdost run`.

use std::{
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use localdost_app::{
    App, Import,
    api::{LogQuery, RunQuery, RunRef},
};
use localdost_domain::{
    Error, Result, RunState, RunSummary, Verdict,
    words::{count, shorten},
};
use localdost_report::terminal_safe;

use crate::{
    args::{Format, ImportArgs, ListFormat, RunCommand, RunFilters},
    exchanges, marks, output,
    progress::Terminal,
    review, waiting,
};

const WAIT_FOR_CANCEL: Duration = Duration::from_secs(60);

pub fn run(app: &App, command: RunCommand) -> Result<ExitCode> {
    match command {
        RunCommand::List(filters) => list(app, filters),
        RunCommand::Show { id, format } => show(app, &id, format),
        RunCommand::Marks(run) => marks::list(app, &run),
        RunCommand::NotARisk(marking) => marks::mark(app, marking, Verdict::NotARisk, None),
        RunCommand::Tested { marking, result, screenshot } => {
            marks::mark(app, marking, result, screenshot.as_deref())
        }
        RunCommand::Behavior { marking, verdict } => {
            marks::mark(app, marking, verdict.unwrap_or(Verdict::Intended), None)
        }
        RunCommand::Again { id, format } => return again(app, id, format),
        RunCommand::Import(args) => return import(app, &args),
        RunCommand::Log { id } => log(app, &id),
        RunCommand::Requests { run, number } => exchanges::print(app, run, number),
        RunCommand::Cancel { id } => cancel(app, &id),
        RunCommand::Delete { id } => delete(app, &id),
    }?;
    Ok(ExitCode::SUCCESS)
}

fn show(app: &App, id: &str, format: Format) -> Result<()> {
    let run = app.run(id)?;
    output::print_run(&run, format)?;
    match format {
        Format::Text => {
            output::print(&format!("\n{}", marks::text(&run, &marks::context(app, &run)?)))
        }
        _ => Ok(()),
    }
}

fn again(app: &App, run_id: String, format: Format) -> Result<ExitCode> {
    let RunRef { run_id } = app.check_again(RunRef { run_id })?;
    waiting::wait_for(app, std::slice::from_ref(&run_id), false)?;
    if app.summary(&run_id)?.state != RunState::Done {
        return Err(waiting::why_no_result(app, &run_id)?);
    }
    show(app, &run_id, format)?;
    Ok(review::exit_status(&app.run(&run_id)?.review))
}

fn import(app: &App, args: &ImportArgs) -> Result<ExitCode> {
    let (repo, base, head) = (args.repo.as_deref(), args.base.as_deref(), args.head.as_deref());
    let import = Import { file: &args.file, repo, base, head };
    let run = Terminal::watch(false, |terminal| app.import_run(import, terminal))?;
    output::print_run(&run, args.format)?;
    Ok(review::exit_status(&run.review))
}

fn list(app: &App, RunFilters { limit, search, dot, status, printing }: RunFilters) -> Result<()> {
    let is_filtered = search.is_some() || dot.is_some() || status.is_some();
    let list = app.list_runs(RunQuery { offset: 0, limit, search, dot_id: dot, status })?;
    let older = list.total as usize - list.runs.len().min(list.total as usize);
    match printing.format {
        ListFormat::Json => output::print_json(&list.runs),
        ListFormat::Text if list.total == 0 && is_filtered => output::print("No run matches."),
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

fn log(app: &App, id: &str) -> Result<()> {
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
fn cancel(app: &App, id: &str) -> Result<()> {
    let run_id = app.summary(id)?.run_id;
    let was_active = app.cancel_run(RunRef { run_id: run_id.clone() })?;
    let asked_at = Instant::now();
    while asked_at.elapsed() < WAIT_FOR_CANCEL {
        match app.summary(&run_id)?.state {
            state if state.is_active() => thread::sleep(Duration::from_millis(50)),
            RunState::Cancelled if was_active => {
                app.post_progress(true)?;
                return output::print(&format!("Cancelled run {run_id}."));
            }
            RunState::Done if was_active => {
                return output::print(&format!("Run {run_id} has ended, and keeps its report."));
            }
            _ => return output::print(&format!("Run {run_id} had already ended.")),
        }
    }
    Err(Error::system(
        format!("Run {run_id} was asked to stop, and has not stopped yet."),
        "If its program is suspended, resume it or end it.",
    ))
}

fn delete(app: &App, id: &str) -> Result<()> {
    let run_id = app.summary(id)?.run_id;
    app.delete_run(RunRef { run_id: run_id.clone() })?;
    output::print(&format!("Deleted run {run_id}."))
}

pub fn table(runs: &[RunSummary]) -> String {
    output::columns(runs.iter().map(|run| {
        [
            format!("{:.8}", run.run_id),
            shorten(&run.repo_name, 16),
            shorten(run.head_name.as_deref().unwrap_or_default(), 20),
            shorten(&run.title, 36),
            run.conclusion.map(|_| count(run.shown_risks as usize, "risk")).unwrap_or_default(),
            run.result.clone(),
        ]
    }))
}
