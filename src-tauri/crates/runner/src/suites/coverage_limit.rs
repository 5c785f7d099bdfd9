//! A repo's own test command may fail for too little coverage. Our runs measure coverage in their
//! own way, so that command runs once more as it is written.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    Case, Command, Ending, Failure, Fault, Result, Results, TestId, Workspace, formats::totals,
};

/// As Jest, Vitest, c8, nyc, node:test and pytest-cov say it.
static SHORTFALL: LazyLock<Regex> = LazyLock::new(|| {
    let signs =
        "coverage threshold for|does not meet .*threshold|Required test coverage .*not reached";
    Regex::new(&format!(r"(?m)^.*({signs}).*$")).expect("a valid pattern")
});

/// A limit that is met counts as no test. `file` holds the command, if any file does.
pub(super) fn check(
    workspace: &Workspace<'_>,
    file: String,
    commands: impl IntoIterator<Item = Command>,
) -> Result<Results> {
    let title = "the tests cover enough of the code".to_owned();
    let id = TestId { file, suites: Vec::new(), title };
    let mut results = Results::default();
    for command in commands {
        let finished = workspace.run(&command)?;
        // The tests' own run reports a failed test, and coverage means nothing beside one.
        if totals::parse(&finished.output).is_some_and(|totals| totals.failed > 0) {
            break;
        }
        if finished.succeeded() {
            continue;
        }
        let mut failure = finished.as_failure("The check of coverage");
        if !matches!(finished.ending, Ending::Exited(_)) {
            results.cut_short = Some(failure.message);
            return Ok(results);
        }
        if let Some(line) = SHORTFALL.find(&finished.output) {
            failure.message = line.as_str().trim().to_owned();
        }
        let case = Case::failed(id, Failure { fault: Fault::Lint, ..failure }.tidied(workspace));
        workspace.lab.observer.case(&case);
        results.cases.push(case);
        return Ok(results);
    }
    results.passed_commands.push(id);
    Ok(results)
}
