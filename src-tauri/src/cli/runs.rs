//! `localdost run`.

use localdost_app::{
    App,
    api::{RunQuery, RunRef},
};
use localdost_domain::{
    Result, RunSummary,
    words::{count, shorten},
};
use localdost_report::terminal_safe;

use crate::{args::ListFormat, output};

pub fn list(app: &App, limit: u32, format: ListFormat) -> Result<()> {
    let list = app.list_runs(RunQuery { offset: 0, limit })?;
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

pub fn delete(app: &App, id: String) -> Result<()> {
    let run_id = app.run(&id)?.run_id;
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
            count(run.shown_risks as usize, "risk"),
            terminal_safe(&run.result)
        )
    };
    runs.iter().map(row).collect::<Vec<_>>().join("\n")
}
