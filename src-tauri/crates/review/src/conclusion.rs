//! Whether the check passes. Only evidence fails it, and only a whole review with tests passes it.

use localdost_domain::{Conclusion, ProbeState, Review, RiskStatus, TestCounts};

const STOPPED: &str = "The probes were stopped before their end. Check again to run them.";

pub fn conclude(review: &mut Review) {
    review.incomplete.extend((review.probes.state == ProbeState::Stopped).then(|| STOPPED.into()));
    let blocks = |severity| review.options.block_on.is_some_and(|least| severity >= least);
    for risk in &mut review.risks {
        risk.blocking = risk.shown && risk.status == RiskStatus::Confirmed && blocks(risk.severity);
    }
    let tests = TestCounts::of(&review.tests);
    let is_blocked = review.risks.iter().any(|risk| risk.blocking)
        || review.bugs.iter().any(|bug| blocks(bug.severity));
    review.conclusion = if tests.failed > 0 || is_blocked {
        Conclusion::Failure
    } else if tests.ran() > 0
        && !review.some_tests_did_not_run()
        && review.bugs.is_empty()
        && review.incomplete.is_empty()
    {
        Conclusion::Success
    } else {
        Conclusion::Neutral
    };
}
