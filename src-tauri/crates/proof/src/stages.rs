//! The order in which code runs, and the reports that are given on the way.

use std::cell::{LazyCell, OnceCell};

use localdost_domain::{
    Error, ProbeState, Probes, Result, Snapshot, Steps, TestScope, TestsState, words::count,
};
use localdost_runner::Stop;

use crate::{
    Evidence, Request, SoFar,
    bench::Bench,
    budget::Budget,
    first_run::Ran,
    further::{self, Further, Work},
    installs,
    judge::{self, Depth},
    machine, missing, mutants, new_tests, old_tests, open_lab, outcome,
    probes::Targets,
    relay::Relay,
    results,
    select::{self, Plan},
    unfinished, written,
};

/// A cancel ends it with the evidence until then. It fails only when the disk is full, after
/// `so_far` has heard what there is.
pub fn test(request: &Request<'_>, steps: &mut Steps<'_>, so_far: SoFar<'_>) -> Result<Evidence> {
    let mut evidence = Evidence::default();
    let (base, head) = match sides_to_run(request) {
        Ok(sides) => sides,
        Err(reason) => {
            evidence.probes = Probes::off(reason);
            evidence.not_run = Some(reason.to_owned());
            return Ok(results::close(request, evidence));
        }
    };
    let select = || select::plans(request, head, &mut evidence.suites);
    let selection = steps.run("Select tests", select, describe_plans);
    so_far(&Evidence { tests_state: TestsState::Waiting, ..Evidence::default() }, steps);

    // The sandbox and the checkout are set up when the tests or the probes first need them.
    let (watcher, testing) = (steps.watcher, request.testing);
    let machine = LazyCell::new(|| machine(testing));
    let relay = Relay::new(watcher);
    let lab = OnceCell::new();
    let plans = selection.as_deref().unwrap_or_default();
    let set_up = |steps: &mut Steps<'_>| {
        let lab = lab.get_or_init(|| open_lab(testing, &machine, watcher, &relay));
        let lab = lab.as_ref().map_err(Stop::clone)?;
        let install = || Bench::new(request, lab, plans, base, head);
        steps.run("Install", install, |bench| outcome(bench, Bench::describe))
    };

    let mut bench = None;
    let mut runs = Vec::new();
    match selection.as_ref().map(|_| bench.insert(set_up(steps))) {
        Ok(Ok(bench)) => {
            runs = Ran::of_each(plans);
            let mut tests =
                Tests { bench, relay: &relay, runs: &mut runs, evidence: &mut evidence };
            tests.run(steps, so_far);
            results::add(bench, &runs, &mut evidence);
        }
        Ok(Err(stop)) => results::none_ran(plans, stop, &mut evidence),
        Err(stop) => results::none_ran(plans, stop, &mut evidence),
    }
    let mut evidence = results::close(request, evidence);
    if evidence.tests_state == TestsState::Stopped {
        return Ok(evidence);
    }
    if results::met_a_full_disk(request, &evidence) {
        so_far(&Evidence { tests_state: TestsState::Waiting, ..evidence }, steps);
        return Err(full_disk(request));
    }

    if testing.options.budget_seconds == 0 {
        evidence.probes = Probes::off("The budget is 0 seconds.");
        return Ok(evidence);
    }
    let targets = Targets::of(request, head, &mut evidence.probes.not_probed);
    evidence.probes.state = ProbeState::Done;
    let work = Work {
        suspects: written::suspects(request.adviser, &evidence),
        mutants: mutants::plan(request, &runs, &evidence),
        targets,
    };
    if work.is_empty() {
        return Ok(evidence);
    }
    match bench.get_or_insert_with(|| set_up(steps)) {
        Ok(bench) => {
            evidence.sandbox = Some(bench.sandbox_name());
            let budget = Budget::of(testing.options.budget_seconds);
            let mut further = Further { bench, ran: &runs, evidence: &mut evidence, budget };
            further::run(&mut further, &work, steps, so_far);
        }
        Err(Stop::NotRun(reason)) => work.targets.give_up(&mut evidence.probes, reason),
        Err(Stop::Cancelled) => evidence.probes.state = ProbeState::Stopped,
    }
    Ok(evidence)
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

fn full_disk(request: &Request<'_>) -> Error {
    let folder = request.testing.data_dir.display();
    Error::system(
        format!("The tests could not run, as the disk that holds {folder} is full."),
        "Free some room there, and check again.",
    )
}

/// The repo's tests, from their first run to their last verdict.
struct Tests<'t, 'a> {
    bench: &'t mut Bench<'a>,
    relay: &'t Relay<'t>,
    runs: &'t mut [Ran<'a>],
    evidence: &'t mut Evidence,
}

impl Tests<'_, '_> {
    /// The results until then stand, whatever stops the questions about them.
    fn run(&mut self, steps: &mut Steps<'_>, so_far: SoFar<'_>) {
        match self.each_step(steps, so_far) {
            Ok(()) => {}
            Err(Stop::Cancelled) => self.evidence.tests_state = TestsState::Stopped,
            Err(Stop::NotRun(reason)) => {
                let sentence = format!("The tests' results are not all judged. {reason}");
                self.evidence.incomplete.push(sentence);
            }
        }
    }

    fn each_step(&mut self, steps: &mut Steps<'_>, so_far: SoFar<'_>) -> Result<(), Stop> {
        let relay = self.relay;
        self.step(steps, "Tests", "result", |bench, ran, evidence| {
            ran.run_first(bench, relay, evidence)
        })?;
        if self.runs.iter().any(Ran::has_more) {
            self.judge_failures(steps, Depth::Alone)?;
            self.report_the_first_tests(steps, so_far);
            self.step(steps, "The other tests", "more result", |bench, ran, evidence| {
                ran.run_rest(bench, relay, evidence)
            })?;
        }
        for ran in self.runs.iter_mut() {
            installs::judge(self.bench, ran)?;
        }
        self.judge_failures(steps, Depth::InOrder)?;
        if self.runs.iter().any(|ran| missing::applies(self.bench, ran)) {
            self.step(steps, "The base's tests", "missing test", missing::find)?;
        }
        if self.runs.iter().any(|ran| old_tests::applies(self.bench, ran)) {
            self.step(steps, "Old tests on the new code", "new failure", old_tests::run)?;
        }
        if self.bench.edits.has_new_tests() && !self.bench.request.testing.findings_only {
            self.step(steps, "New tests on the old code", "new test", new_tests::run)?;
        }
        Ok(())
    }

    fn judge_failures(&mut self, steps: &mut Steps<'_>, depth: Depth) -> Result<(), Stop> {
        let judges_endings = depth == Depth::InOrder;
        let is_open =
            |ran: &Ran<'_>| !ran.unjudged().is_empty() || (judges_endings && ran.stopped.is_some());
        if !self.runs.iter().any(is_open) {
            return Ok(());
        }
        self.step(steps, "Judge failures", "failure", |bench, ran, evidence| {
            let judged = judge::judge(bench, ran, depth, evidence)?;
            if judges_endings {
                unfinished::judge(bench, ran)?;
            }
            Ok(judged)
        })
    }

    fn report_the_first_tests(&self, steps: &Steps<'_>, so_far: SoFar<'_>) {
        let mut evidence = Evidence { tests_state: TestsState::Running, ..self.evidence.clone() };
        results::add(self.bench, self.runs, &mut evidence);
        if !evidence.tests.is_empty() {
            so_far(&results::close(self.bench.request, evidence), steps);
        }
    }

    /// Does `work` for each suite. It returns how many of `noun` it found.
    fn step(
        &mut self,
        steps: &mut Steps<'_>,
        name: &str,
        noun: &str,
        work: impl Fn(&mut Bench<'_>, &mut Ran<'_>, &mut Evidence) -> Result<usize, Stop>,
    ) -> Result<(), Stop> {
        let Self { bench, runs, evidence, .. } = self;
        let for_each = || runs.iter_mut().map(|ran| work(bench, ran, evidence)).sum();
        let describe = |found: &Result<usize, Stop>| outcome(found, |found| count(*found, noun));
        steps.run(name, for_each, describe).map(drop)
    }
}

fn describe_plans(plans: &Result<Vec<Plan>, Stop>) -> String {
    let describe = |plan: &Plan| match plan.whole_because {
        Some(_) => format!("{}: all", plan.name),
        None => format!("{}: {}", plan.name, count(plan.files.len(), "file")),
    };
    match plans {
        Ok(plans) => plans.iter().map(describe).collect::<Vec<_>>().join(", "),
        Err(_) => "none".to_owned(),
    }
}
