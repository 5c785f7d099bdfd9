//! The first run at head, and the record that later steps add to.

use std::{collections::HashMap, time::Instant};

use localdost_domain::{Side, SuiteRun, TestHistory, TestResult, Watcher, words::count};
use localdost_runner::{Result, Results, Stop};

use crate::{
    Evidence, artifacts,
    bench::Bench,
    naming::{self, masked},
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
}

pub(crate) fn run<'a>(
    bench: &Bench<'_>,
    plans: &'a [Plan],
    relay: &Relay<'_>,
    evidence: &mut Evidence,
) -> Result<Vec<Ran<'a>>> {
    let mut all = Vec::new();
    for (index, (plan, prepared)) in plans.iter().zip(&bench.prepared).enumerate() {
        bench.log(&format!("Running {}", plan.name));
        let started = Instant::now();
        let run = |_| relay.showing(&plan.name, || plan.suite.run(&bench.head, plan.pick(), true));
        let (results, not_run) = match prepared.clone().and_then(run) {
            Ok(results) if results.cases.is_empty() => {
                let none = || format!("{} found no test to run.", plan.name);
                (Results::default(), Some(results.cut_short.unwrap_or_else(none)))
            }
            Ok(results) => (results, None),
            Err(Stop::NotRun(reason)) => (Results::default(), Some(reason)),
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
        };
        let summary = SuiteRun {
            name: plan.name.clone(),
            whole_because: plan.whole_because.clone(),
            selected: plan.selected.clone(),
            not_run,
            left_out: results.cut_short.iter().cloned().collect(),
            notes: prepared.clone().unwrap_or_default(),
            ms: started.elapsed().as_millis() as f64,
        };
        // Lines that a run never got to are not known to be uncovered.
        if results.cut_short.is_none() && !results.coverage.is_empty() {
            evidence.reports.push(results.coverage);
        }
        let first = Observed::new(results.cases, results.cut_short.is_some());
        let (failed, others): (Vec<_>, Vec<_>) =
            first.cases.iter().partition(|it| first.fails(&it.0));
        for (key, case) in failed.into_iter().chain(others) {
            artifacts::keep(bench.request, &bench.head, Side::New, key, case, evidence);
        }
        let result = |(key, case): &(Key, _)| (key.clone(), naming::result(key, case, &plan.name));
        let tests = first.cases.iter().map(result).collect();
        all.push(Ran { index, plan, first, tests, summary });
    }
    Ok(all)
}

impl Ran<'_> {
    pub fn has_failures(&self) -> bool {
        self.first.failures().next().is_some()
    }

    pub fn choice(&self) -> Choice {
        Choice::of(self.plan.pick())
    }

    pub fn record(
        mut self,
        history: &HashMap<String, TestHistory>,
        watcher: &dyn Watcher,
        evidence: &mut Evidence,
    ) {
        let summary = &mut self.summary;
        if self.tests.is_empty() && summary.not_run.is_none() && !summary.left_out.is_empty() {
            summary.not_run = Some(summary.left_out.remove(0));
        }
        let texts =
            summary.not_run.iter_mut().chain(&mut summary.left_out).chain(&mut summary.notes);
        texts.for_each(|text| *text = masked(text));
        evidence.suites.push(self.summary);
        for (_, mut test) in self.tests {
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
