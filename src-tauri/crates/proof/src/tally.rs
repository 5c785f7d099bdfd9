//! Runs all tests of one set of files, in a checkout of their own.

use localdost_domain::{Error, Result, Snapshot, TestSetup, TestTally, Testing, Watcher};
use localdost_runner::{Case, Lab, Pick, Sides, Status, Stop};

use crate::{checkout::Checkout, machine, open_lab, relay::Relay};

pub struct WholeRun<'a> {
    pub files: &'a dyn Snapshot,
    /// The suites and the registry settings come from here, so that an edit cannot drop a suite.
    pub base: &'a dyn Snapshot,
    /// When the base was committed, in Unix seconds.
    pub date: Option<i64>,
    pub testing: &'a Testing<'a>,
}

/// Fails only when it is cancelled.
pub fn tally(run: &WholeRun<'_>, setup: &TestSetup, watcher: &dyn Watcher) -> Result<TestTally> {
    let (machine, relay) = (machine(run.testing), Relay::new(watcher));
    let mut tally = TestTally::default();
    let lab = open_lab(run.testing, &machine, watcher, &relay);
    match lab.and_then(|lab| run_suites(run, &lab, setup, &mut tally)) {
        Err(Stop::Cancelled) => return Err(Error::cancelled()),
        Err(Stop::NotRun(reason)) => tally.problems.push(reason),
        Ok(()) => {}
    }
    // Of two tests with one name, the failed one counts.
    tally.passed.retain(|name| !tally.failed.contains(name));
    Ok(tally)
}

fn run_suites(
    run: &WholeRun<'_>,
    lab: &Lab<'_>,
    setup: &TestSetup,
    tally: &mut TestTally,
) -> Result<(), Stop> {
    let setup = TestSetup { start: None, ready_url: None, ..setup.clone() };
    let [mut suites, now] = [run.base, run.files].map(|it| localdost_runner::detect(it, &setup));
    // As they are now, where they still are, so that a new test file runs too.
    for suite in now {
        let name = (suite.framework(), suite.folder());
        if let Some(at) = suites.iter().position(|it| (it.framework(), it.folder()) == name) {
            suites[at] = suite;
        }
    }
    suites.retain(|suite| !suite.uses_browser());
    if suites.is_empty() {
        return Err(Stop::NotRun("No tests were found that run without a browser.".to_owned()));
    }
    let used: Vec<_> = suites.iter().map(|it| Some(&**it)).collect();
    let sides = Sides { own: run.files, base: run.base, date: run.date };
    let Checkout { workspace, prepared, built, .. } =
        Checkout::new(lab, "audit", &sides, &setup, &used)?;
    built?;
    for (suite, prepared) in suites.iter().zip(prepared) {
        let results = match prepared.and_then(|_| suite.run(&workspace, Pick::All, false)) {
            Err(Stop::NotRun(reason)) => {
                tally.problems.push(reason);
                continue;
            }
            results => results?,
        };
        tally.problems.extend(results.cut_short.clone());
        for case in &results.cases {
            match case.status {
                Status::Passed | Status::Flaky => tally.passed.insert(name(case)),
                Status::Failed => tally.failed.insert(name(case)),
                Status::Skipped => continue,
            };
        }
    }
    Ok(())
}

fn name(Case { id, .. }: &Case) -> String {
    let parts = [&id.file].into_iter().chain(&id.suites).chain([&id.title]);
    parts.filter(|it| !it.is_empty()).cloned().collect::<Vec<_>>().join(" > ")
}
