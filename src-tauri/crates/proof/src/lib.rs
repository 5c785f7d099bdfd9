//! Evidence from running code. [`test`] runs the repo's tests, and then answers "is it this
//! change?" for each failure by running more. Probes then look for what the tests miss.

mod adopted;
mod adviser;
mod artifacts;
mod bench;
mod budget;
mod bugs;
mod cause;
mod checkout;
mod coverage;
mod environment;
mod excuses;
mod first_run;
mod further;
mod imported;
mod installs;
mod judge;
mod missing;
mod mutants;
mod naming;
mod new_tests;
mod observed;
mod old_tests;
mod probes;
mod reach;
mod relay;
mod replay;
mod results;
mod select;
mod settings;
mod stages;
mod tally;
mod undo;
mod unfinished;
mod unrun;
mod verdict;
mod volatile;
mod written;

use std::collections::BTreeSet;

use localdost_codemap::CodeMap;
use localdost_domain::{
    Artifact, BehaviorChange, Bug, Cache, FileCoverage, Probes, Scope, Side, Steps, SuiteRun,
    TestGap, TestResult, TestSetup, Testing, TestsState, Watcher,
};
use localdost_runner::{Coverage, Lab, Machine, Sandbox, Stop};

pub use self::adopted::adopt;
pub use self::probes::MOST_SHOWN;
pub use self::replay::{Replay, replay};
pub use self::tally::{WholeRun, tally};
pub use localdost_runner::Suggestion;

pub use self::adviser::{Adviser, Suspect, TestOrder, Written, WrittenTest};
use self::relay::Relay;
pub use self::stages::test;

pub struct Request<'a> {
    pub scope: &'a Scope,
    pub testing: &'a Testing<'a>,
    /// From the base.
    pub setup: &'a TestSetup,
    /// The `tests:` block of the Tests repo, or why it cannot be used.
    pub outside_setup: Result<TestSetup, String>,
    /// The head's.
    pub map: Option<&'a CodeMap<'a>>,
    /// One for each changed file, in the change's order.
    pub files: &'a [ChangedFile],
    /// What probes found on the PR's last push. An example that still holds is kept.
    pub earlier_changes: &'a [BehaviorChange],
    pub adviser: Option<&'a dyn Adviser>,
    /// Keeps which tests each base runs.
    pub cache: &'a dyn Cache,
}

/// Hears the evidence so far: before any code runs, after the first tests, and before each step
/// that takes from the budget.
pub type SoFar<'a> = &'a dyn Fn(&Evidence, &Steps<'_>);

/// What the review knows about a changed file.
pub struct ChangedFile {
    pub area: String,
    /// The tests that the owner map names for its area.
    pub specs: BTreeSet<String>,
    /// The tests that reach it by an address or a control, and the nearest that do by imports.
    pub reached_by: BTreeSet<String>,
    /// Its added lines that are code, and more than a new layout.
    pub code_lines: BTreeSet<u32>,
    /// Its lines on both sides that are code or imports, and neither moved nor laid out anew.
    pub edited_lines: BTreeSet<(Side, u32)>,
    pub comment_lines: BTreeSet<(Side, u32)>,
}

#[derive(Default, Clone)]
pub struct Evidence {
    pub tests_state: TestsState,
    pub tests: Vec<TestResult>,
    /// Why no test ran, in whole sentences.
    pub not_run: Option<String>,
    pub suites: Vec<SuiteRun>,
    pub sandbox: Option<String>,
    pub bugs: Vec<Bug>,
    pub behavior_changes: Vec<BehaviorChange>,
    pub probes: Probes,
    pub suggestions: Vec<String>,
    /// What the mutants show.
    pub gaps: Vec<TestGap>,
    pub notes: Vec<String>,
    pub written: Vec<WrittenTest>,
    pub coverage: Vec<FileCoverage>,
    pub artifacts: Vec<Artifact>,
    /// Each report that could not be read, and a judging that could not go on.
    pub incomplete: Vec<String>,
    reports: Vec<Coverage>,
}

fn machine(testing: &Testing<'_>) -> Machine {
    let machine = Machine::of_process();
    if testing.ask_login_shell { machine.with_login_shell() } else { machine }
}

fn open_lab<'a>(
    testing: &Testing<'a>,
    machine: &'a Machine,
    watcher: &dyn Watcher,
    relay: &'a Relay<'a>,
) -> Result<Lab<'a>, Stop> {
    let sandbox = Sandbox::find(machine).or_else(|reason| {
        let allowed = testing.options.allow_unsandboxed || watcher.allows_unsandboxed(&reason);
        allowed.then_some(Sandbox::None).ok_or(Stop::NotRun(format!(
            "No sandbox works here. {reason} To run the code without one, allow it when \
             localdost asks (--allow-unsandboxed)."
        )))
    })?;
    Lab::open(testing.data_dir, sandbox, machine, testing.options, relay)
}

/// What a step found, in a few words.
fn outcome<T>(result: &Result<T, Stop>, describe: impl FnOnce(&T) -> String) -> String {
    result.as_ref().map_or_else(|_| "stopped".to_owned(), describe)
}
