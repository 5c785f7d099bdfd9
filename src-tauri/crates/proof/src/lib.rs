//! Evidence from running code. [`test`] runs the repo's tests, and then answers "is it this
//! change?" for each failure by running more. All text that leaves this crate is masked.

mod artifacts;
mod bench;
mod bugs;
mod cause;
mod checkout;
mod coverage;
mod environment;
mod first_run;
mod imported;
mod judge;
mod naming;
mod new_tests;
mod observed;
mod old_tests;
mod relay;
mod select;
mod undo;
mod unfinished;

use std::collections::BTreeSet;

use localdost_codemap::CodeMap;
use localdost_domain::{
    Artifact, BehaviorChange, Bug, Error, FileCoverage, Result, Scope, Snapshot, Steps, SuiteRun,
    TestCounts, TestResult, TestScope, TestSetup, Testing, words::count,
};
use localdost_runner::{Coverage, Lab, Machine, Sandbox, Stop};

use self::{bench::Bench, first_run::Ran, relay::Relay, select::Plan};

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
}

/// What the review knows about a changed file.
pub struct ChangedFile {
    pub area: String,
    /// The tests that the owner map names for its area.
    pub specs: BTreeSet<String>,
    /// The tests that reach it in any known way, such as by an address or a control.
    pub reached_by: BTreeSet<String>,
    /// Its added lines that are code, and more than a new layout.
    pub code_lines: BTreeSet<u32>,
}

#[derive(Default)]
pub struct Evidence {
    pub tests: Vec<TestResult>,
    /// Why no test ran, in whole sentences.
    pub not_run: Option<String>,
    pub suites: Vec<SuiteRun>,
    pub sandbox: Option<String>,
    pub bugs: Vec<Bug>,
    pub behavior_changes: Vec<BehaviorChange>,
    pub suggestions: Vec<String>,
    pub coverage: Vec<FileCoverage>,
    pub artifacts: Vec<Artifact>,
    /// Each report that could not be read, and a judging that could not go on.
    pub incomplete: Vec<String>,
    reports: Vec<Coverage>,
}

/// Fails only when it is cancelled.
pub fn test(request: &Request<'_>, steps: &mut Steps<'_>) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    match run_suites(request, steps, &mut evidence) {
        Err(Stop::Cancelled) => return Err(Error::cancelled()),
        Err(Stop::NotRun(reason)) => evidence.not_run = Some(naming::masked(&reason)),
        Ok(()) => {}
    }
    imported::read(request, &mut evidence);
    evidence.coverage = coverage::of_changed_lines(request, &evidence.reports);
    if TestCounts::of(&evidence.tests).ran() == 0 {
        evidence.not_run = evidence.not_run.take().or_else(|| why_none_ran(&evidence));
    } else if evidence.suites.iter().any(|suite| suite.not_run.is_none()) {
        evidence.not_run = None;
    }
    Ok(evidence)
}

fn run_suites(
    request: &Request<'_>,
    steps: &mut Steps<'_>,
    evidence: &mut Evidence,
) -> Result<(), Stop> {
    let sides @ (_, head) = sides_to_run(request)?;
    let suites = || localdost_runner::detect(head, request.setup);
    let select = || select::plans(request, suites(), &mut evidence.suites);
    let plans = steps.run("Select tests", select, describe_plans)?;
    let result = run_plans(request, &plans, sides, steps, evidence);
    // A report's results must not hide that these have none.
    if let Err(Stop::NotRun(reason)) = &result {
        let not_run = Some(naming::masked(reason));
        let summary = |plan: &Plan| SuiteRun { not_run: not_run.clone(), ..plan.summary() };
        evidence.suites.extend(plans.iter().map(summary));
    }
    result
}

fn run_plans(
    request: &Request<'_>,
    plans: &[Plan],
    (base, head): (&dyn Snapshot, &dyn Snapshot),
    steps: &mut Steps<'_>,
    evidence: &mut Evidence,
) -> Result<(), Stop> {
    let testing = request.testing;
    let machine = Machine::of_process();
    let machine = if testing.ask_login_shell { machine.with_login_shell() } else { machine };
    let sandbox = Sandbox::find(&machine).or_else(|reason| {
        let allowed =
            testing.options.allow_unsandboxed || steps.watcher.allows_unsandboxed(&reason);
        allowed.then_some(Sandbox::None).ok_or(Stop::NotRun(format!(
            "No sandbox works here. {reason} To run the code without one, allow it when \
             localdost asks, or pass --allow-unsandboxed."
        )))
    })?;
    evidence.sandbox = Some(sandbox.name().to_owned());
    let relay = Relay::new(steps.watcher);
    let lab = Lab::open(testing.data_dir, sandbox, &machine, testing.options, &relay)?;
    let install = || Bench::new(request, &lab, plans, base, head);
    let mut bench = steps.run("Install", install, |bench| outcome(bench, Bench::describe))?;

    let first = || first_run::run(&mut bench, plans, &relay, evidence);
    let mut ran = steps.run("Tests", first, |ran| outcome(ran, |ran| describe_results(ran)))?;
    // The results stand, whatever stops the questions about them.
    match look_closer(&mut bench, &mut ran, steps, evidence) {
        Err(Stop::NotRun(reason)) => evidence
            .incomplete
            .push(naming::masked(&format!("The tests' results are not all judged. {reason}"))),
        other => other?,
    }
    let history = (testing.flaky_before)();
    ran.into_iter().for_each(|it| it.record(&history, steps.watcher, evidence));
    Ok(())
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
    if bench.edits.has_new_tests() {
        let new = || sum(ran, |it| new_tests::run(bench, it, evidence));
        let describe = |tests: &usize| count(*tests, "new test");
        steps.run("New tests on the old code", new, |done| outcome(done, describe))?;
    }
    Ok(())
}

fn sides_to_run<'a>(request: &Request<'a>) -> Result<(&'a dyn Snapshot, &'a dyn Snapshot), Stop> {
    let scope = request.scope;
    let reason = match scope.base.as_deref().zip(scope.head.as_deref()) {
        _ if request.testing.options.scope == TestScope::None => "This review only reads the code.",
        None => "A saved patch has no code to run.",
        Some(sides) => return Ok(sides),
    };
    Err(Stop::NotRun(reason.to_owned()))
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
