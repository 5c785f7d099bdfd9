//! The subcommands of `localdost eval`.

use std::path::Path;

use localdost_app::{App, api::*};
use localdost_domain::{Result, words::count};
use localdost_eval::{EvalSummary, FixtureFacts, cases};
use localdost_report::terminal_safe;

use super::text;
use crate::{
    args::EvalCommand,
    output::{self, columns},
};

pub fn run(app: &App, command: EvalCommand) -> Result<()> {
    let evals = || {
        let evals = app.evals(Nothing {})?;
        let broken =
            evals.broken.iter().map(|it| format!("{} is malformed. {}", it.file, it.problem));
        broken.chain(evals.unreadable.clone()).for_each(|line| output::print_log_line(&line));
        for fixture in &evals.withdrawn {
            output::print_log_line(&format!(
                "Evals leave out {}, as its mark was taken back.",
                fixture.name
            ));
        }
        Result::<Evals>::Ok(evals)
    };
    match command {
        EvalCommand::Mine { repo, commits, limit } => mine(&repo, commits, limit),
        EvalCommand::Fixtures(printing) => {
            let fixtures = evals()?.fixtures;
            printing.print(&fixtures, || columns(fixtures.iter().map(fixture_row)))
        }
        EvalCommand::Results(printing) => {
            let results = evals()?.results;
            printing.print(&results, || {
                or_else(columns(results.iter().map(result_row)), "No eval has run yet.")
            })
        }
        EvalCommand::Candidates(printing) => {
            let candidates = evals()?.candidates;
            let row = |it: &Candidate| {
                let kind = if it.missed { "missed bug" } else { "not a risk" };
                [it.id.clone(), kind.to_owned(), it.repo_name.clone(), it.title.clone()]
            };
            let none = "No candidate waits. Marking a risk Not a risk makes one.";
            printing.print(&candidates, || or_else(columns(candidates.iter().map(row)), none))
        }
        EvalCommand::Add { candidate, words, lines } => {
            let at = (!lines.is_empty()).then_some(lines);
            let order = FixtureOrder { candidate_id: candidate, at, named_by: words };
            let made = app.make_fixture(order)?;
            output::print(&format!("Made {}. The next eval runs it.", made.name))
        }
        EvalCommand::Export { folder } => {
            let ExportedFixtures { folder, written, kept } =
                app.export_fixtures(FolderRef { path: folder })?;
            let done = format!("Wrote {} to {folder}.", count(written.len(), "fixture"));
            let kept = kept.iter().map(|name| format!("{name} differs there, and was left alone."));
            output::print(&output::safe_lines(
                &std::iter::once(done).chain(kept).collect::<Vec<_>>().join("\n"),
            ))
        }
    }
}

fn or_else(table: String, empty: &str) -> String {
    if table.is_empty() { empty.to_owned() } else { table }
}

fn fixture_row(it: &FixtureFacts) -> [String; 3] {
    let expects = match (it.must_find.len(), it.must_not_flag.len()) {
        _ if it.is_control() => "negative control".to_owned(),
        (find, not_flag) => format!("{find} to find, {not_flag} not to flag"),
    };
    [it.name.clone(), expects, it.title.clone()]
}

fn result_row(it: &EvalSummary) -> [String; 4] {
    let figures = it.metrics.iter().take(2).map(|it| format!("{} {}", it.label, it.text));
    let figures = if it.model_failure.is_some() {
        "the model failed, no measurement".to_owned()
    } else if it.is_mock {
        "mock answers, no figures".to_owned()
    } else {
        figures.collect::<Vec<_>>().join(", ")
    };
    [
        it.id.clone(),
        text::reviewer(it.model.as_deref()),
        count(it.fixture_count, "fixture"),
        figures,
    ]
}

fn mine(folder: &Path, commits: usize, limit: usize) -> Result<()> {
    let mined = cases::mine(folder, commits, limit)?;
    let lines = mined.cases.iter().map(|case| format!("{}\n", case.to_line()));
    output::print_file(&lines.collect::<String>())?;
    let next = match mined.cases.len() {
        0 => "No revert or small fix could be traced to its cause.".to_owned(),
        found => format!(
            "Proposed {} from commit messages and blame. Drop those that are no bugs, then run \
             `localdost eval --cases FILE --clones {}`.",
            count(found, "case"),
            terminal_safe(&mined.clones.display().to_string())
        ),
    };
    output::print_log_line(&next);
    Ok(())
}
