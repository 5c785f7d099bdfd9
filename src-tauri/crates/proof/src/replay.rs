//! Runs reproducers on any commit, in a checkout that no engine has touched.

use std::time::Duration;

use localdost_domain::{BehaviorChange, Error, Result, Snapshot, TestSetup, Testing, Watcher};
use localdost_runner::{Engine, Lab, Sides, Stop};

use crate::{checkout::Checkout, environment::lacks_a_package, machine, open_lab, relay::Relay};

const LONGEST_RUN: Duration = Duration::from_secs(60);

pub struct Replay<'a> {
    pub files: &'a dyn Snapshot,
    /// When they were committed, in Unix seconds, which decides the packages' versions.
    pub date: Option<i64>,
    pub testing: &'a Testing<'a>,
    pub changes: &'a [&'a BehaviorChange],
}

/// What each change's reproducer prints, or `None` where it does not end well.
pub fn replay(
    replay: &Replay<'_>,
    setup: &TestSetup,
    watcher: &dyn Watcher,
) -> Result<Vec<Option<String>>> {
    let (machine, relay) = (machine(replay.testing), Relay::new(watcher));
    let printed = open_lab(replay.testing, &machine, watcher, &relay).and_then(|lab| {
        // Most need none of the tests' packages, whose install can take minutes.
        let printed = print_all(replay, &lab, setup, false)?;
        let is_sound = |it: &Option<String>| it.as_deref().is_some_and(|it| !lacks_a_package(it));
        if printed.iter().all(is_sound) {
            Ok(printed)
        } else {
            print_all(replay, &lab, setup, true)
        }
    });
    printed.map_err(|stop| match stop {
        Stop::Cancelled => Error::cancelled(),
        Stop::NotRun(reason) => Error::system(reason, "Mend that, and run it again."),
    })
}

fn print_all(
    Replay { files, date, changes, .. }: &Replay<'_>,
    lab: &Lab<'_>,
    setup: &TestSetup,
    with_tests: bool,
) -> Result<Vec<Option<String>>, Stop> {
    let sides = Sides { own: *files, base: *files, date: *date };
    let suites = if with_tests { localdost_runner::detect(*files, setup) } else { Vec::new() };
    let suites: Vec<_> = suites.iter().map(|it| Some(&**it)).collect();
    let setup = TestSetup { start: None, ..setup.clone() };
    let mut workspace = Checkout::new(lab, "replay", &sides, &setup, &suites)?.workspace;
    let paths: Vec<&str> = changes.iter().map(|it| it.path.as_str()).collect();
    let print = |(change, engine): (&&BehaviorChange, Option<Engine>)| {
        let Some((engine, reproducer)) = engine.zip(change.reproducer.as_ref()) else {
            return Ok(None);
        };
        engine.prepare(&mut workspace, &sides, std::slice::from_ref(&change.path))?;
        engine.reproduce(&workspace, reproducer, LONGEST_RUN)
    };
    changes.iter().zip(Engine::for_each(&paths, *files)).map(print).collect()
}
