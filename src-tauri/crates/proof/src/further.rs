//! The steps after the first report. They share the budget, and each adds to the evidence.

use localdost_domain::{ProbeState, Steps, words::count};
use localdost_runner::{Result, Stop};

use crate::{
    Evidence, SoFar, Suspect, bench::Bench, budget::Budget, first_run::Ran, mutants, probes,
    written,
};

/// What a further step works with. The first run's coverage is in `evidence`.
pub(crate) struct Further<'f, 'a> {
    pub bench: &'f mut Bench<'a>,
    /// Each suite's first run at head. Empty when no test ran.
    pub ran: &'f [Ran<'a>],
    pub evidence: &'f mut Evidence,
    pub budget: Budget,
}

/// What there is for each step to do.
pub(crate) struct Work {
    pub suspects: Vec<Suspect>,
    pub targets: probes::Targets,
    pub mutants: Vec<mutants::Mutant>,
}

impl Work {
    pub fn is_empty(&self) -> bool {
        self.suspects.is_empty() && self.targets.groups.is_empty() && self.mutants.is_empty()
    }
}

/// A cancel ends them, and what was found until then stands.
pub(crate) fn run(
    further: &mut Further<'_, '_>,
    work: &Work,
    steps: &mut Steps<'_>,
    so_far: SoFar<'_>,
) {
    further.evidence.probes.state = ProbeState::Running;
    so_far(further.evidence, steps);
    let ended = each_step(further, work, steps, so_far);
    further.evidence.probes.state =
        if ended == Err(Stop::Cancelled) { ProbeState::Stopped } else { ProbeState::Done };
}

/// Each step leaves a part of the budget to those after it, and what it does not use.
fn each_step(
    further: &mut Further<'_, '_>,
    work: &Work,
    steps: &mut Steps<'_>,
    so_far: SoFar<'_>,
) -> Result<()> {
    let adviser = further.bench.request.adviser;
    let (has_probes, has_mutants) = (!work.targets.groups.is_empty(), !work.mutants.is_empty());
    if let Some(adviser) = adviser.filter(|_| !work.suspects.is_empty()) {
        let part = if has_probes { 1.0 / 3.0 } else { 2.0 / 3.0 };
        written::run(further, adviser, &work.suspects, part, steps)?;
    }
    if has_probes {
        probes::run(further, &work.targets, if has_mutants { 0.75 } else { 1.0 }, steps)?;
    }
    let changes = further.evidence.behavior_changes.iter_mut();
    let mut shown: Vec<_> = changes.filter(|it| it.shown).collect();
    if let Some(adviser) = adviser.filter(|_| !shown.is_empty()) {
        let judged = count(shown.len(), "difference");
        steps.run("Judge behavior changes", || adviser.judge(&mut shown), |()| judged);
    }
    if has_mutants {
        if !shown.is_empty() || !further.evidence.written.is_empty() {
            so_far(further.evidence, steps);
        }
        mutants::run(further, &work.mutants, steps)?;
    }
    Ok(())
}
