//! The steps after the first report. They share the budget, and each adds to the evidence.

use localdost_domain::{ProbeState, Steps};
use localdost_runner::{Result, Stop};

use crate::{Evidence, SoFar, bench::Bench, budget::Budget, first_run::Ran, probes};

/// What a further step works with. The first run's coverage is in `evidence`.
pub(crate) struct Further<'f, 'a> {
    pub bench: &'f mut Bench<'a>,
    /// Each suite's first run at head. Empty when no test ran.
    pub ran: &'f [Ran<'a>],
    pub evidence: &'f mut Evidence,
    pub budget: Budget,
}

/// A cancel ends them, and what was found until then stands.
pub(crate) fn run(
    further: &mut Further<'_, '_>,
    targets: &probes::Targets,
    steps: &mut Steps<'_>,
    so_far: SoFar<'_>,
) {
    further.evidence.probes.state = ProbeState::Running;
    so_far(further.evidence, steps);
    let ended = each_step(further, targets, steps);
    further.evidence.probes.state =
        if ended == Err(Stop::Cancelled) { ProbeState::Stopped } else { ProbeState::Done };
}

/// Probes come first. A step that follows them needs them to leave it a part of the budget.
fn each_step(
    further: &mut Further<'_, '_>,
    targets: &probes::Targets,
    steps: &mut Steps<'_>,
) -> Result<()> {
    probes::run(further, targets, 1.0, steps)
}
