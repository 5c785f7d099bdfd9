mod detection;
mod frameworks;
mod install;
mod playwright;

use localdost_domain::TestSetup;

use super::{Files, World, checkout};
use crate::{Case, Failure, Lab, Results, Sides, Status, Suite, Workspace, detect};

fn only_suite(files: &Files) -> Box<dyn Suite> {
    let mut suites = detect(files, &TestSetup::default());
    assert_eq!(suites.len(), 1);
    suites.remove(0)
}

fn prepared<'a>(lab: &'a Lab<'a>, files: &Files) -> (Box<dyn Suite>, Workspace<'a>, Vec<String>) {
    let (suite, mut workspace) = (only_suite(files), checkout(lab, files));
    let notes =
        suite.prepare(&mut workspace, &Sides { own: files, base: files, date: None }).unwrap();
    (suite, workspace, notes)
}

/// Such as `a.test.js > sums > adds: Passed`, sorted.
fn outcomes(results: &Results) -> Vec<String> {
    let line = |case: &Case| {
        let names =
            [vec![case.id.file.clone()], case.id.suites.clone(), vec![case.id.title.clone()]];
        let name = names.concat().join(" > ");
        match case.status {
            Status::Failed => format!("{name}: {:?}", case.failure.as_ref().unwrap().fault),
            status => format!("{name}: {status:?}"),
        }
    };
    let mut lines: Vec<_> = results.cases.iter().map(line).collect();
    lines.sort();
    lines
}

fn case<'r>(results: &'r Results, title: &str) -> &'r Case {
    results.cases.iter().find(|it| it.id.title == title).unwrap()
}

fn failure<'r>(results: &'r Results, title: &str) -> &'r Failure {
    case(results, title).failure.as_ref().unwrap()
}
