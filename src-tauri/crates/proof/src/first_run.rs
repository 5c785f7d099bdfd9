//! Each test's first result at head, and the record that later steps add to.

use std::{
    collections::{HashMap, HashSet},
    mem,
    rc::Rc,
    time::Duration,
};

use localdost_domain::{BaseOutcome, Blame, Side};
use localdost_runner::{Case, Failure, Fault, Result, Results, Stop};

use crate::{
    Evidence, artifacts,
    bench::Bench,
    missing::Gone,
    observed::{Choice, Key, Observed},
    relay::Relay,
    select::Plan,
    verdict::{Ruling, Verdict},
};

pub(crate) struct Ran<'a> {
    /// Of its plan.
    pub index: usize,
    pub plan: &'a Plan,
    pub first: Observed,
    pub rulings: HashMap<Key, Ruling>,
    /// For passed tests in the files that the change edits.
    pub on_base: HashMap<Key, BaseOutcome>,
    /// The tests that ran on the base and do not run here.
    pub gone: Vec<Gone>,
    /// Why it could not be installed.
    pub not_installed: Option<String>,
    /// Why its last run did not come to its end.
    pub stopped: Option<String>,
    /// Whether it was stopped at its time limit.
    pub hung: bool,
    /// Whether `first` comes from one run, so that each test ran after the same ones as usual.
    pub is_in_order: bool,
    /// What keeps it from being a whole pass, and what is only worth knowing, in whole sentences.
    pub left_out: Vec<String>,
    pub notes: Vec<String>,
    /// The tests that it has been asked for so far.
    asked: Option<Choice>,
    touched_files: bool,
    whole_base: Option<Result<Rc<Observed>, String>>,
}

impl<'a> Ran<'a> {
    pub fn of_each(plans: &'a [Plan]) -> Vec<Self> {
        let new = |(index, plan)| Self {
            index,
            plan,
            first: Observed::default(),
            rulings: HashMap::new(),
            on_base: HashMap::new(),
            gone: Vec::new(),
            not_installed: None,
            stopped: None,
            hung: false,
            is_in_order: true,
            left_out: Vec::new(),
            notes: Vec::new(),
            asked: None,
            touched_files: false,
            whole_base: None,
        };
        plans.iter().enumerate().map(new).collect()
    }

    /// Runs the tests that reach the change, and returns how many have a result.
    pub fn run_first(
        &mut self,
        bench: &mut Bench<'_>,
        relay: &Relay<'_>,
        evidence: &mut Evidence,
    ) -> Result<usize> {
        match bench.prepared(self.index) {
            Ok(notes) => self.notes = notes,
            Err(Stop::NotRun(reason)) => {
                self.not_installed = Some(reason);
                return Ok(0);
            }
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
        }
        let Some(choice) = self.plan.first_choice() else { return Ok(0) };
        self.run(bench, relay, &choice, evidence)?;
        Ok(self.first.cases.len())
    }

    /// After a hang, the rest would only wait behind the same test.
    pub fn has_more(&self) -> bool {
        self.not_installed.is_none() && !self.hung && self.asked != Some(self.plan.choice())
    }

    /// Runs the other tests, and returns how many more have a result.
    pub fn run_rest(
        &mut self,
        bench: &mut Bench<'_>,
        relay: &Relay<'_>,
        evidence: &mut Evidence,
    ) -> Result<usize> {
        if !self.has_more() {
            return Ok(0);
        }
        // A failure or a written file may hang on the order, which only a whole run has.
        let is_clean =
            self.first.failures().next().is_none() && self.stopped.is_none() && !self.touched_files;
        let choice = match &self.asked {
            Some(Choice::Files(files)) if is_clean => Choice::AllBut(files.clone()),
            _ => Choice::All,
        };
        let before = self.first.cases.len();
        self.run(bench, relay, &choice, evidence)?;
        Ok(self.first.cases.len().saturating_sub(before))
    }

    fn run(
        &mut self,
        bench: &mut Bench<'_>,
        relay: &Relay<'_>,
        choice: &Choice,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let plan = self.plan;
        bench.log(&format!("Running {}", plan.name));
        bench.limit = None;
        let coverage = plan.tests_repo.is_none() && !bench.request.testing.findings_only;
        let run = || bench.run(Side::New, self.index, choice.pick(), coverage);
        let ((results, took), seen_live) = relay.showing(plan, run);
        let is_cancelled = matches!(results, Err(Stop::Cancelled));
        let mut results = results.unwrap_or_else(|stop| match stop {
            Stop::NotRun(reason) => Results { cut_short: Some(reason), ..Results::default() },
            Stop::Cancelled => {
                let cut_short = Some(format!("{} was stopped before its end.", plan.name));
                Results { cases: seen_live, cut_short, ..Results::default() }
            }
        });
        self.stopped = results.cut_short.clone();
        self.touched_files = results.touched_files;
        // Lines that a run never got to are not known to be uncovered.
        if results.cut_short.is_none() && !results.coverage.is_empty() {
            evidence.reports.push(mem::take(&mut results.coverage));
        }
        let seen = bench.observed(self.index, results, took);
        self.hung = has_hung(&seen, bench.full_limit(plan));
        let (failed, others): (Vec<_>, Vec<_>) =
            seen.cases.iter().partition(|(key, _)| seen.fails(key));
        for (key, case) in failed.into_iter().chain(others) {
            artifacts::keep(bench, plan, Side::New, key, case, evidence);
        }
        self.add(seen, choice);
        if is_cancelled { Err(Stop::Cancelled) } else { Ok(()) }
    }

    /// A later run's results replace the earlier ones, but for failures that are proven already.
    fn add(&mut self, later: Observed, choice: &Choice) {
        self.rulings.retain(|key, ruling| match ruling.blame() {
            Some(Blame::Regression) => true,
            Some(Blame::Flaky) => !later.fails(key),
            Some(Blame::NewTest) => !later.passes(key),
            _ => false,
        });
        let is_whole = later.is_finished() && *choice == Choice::All;
        let rerun_files: HashSet<&str> =
            later.cases.iter().map(|(key, _)| key.id.file.as_str()).collect();
        let is_replaced = |key: &Key| {
            let is_rerun = !later.is_cut_short && rerun_files.contains(key.id.file.as_str());
            is_rerun || later.has(key) || (is_whole && self.first.fails(key))
        };
        let kept: Vec<(Key, Case)> = (self.first.cases.iter())
            .filter(|(key, _)| self.rulings.contains_key(key) || !is_replaced(key))
            .cloned()
            .collect();
        let took = self.first.took + later.took;
        self.is_in_order = kept.iter().all(|(key, _)| later.has(key));
        self.first = Observed { took, ..later };
        for (key, case) in kept {
            self.first.put(key, case);
        }
        self.whole_base = None;
        self.asked = Some(match choice {
            Choice::AllBut(_) => Choice::All,
            other => other.clone(),
        });
    }

    /// What runs all the tests that it has been asked for.
    pub fn choice(&self) -> Choice {
        self.asked.clone().unwrap_or_else(|| self.plan.choice())
    }

    /// The base's results for [`Self::choice`], or why there are none. It runs once.
    pub fn whole_base(&mut self, bench: &mut Bench<'_>) -> Result<Result<Rc<Observed>, String>> {
        if let Some(known) = &self.whole_base {
            return Ok(known.clone());
        }
        bench.log(&format!("Running {} on the base", self.plan.name));
        let limit = bench.limit.take();
        let base = bench.observe(Side::Old, self.index, &self.choice())?;
        bench.limit = limit;
        Ok(self.whole_base.insert(base.map(Rc::new)).clone())
    }

    /// Without running anything.
    pub fn known_base(&self) -> Option<Rc<Observed>> {
        self.whole_base.clone()?.ok()
    }

    /// Gives each result the key that the suite's names now call for. Returns the changed keys.
    pub fn rename(&mut self, bench: &Bench<'_>) -> HashMap<Key, Key> {
        let names = bench.names(self.index);
        let renamed = self.first.renamed(names);
        let pairs = self.first.cases.iter().zip(&renamed.cases);
        let changed: HashMap<Key, Key> = pairs
            .filter(|((old, _), (new, _))| old != new)
            .map(|((old, _), (new, _))| (old.clone(), new.clone()))
            .collect();
        let rulings = mem::take(&mut self.rulings).into_iter();
        self.rulings = rulings
            .map(|(key, ruling)| (changed.get(&key).cloned().unwrap_or(key), ruling))
            .collect();
        self.first = renamed;
        if let Some(Ok(base)) = &mut self.whole_base {
            *base = Rc::new(base.renamed(names));
        }
        changed
    }

    pub fn unjudged(&self) -> Vec<Key> {
        let failed = self.first.failures().map(|(key, _)| key);
        failed.filter(|key| !self.rulings.contains_key(key)).cloned().collect()
    }

    /// The first run's failure of a test that failed in it.
    pub fn failure(&self, key: &Key) -> Failure {
        self.first.case(key).and_then(|case| case.failure.clone()).unwrap_or_default()
    }

    /// For a failure that no test reported.
    pub fn add_failure(&mut self, key: Key, failure: Failure, verdict: Verdict) {
        self.first.put(key.clone(), Case::failed(key.id.clone(), failure));
        self.rulings.insert(key, Ruling::Failed(verdict));
    }

    /// An extra step that cannot run leaves a note, and the first results stand.
    pub fn or_note(&mut self, found: Result<usize>, what: &str) -> Result<usize> {
        let Err(Stop::NotRun(reason)) = found else { return found };
        self.notes.push(format!("{what} {reason}"));
        Ok(0)
    }

    /// Whether the change's edits to tests can be tried out with this suite.
    pub fn can_swap_tests(&self, bench: &Bench<'_>) -> bool {
        self.not_installed.is_none()
            && self.plan.tests_repo.is_none()
            && !self.plan.suite.only_lints()
            && !self.hung
            && !bench.tests_a_running_app(self.plan)
    }
}

fn has_hung(seen: &Observed, limit: Duration) -> bool {
    let mut faults = seen.failures().filter_map(|(_, case)| Some(case.failure.as_ref()?.fault));
    let was_stopped = seen.is_cut_short || faults.any(|fault| fault == Fault::Timeout);
    // Go stops its own tests a little before the limit.
    was_stopped && seen.took >= limit * 9 / 10
}
