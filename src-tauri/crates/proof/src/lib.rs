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
mod first_run;
mod further;
mod imported;
mod judge;
mod mutants;
mod naming;
mod new_tests;
mod observed;
mod old_tests;
mod probes;
mod relay;
mod replay;
mod select;
mod tally;
mod undo;
mod unfinished;
mod written;

use std::{
    cell::{LazyCell, OnceCell},
    collections::BTreeSet,
};

use localdost_codemap::CodeMap;
use localdost_domain::{
    Artifact, BehaviorChange, Bug, Error, FileCoverage, ProbeState, Probes, Result, Scope, Side,
    Snapshot, Steps, SuiteRun, TestCounts, TestGap, TestResult, TestScope, TestSetup, Testing,
    Watcher, words::count,
};
use localdost_runner::{Coverage, Lab, Machine, Sandbox, Stop};

pub use self::adopted::adopt;
pub use self::probes::MOST_SHOWN;
pub use self::replay::{Replay, replay};
pub use self::tally::{WholeRun, tally};
pub use localdost_runner::Suggestion;

pub use self::adviser::{Adviser, Suspect, TestOrder, Written, WrittenTest};
use self::{
    bench::Bench,
    budget::Budget,
    first_run::Ran,
    further::{Further, Work},
    probes::Targets,
    relay::Relay,
    select::Plan,
};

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
}

/// Hears the evidence so far, before each step that takes from the budget.
pub type SoFar<'a> = &'a dyn Fn(&Evidence, &Steps<'_>);

/// What the review knows about a changed file.
pub struct ChangedFile {
    pub area: String,
    /// The tests that the owner map names for its area.
    pub specs: BTreeSet<String>,
    /// The tests that reach it in any known way, such as by an address or a control.
    pub reached_by: BTreeSet<String>,
    /// Its added lines that are code, and more than a new layout.
    pub code_lines: BTreeSet<u32>,
    /// Its lines on both sides that are code or imports, and neither moved nor laid out anew.
    pub edited_lines: BTreeSet<(Side, u32)>,
    pub comment_lines: BTreeSet<(Side, u32)>,
}

#[derive(Default, Clone)]
pub struct Evidence {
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

/// Fails only when it is cancelled before `so_far` has heard anything.
pub fn test(request: &Request<'_>, steps: &mut Steps<'_>, so_far: SoFar<'_>) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let (base, head) = match sides_to_run(request) {
        Ok(sides) => sides,
        Err(reason) => {
            evidence.probes = Probes::off(reason);
            close_tests(request, Err(Stop::NotRun(reason.to_owned())), &mut evidence)?;
            return Ok(evidence);
        }
    };
    // Each is made when the tests or the probes first need it.
    let (watcher, testing) = (steps.watcher, request.testing);
    let machine = LazyCell::new(|| machine(testing));
    let (relay, lab) = (Relay::new(watcher), OnceCell::new());
    let open = || open_lab(testing, &machine, watcher, &relay);
    let suites = || localdost_runner::detect(head, request.setup);
    let select = || select::plans(request, suites(), &mut evidence.suites);
    let plans = steps.run("Select tests", select, describe_plans);
    let set_up = |steps: &mut Steps<'_>| {
        let lab = lab.get_or_init(open).as_ref().map_err(Stop::clone)?;
        let install = || Bench::new(request, lab, plans.as_deref().unwrap_or_default(), base, head);
        steps.run("Install", install, |bench| outcome(bench, Bench::describe))
    };
    let (mut bench, mut ran) = (None, Vec::new());
    let tested = plans.as_ref().map_err(Stop::clone).and_then(|plans| {
        let bench = bench.insert(set_up(steps)).as_mut().map_err(|stop| stop.clone());
        let result = bench.and_then(|it| run_plans(it, plans, &relay, steps, &mut evidence));
        // A report's results must not hide that these have none.
        if let Err(Stop::NotRun(reason)) = &result {
            let not_run = Some(reason.to_string());
            let summary = |plan: &Plan| SuiteRun { not_run: not_run.clone(), ..plan.summary() };
            evidence.suites.extend(plans.iter().map(summary));
        }
        result.map(|all| ran = all)
    });
    let sandbox = || Some(lab.get()?.as_ref().ok()?.sandbox.name().to_owned());
    evidence.sandbox = sandbox();
    close_tests(request, tested, &mut evidence)?;

    if testing.options.budget_seconds == 0 {
        evidence.probes = Probes::off("The budget is 0 seconds.");
        return Ok(evidence);
    }
    let targets = Targets::of(request, head, &mut evidence.probes.not_probed);
    evidence.probes.state = ProbeState::Done;
    let work = Work {
        suspects: written::suspects(request.adviser, &evidence),
        mutants: mutants::plan(request, &ran, &evidence),
        targets,
    };
    if work.is_empty() {
        return Ok(evidence);
    }
    match bench.get_or_insert_with(|| set_up(steps)) {
        Ok(bench) => {
            evidence.sandbox = sandbox();
            let budget = Budget::of(testing.options.budget_seconds);
            let mut further = Further { bench, ran: &ran, evidence: &mut evidence, budget };
            further::run(&mut further, &work, steps, so_far);
        }
        Err(Stop::NotRun(reason)) => work.targets.give_up(&mut evidence.probes, reason),
        Err(Stop::Cancelled) => return Err(Error::cancelled()),
    }
    Ok(evidence)
}

/// Adds the reports made elsewhere, and says why no test ran.
fn close_tests(
    request: &Request<'_>,
    tested: Result<(), Stop>,
    evidence: &mut Evidence,
) -> Result<()> {
    match tested {
        Err(Stop::Cancelled) => return Err(Error::cancelled()),
        Err(Stop::NotRun(reason)) => evidence.not_run = Some(reason),
        Ok(()) => {}
    }
    imported::read(request, evidence);
    evidence.coverage = coverage::of_changed_lines(request, &std::mem::take(&mut evidence.reports));
    if TestCounts::of(&evidence.tests).ran() == 0 {
        evidence.not_run = evidence.not_run.take().or_else(|| why_none_ran(evidence));
    } else if evidence.suites.iter().any(|suite| suite.not_run.is_none()) {
        evidence.not_run = None;
    }
    Ok(())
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
             localdost asks, or pass --allow-unsandboxed."
        )))
    })?;
    Lab::open(testing.data_dir, sandbox, machine, testing.options, relay)
}

fn run_plans<'a>(
    bench: &mut Bench<'_>,
    plans: &'a [Plan],
    relay: &Relay<'_>,
    steps: &mut Steps<'_>,
    evidence: &mut Evidence,
) -> Result<Vec<Ran<'a>>, Stop> {
    let first = || first_run::run(bench, plans, relay, evidence);
    let mut ran = steps.run("Tests", first, |ran| outcome(ran, |ran| describe_results(ran)))?;
    // The results stand, whatever stops the questions about them.
    match look_closer(bench, &mut ran, steps, evidence) {
        Err(Stop::NotRun(reason)) => {
            evidence.incomplete.push(format!("The tests' results are not all judged. {reason}"))
        }
        other => other?,
    }
    let history = (bench.request.testing.flaky_before)();
    ran.iter_mut().for_each(|it| it.record(&history, steps.watcher, evidence));
    Ok(ran)
}

fn look_closer(
    bench: &mut Bench<'_>,
    ran: &mut [Ran<'_>],
    steps: &mut Steps<'_>,
    evidence: &mut Evidence,
) -> Result<(), Stop> {
    if ran.iter().any(Ran::needs_judging) {
        let judge = || {
            ran.iter_mut().try_for_each(|it| {
                judge::judge(bench, it, evidence)?;
                unfinished::judge(bench, it, evidence)
            })
        };
        steps.run("Judge failures", judge, |done| outcome(done, |()| "judged".into()))?;
    }
    if bench.edits.has_old_tests() {
        let old = || sum(ran, |it| old_tests::run(bench, it, evidence));
        let describe = |tests: &usize| format!("{} now fail", count(*tests, "old test"));
        steps.run("Old tests on the new code", old, |done| outcome(done, describe))?;
    }
    if bench.edits.has_new_tests() && !bench.request.testing.findings_only {
        let new = || sum(ran, |it| new_tests::run(bench, it, evidence));
        let describe = |tests: &usize| count(*tests, "new test");
        steps.run("New tests on the old code", new, |done| outcome(done, describe))?;
    }
    Ok(())
}

fn sides_to_run<'a>(
    request: &Request<'a>,
) -> Result<(&'a dyn Snapshot, &'a dyn Snapshot), &'static str> {
    if request.testing.options.scope == TestScope::None {
        return Err("This review only reads the code.");
    }
    let scope = request.scope;
    scope.base.as_deref().zip(scope.head.as_deref()).ok_or("A saved patch has no code to run.")
}

fn why_none_ran(evidence: &Evidence) -> Option<String> {
    let mut reasons = evidence.suites.iter().flat_map(|it| it.not_run.iter().chain(&it.left_out));
    let none_found = || evidence.tests.is_empty().then(|| "The run found no test.".to_owned());
    reasons.next().cloned().or_else(none_found)
}

fn sum(
    ran: &mut [Ran<'_>],
    each: impl FnMut(&mut Ran<'_>) -> Result<usize, Stop>,
) -> Result<usize, Stop> {
    ran.iter_mut().map(each).sum()
}

fn outcome<T>(result: &Result<T, Stop>, describe: impl FnOnce(&T) -> String) -> String {
    result.as_ref().map_or_else(|_| "stopped".to_owned(), describe)
}

fn describe_plans(plans: &Result<Vec<Plan>, Stop>) -> String {
    let describe = |plan: &Plan| match plan.whole_because {
        Some(_) => format!("{}: all", plan.name),
        None => format!("{}: {}", plan.name, count(plan.files.len(), "file")),
    };
    plans
        .as_ref()
        .map_or("none".into(), |it| it.iter().map(describe).collect::<Vec<_>>().join(", "))
}

fn describe_results(ran: &[Ran<'_>]) -> String {
    count(ran.iter().map(|it| it.tests.len()).sum(), "result")
}
