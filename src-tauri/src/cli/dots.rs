//! `localdost dot`.

use localdost_app::{
    App, FIRST_BRANCHES,
    api::{DotCheck, DotPause, DotRef, DotRuns, DotStatus, DotUpdate, NewDot, Nothing},
};
use localdost_domain::{
    DotSettings, Error, Result, RunState,
    words::{count, shorten},
};
use localdost_report::terminal_safe;
use serde_json::json;

use crate::{
    args::{Checking, DotCommand, OneDot, Printing},
    dot_settings, github, output, runs, waiting,
};

pub fn run(app: &App, command: DotCommand) -> Result<()> {
    match command {
        DotCommand::List(printing) => list(app, printing),
        DotCommand::Show(dot) => show(app, &dot),
        DotCommand::Add { repos, checking, printing, settings } => {
            let settings = dot_settings::changed(&DotSettings::default(), &repos, &settings)?;
            let queued = app.add_dot(NewDot { settings })?;
            if queued.run_ids.len() >= FIRST_BRANCHES {
                anstream::eprintln!(
                    "A new dot checks the {FIRST_BRANCHES} newest changes of each repo. Any others wait until they move."
                );
            }
            report_runs(app, &queued, &checking, printing, "Added")
        }
        DotCommand::Edit { dot, repos, settings } => {
            let old = find(app, &dot.id)?.dot;
            let settings = dot_settings::changed(&old.settings, &repos, &settings)?;
            app.update_dot(DotUpdate { dot_id: old.id.clone(), settings })?;
            app.post_progress(true)?;
            show(app, &OneDot { id: old.id, ..dot })
        }
        DotCommand::Pause(dot) => pause(app, dot, true),
        DotCommand::Resume(dot) => pause(app, dot, false),
        DotCommand::Check { dot, branch, checking } => {
            let queued = app.check_dot(DotCheck { dot_id: dot.id, branch })?;
            report_runs(app, &queued, &checking, dot.printing, "Checked")
        }
        DotCommand::Delete(OneDot { id, printing }) => {
            let dot = find(app, &id)?.dot;
            app.delete_dot(DotRef { dot_id: dot.id.clone() })?;
            app.post_progress(true)?;
            printing.print(&dot, || format!("Deleted {}.", terminal_safe(&dot.settings.name)))
        }
    }
}

fn find(app: &App, id: &str) -> Result<DotStatus> {
    app.get_dot(DotRef { dot_id: id.to_owned() })
}

fn list(app: &App, printing: Printing) -> Result<()> {
    let dots = app.list_dots(Nothing {})?;
    let row = |status: &DotStatus| {
        [
            format!("{:.8}", status.dot.id),
            shorten(&status.dot.settings.name, 30),
            state(status),
            format!("{} waiting", count(status.waiting_drafts as usize, "draft")),
            status.last_run.as_ref().map(|run| run.result.clone()).unwrap_or_default(),
        ]
    };
    printing.print(&dots, || match dots.as_slice() {
        [] => "No dots yet. Add one with `localdost dot add REPO`, or try `localdost demo`.".into(),
        _ => output::columns(dots.iter().map(row)),
    })
}

fn state(status: &DotStatus) -> String {
    match status {
        _ if status.dot.paused => "paused".into(),
        _ if !status.problems.is_empty() => count(status.problems.len(), "problem"),
        _ if !status.delays.is_empty() => "waiting".into(),
        DotStatus { queued: 0, .. } => "on".into(),
        DotStatus { queued, .. } => format!("{} to finish", count(*queued as usize, "run")),
    }
}

fn show(app: &App, OneDot { id, printing }: &OneDot) -> Result<()> {
    let status = find(app, id)?;
    printing.print(&status, || {
        let mut rows = vec![
            ["Name".into(), status.dot.settings.name.clone()],
            ["Id".into(), status.dot.id.clone()],
            ["State".into(), state(&status)],
            ["Drafts waiting".into(), status.waiting_drafts.to_string()],
        ];
        rows.extend(status.problems.iter().map(|problem| ["Problem".into(), problem.to_string()]));
        rows.extend(status.delays.iter().map(|delay| ["Waiting".into(), delay.to_string()]));
        let last = status.last_run.iter();
        rows.extend(
            last.map(|run| ["Last run".into(), format!("{:.8} {}", run.run_id, run.result)]),
        );
        rows.extend(dot_settings::rows(&status.dot.settings));
        output::columns(rows)
    })
}

fn pause(app: &App, OneDot { id, printing }: OneDot, paused: bool) -> Result<()> {
    let dot = app.pause_dot(DotPause { dot_id: id, paused })?;
    app.post_progress(true)?;
    let done = if paused { "Paused" } else { "Resumed" };
    printing.print(&dot, || format!("{done} {}.", terminal_safe(&dot.settings.name)))
}

/// A run that finds a bug has done its job. One that broke, or a repo that cannot be read, has not.
fn report_runs(
    app: &App,
    queued: &DotRuns,
    checking: &Checking,
    printing: Printing,
    done: &str,
) -> Result<()> {
    if checking.no_wait {
        app.post_progress(true)?;
    } else {
        waiting::wait_for(app, &queued.run_ids, checking.verbose)?;
    }
    let runs = queued.run_ids.iter().map(|id| app.summary(id)).collect::<Result<Vec<_>>>()?;
    let status = find(app, &queued.dot_id)?;
    let mut dot_with_runs = json!(status);
    dot_with_runs["runs"] = json!(runs);
    printing.print(&dot_with_runs, || {
        let (name, id) = (terminal_safe(&status.dot.settings.name), &status.dot.id);
        let mut parts = vec![format!("{done} {name} ({id:.8}).")];
        parts.push(match runs.as_slice() {
            [] => "No new commit was found to check.".into(),
            _ => runs::table(&runs),
        });
        if status.waiting_drafts > 0 {
            let drafts = count(status.waiting_drafts as usize, "draft");
            parts.push(format!("The Inbox has {drafts} waiting: `localdost inbox list`."));
        }
        parts.extend(status.delays.iter().map(|why| terminal_safe(&format!("It waits. {why}"))));
        parts.join("\n\n")
    })?;
    let broken = runs.iter().find(|run| run.state == RunState::Broken);
    let problem: Option<Error> = match broken {
        Some(run) => Some(waiting::why_no_result(app, &run.run_id)?),
        None => status.problems.into_iter().next().or(github::unposted(app, queued)?),
    };
    problem.map_or(Ok(()), Err)
}
