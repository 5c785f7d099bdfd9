//! Puts one fault into a checkout, runs the tests that reach it, and takes it out again.

use std::time::Duration;

use localdost_runner::{Result, Status, Stop};

use super::plan::{Mutant, Trial};
use crate::{
    budget::Clock,
    checkout::Checkout,
    observed::{Observed, is_unloaded},
    select::Plan,
    volatile::Names,
};

const SHORTEST_RUN: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    Noticed,
    /// So many tests passed.
    Survived(usize),
    /// They also pass with a crash before the line.
    Unreached,
    /// It did not compile, the time ran out, or nothing shows that a test gets there.
    Unknown,
}

pub(super) struct Rig<'r, 'a> {
    pub checkout: &'r mut Checkout<'a>,
    pub plans: &'r [Plan],
    /// For each plan, the longest that a run takes when nothing hangs.
    pub limits: &'r [Duration],
    pub clock: Clock,
}

impl Rig<'_, '_> {
    pub fn has_time(&self) -> bool {
        self.clock.left() >= SHORTEST_RUN
    }

    /// Fails only when it is cancelled, or the checkout cannot be put right again.
    pub fn judge(&mut self, mutant: &Mutant) -> Result<Fate> {
        let fate = self.try_out(mutant);
        self.checkout.workspace.write(&mutant.path, mutant.source.as_bytes())?;
        fate
    }

    fn try_out(&mut self, mutant: &Mutant) -> Result<Fate> {
        self.checkout
            .workspace
            .log(&format!("\n== Trying a fault at {}:{} ==", mutant.path, mutant.mutation.line));
        let faulty = mutant.mutation.apply(&mutant.source);
        let fate = self.with(mutant, &faulty)?;
        if mutant.is_covered || !matches!(fate, Fate::Survived(_)) {
            return Ok(fate);
        }
        let Some(trap) = mutant.mutation.trap(&mutant.source) else { return Ok(Fate::Unknown) };
        Ok(match self.with(mutant, &trap)? {
            Fate::Noticed => fate,
            Fate::Survived(_) => Fate::Unreached,
            _ => Fate::Unknown,
        })
    }

    fn with(&mut self, mutant: &Mutant, text: &str) -> Result<Fate> {
        self.checkout.workspace.write(&mutant.path, text.as_bytes())?;
        self.checkout.rebuild_within(self.clock.left())?;
        if self.checkout.built.is_err() {
            return Ok(Fate::Unknown);
        }
        for trial in mutant.nearest.iter().chain(&mutant.reaching) {
            if let Some(fate) = self.objection(trial)? {
                return Ok(fate);
            }
        }
        Ok(Fate::Survived(mutant.reaching.iter().map(|it| it.tests.len()).sum()))
    }

    /// `None` when each of its tests passed.
    pub fn objection(&self, trial: &Trial) -> Result<Option<Fate>> {
        let (usual, left) = (self.limits[trial.plan], self.clock.left());
        if left < SHORTEST_RUN {
            return Ok(Some(Fate::Unknown));
        }
        let (workspace, suite) = (&self.checkout.workspace, &self.plans[trial.plan].suite);
        let seen = match workspace.within(Some(usual.min(left)), || {
            workspace.run_tests(&**suite, trial.choice.pick(), false)
        }) {
            Ok(results) => Observed::new(results, &Names::default(), Duration::ZERO),
            Err(Stop::NotRun(_)) => Observed::default(),
            Err(Stop::Cancelled) => return Err(Stop::Cancelled),
        };
        let cases = || trial.tests.iter().map(|key| seen.case(key));
        let has_failed =
            cases().flatten().any(|it| it.status == Status::Failed && !is_unloaded(it));
        Ok(match () {
            () if trial.tests.iter().all(|key| seen.passes(key)) => None,
            // Our own clock may have stopped the test that shows as failed.
            () if self.clock.left().is_zero() => Some(Fate::Unknown),
            () if has_failed || seen.is_cut_short => Some(Fate::Noticed),
            () => Some(Fate::Unknown),
        })
    }
}
