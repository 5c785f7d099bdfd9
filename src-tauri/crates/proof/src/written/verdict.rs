//! What one run of a written test shows.

use localdost_domain::words::shorten;
use localdost_runner::{Case, Failure, Fault, Result, Results, Status, Stop};

use super::placing::MARK;

const LONGEST_OUTPUT: usize = 2_000;
/// A test may import inside its body, where its framework calls that an ordinary error.
const IMPORT_ERRORS: [&str; 7] = [
    "ImportError",
    "ModuleNotFoundError",
    "Cannot find module",
    "Cannot find package",
    "MODULE_NOT_FOUND",
    "NoClassDefFoundError",
    "does not provide an export",
];

pub(super) enum Seen {
    Passed,
    Failed(Failure),
    /// Why it shows neither, for the model.
    Broken(String),
}

/// Fails only when it is cancelled.
pub(super) fn of(results: Result<Results>, file: &str) -> Result<Seen> {
    let results = match results {
        Err(Stop::NotRun(reason)) => return Ok(Seen::Broken(reason)),
        other => other?,
    };
    let is_own = |case: &&Case| {
        let mut names = case.id.suites.iter().chain([&case.id.title]);
        case.id.file == file
            || case.id.title.is_empty()
            || names.any(|it| it.to_lowercase().contains(MARK))
    };
    let own: Vec<&Case> = results.cases.iter().filter(is_own).collect();
    let failures =
        || own.iter().filter(|it| it.status == Status::Failed).filter_map(|it| it.failure.as_ref());
    let is_set_up = |failure: &&Failure| {
        let text = output(failure);
        !matches!(failure.fault, Fault::Assertion | Fault::Error)
            || IMPORT_ERRORS.iter().any(|it| text.contains(it))
    };
    Ok(match (failures().find(is_set_up), failures().next(), results.cut_short.clone()) {
        (Some(failure), ..) => {
            Seen::Broken(format!("It did not get to its check.\n{}", output(failure)))
        }
        (_, _, Some(reason)) => Seen::Broken(reason),
        (_, Some(failure), _) => Seen::Failed(failure.clone()),
        _ if own.iter().any(|it| it.status == Status::Flaky) => {
            Seen::Broken("It is flaky.".to_owned())
        }
        _ if own.iter().any(|it| it.status == Status::Passed && !it.id.title.is_empty()) => {
            Seen::Passed
        }
        _ => Seen::Broken("The framework ran no test from the file.".to_owned()),
    })
}

pub(super) fn output(failure: &Failure) -> String {
    let whole = match failure.detail.contains(&failure.message) {
        true => failure.detail.clone(),
        false => format!("{}\n{}", failure.message, failure.detail),
    };
    shorten(whole.trim(), LONGEST_OUTPUT)
}
