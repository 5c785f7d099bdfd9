//! A test script that calls no framework that we know.

use super::{
    command_for,
    package::{Package, join},
    scripts::Step,
    shell::Word,
};
use crate::{
    Access, Case, Ending, Result, Results, Status, Stop, TestId, Workspace,
    formats::{tap, totals},
    suites::unlisted,
};

/// Each step is read as TAP. Where none prints any, the script is one test.
pub fn run(workspace: &Workspace<'_>, package: &Package, steps: &[Step]) -> Result<Results> {
    let id = TestId {
        file: join(&package.folder, "package.json"),
        suites: Vec::new(),
        title: "npm test".to_owned(),
    };
    let mut results = Results::default();
    let mut all_output = String::new();
    let mut last_finished = None;
    for step in steps {
        let mut step = step.clone();
        if step.program() == "ava" && !step.has(&["--tap", "-t"]) {
            step.words.insert(1, Word::literal("--tap"));
        }
        // What follows a pipe only dresses the report up, and hides the exit status.
        let pipe = step.words.windows(2).position(|it| {
            it[0].raw == "|" && (it[1].text.starts_with("tap-") || it[1].text == "faucet")
        });
        step.words.truncate(pipe.unwrap_or(step.words.len()));
        let mut output = String::new();
        let finished =
            workspace.stream(&command_for(workspace, &step, Access::Tests), &mut |line| {
                if let crate::Line::Output(text) = line {
                    workspace.log(text);
                    output.extend([&workspace.relative(text), "\n"]);
                }
            })?;
        let read = tap::parse(&output).unwrap_or_default();
        let has_failure = read.cases.iter().any(|it| it.status == Status::Failed);
        results.cut_short = results.cut_short.or(read.cut_short);
        let tidied =
            |case: Case| Case { failure: case.failure.map(|it| it.tidied(workspace)), ..case };
        results.cases.extend(read.cases.into_iter().map(tidied));
        let message = finished.explain("npm test");
        all_output.push_str(&output);
        let finished = last_finished.insert(finished);
        match finished.ending {
            Ending::Exited(0) => continue,
            Ending::Exited(_) if has_failure => continue,
            Ending::Exited(status) if status != 127 => {
                let failure = finished.as_failure("npm test");
                results.cases.push(Case::failed(id.clone(), failure.tidied(workspace)));
            }
            Ending::Exited(_) if results.cases.is_empty() => {
                return Err(Stop::NotRun(format!("{message} Install what the script needs.")));
            }
            _ if results.cases.is_empty() => return Err(Stop::NotRun(message)),
            _ => results.cut_short = Some(message),
        }
        break;
    }
    if let Some(finished) = last_finished.filter(|_| results.cut_short.is_none()) {
        if results.cases.is_empty() {
            unlisted::add(&mut results, id, totals::parse(&all_output), &finished);
        } else {
            results.passed_commands.push(id);
        }
    }
    results.cases.iter().for_each(|case| workspace.lab.observer.case(case));
    Ok(results)
}
