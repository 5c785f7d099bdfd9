//! The linters, type checkers and other checks that `npm test` runs beside the tests.

use localdost_domain::words::shorten;

use super::{
    command_for,
    package::{Package, join},
    scripts::Step,
};
use crate::{Access, Case, Ending, Failure, Fault, Result, Results, TestId, Workspace};

/// One that passes counts as no test.
pub fn run(workspace: &Workspace<'_>, package: &Package, steps: &[Step]) -> Result<Results> {
    let mut results = Results::default();
    for step in steps {
        let id = TestId {
            file: join(&package.folder, "package.json"),
            suites: Vec::new(),
            title: shorten(&step.line(), 200),
        };
        let finished = workspace.run(&command_for(workspace, step, Access::Tests))?;
        let failure = finished.as_failure(&format!("The step `{}`", id.title));
        match finished.ending {
            Ending::Exited(0) => results.passed_commands.push(id),
            Ending::Exited(_) => {
                let fault = if step.is_linter() { Fault::Lint } else { failure.fault };
                let case = Case::failed(id, Failure { fault, ..failure }.tidied(workspace));
                workspace.lab.observer.case(&case);
                results.cases.push(case);
            }
            _ => results.cut_short = Some(failure.message),
        }
    }
    Ok(results)
}
