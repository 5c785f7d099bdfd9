//! Prepares a suite, and writes its results as lines that a test can compare.

use localdost_domain::TestSetup;

use super::{Files, checkout};
use crate::{Case, Lab, Sides, Suite, Workspace, detect};

/// The repo's only suite, ready to run.
pub fn prepared<'a>(
    lab: &'a Lab<'a>,
    files: &Files,
    setup: &TestSetup,
) -> (Box<dyn Suite>, Workspace<'a>) {
    let mut suites = detect(files, setup);
    assert_eq!(suites.len(), 1);
    let (suite, mut workspace) = (suites.remove(0), checkout(lab, files));
    workspace.configure(setup);
    suite.prepare(&mut workspace, &Sides { own: files, base: files, date: None }).unwrap();
    (suite, workspace)
}

/// Such as `cart_test.go > TestTotal > empty: Failed, Assertion, expected 3, got 2`.
pub fn outcomes(cases: &[Case]) -> Vec<String> {
    let line = |case: &Case| {
        let id = &case.id;
        let names = [&id.file].into_iter().chain(&id.suites).chain([&id.title]);
        let names: Vec<&str> = names.map(String::as_str).filter(|it| !it.is_empty()).collect();
        let mut line = format!("{}: {:?}", names.join(" > "), case.status);
        if let Some(failure) = &case.failure {
            line += &format!(", {:?}", failure.fault);
            if let Some((expected, actual)) = failure.expected.as_ref().zip(failure.actual.as_ref())
            {
                line += &format!(", expected {expected}, got {actual}").replace('\n', " ");
            }
        }
        line
    };
    cases.iter().map(line).collect()
}

/// The message of the failed case that has this title, or else this file.
pub fn message<'a>(cases: &'a [Case], name: &str) -> &'a str {
    let case = cases.iter().find(|it| it.id.title == name || it.id.file == name).unwrap();
    &case.failure.as_ref().unwrap().message
}
