//! The first run at head, and the record that later steps add to.

use std::{collections::HashMap, time::Duration};

use localdost_domain::{Side, SuiteRun, TestHistory, TestResult, Watcher, words::count};
use localdost_runner::{Failure, Fault, Result, Results, Stop};

use crate::{
    Evidence, artifacts,
    bench::Bench,
    naming,
    observed::{Choice, Key, Observed},
    relay::Relay,
    select::Plan,
};

pub(crate) struct Ran<'a> {
    /// Of its plan.
    pub index: usize,
    pub plan: &'a Plan,
    pub first: Observed,
    pub tests: Vec<(Key, TestResult)>,
    pub summary: SuiteRun,
    /// Why it did not come to its end, though it was installed.
    pub stopped: Option<String>,
    /// Whether it was stopped at its time limit.
    pub hung: bool,
}

pub(crate) fn run<'a>(
    bench: &mut Bench<'_>,
    plans: &'a [Plan],
    relay: &Relay<'_>,
    evidence: &mut Evidence,
) -> Result<Vec<Ran<'a>>> {
    let mut all = Vec::new();
    for (index, plan) in plans.iter().enumerate() {
        bench.log(&format!("Running {}", plan.name));
        let coverage = plan.tests_repo.is_none() && !bench.request.testing.findings_only;
        let prepared = bench.prepared(index);
        let (results, took) = match &prepared {
            Ok(_) => relay.showing(plan, || bench.run(Side::New, index, plan.pick(), coverage)),
            Err(stop) => (Err(stop.clone()), Duration::ZERO),
        };
        let stopped = match &results {
            Ok(results) => results.cut_short.clone(),
            Err(Stop::NotRun(reason)) if prepared.is_ok() => Some(reason.clone()),
            Err(_) => None,
        };
        let (results, not_run) = match results {
            Ok(results) if results.cases.is_empty() => {
                let none = || format!("{} found no test to run.", plan.name);
                (Results::default(), Some(results.cut_short.unwrap_or_else(none)))
            }
            Ok(results) => (results, None),
            Err(Stop::NotRun(reason)) => (Results::default(), Some(reason)),
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
        };
        let summary = SuiteRun {
            not_run,
            left_out: results.cut_short.iter().cloned().collect(),
            notes: prepared.unwrap_or_default(),
            ms: took.as_millis() as f64,
            ..plan.summary()
        };
        // Lines that a run never got to are not known to be uncovered.
        if results.cut_short.is_none() && !results.coverage.is_empty() {
            evidence.reports.push(results.coverage);
        }
        let first = Observed::new(results.cases, results.cut_short.is_some(), took);
        let (failed, others): (Vec<_>, Vec<_>) =
            first.cases.iter().partition(|it| first.fails(&it.0));
        for (key, case) in failed.into_iter().chain(others) {
            artifacts::keep(bench, plan, Side::New, key, case, evidence);
        }
        let result =
            |(key, case): &(Key, _)| (key.clone(), naming::result(key, case, plan.source()));
        let tests = first.cases.iter().map(result).collect();
        let timed_out = |it: &Failure| it.fault == Fault::Timeout;
        let was_stopped = stopped.is_some()
            || first.failures().any(|(_, case)| case.failure.as_ref().is_some_and(timed_out));
        // Go stops its own tests a little before the limit.
        let hung = was_stopped && took >= bench.full_limit(plan) * 9 / 10;
        all.push(Ran { index, plan, first, tests, summary, stopped, hung });
    }
    Ok(all)
}

impl Ran<'_> {
    /// An extra step that cannot run leaves a note, and the first results stand.
    pub fn or_note(&mut self, found: Result<usize>, what: &str) -> Result<usize> {
        let Err(Stop::NotRun(reason)) = found else { return found };
        self.summary.notes.push(format!("{what} {reason}"));
        Ok(0)
    }

    pub fn needs_judging(&self) -> bool {
        self.stopped.is_some() || self.first.failures().next().is_some()
    }

    /// Whether the change's edits to tests can be tried out with this suite.
    pub fn can_swap_tests(&self, bench: &Bench<'_>) -> bool {
        self.plan.tests_repo.is_none() && !self.hung && !bench.tests_a_running_app(self.plan)
    }

    pub fn choice(&self) -> Choice {
        Choice::of(self.plan.pick())
    }

    pub fn record(
        &mut self,
        history: &HashMap<String, TestHistory>,
        watcher: &dyn Watcher,
        evidence: &mut Evidence,
    ) {
        let summary = &mut self.summary;
        if self.tests.is_empty() && summary.not_run.is_none() && !summary.left_out.is_empty() {
            summary.not_run = Some(summary.left_out.remove(0));
        }
        evidence.suites.push(self.summary.clone());
        for mut test in self.tests.iter().map(|(_, test)| test.clone()) {
            test.history = history.get(&test.id).copied();
            if let (Some(failure), Some(TestHistory { runs, flaky })) =
                (&mut test.failure, test.history)
            {
                failure.verdict += &format!(
                    " It is a known flaky test: it was so in {flaky} of {}.",
                    count(runs as usize, "earlier run")
                );
            }
            if test.failure.is_some() {
                watcher.test_ended(&test);
            }
            evidence.tests.push(test);
        }
    }
}
