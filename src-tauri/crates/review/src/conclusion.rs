//! Whether the check passes. Only evidence fails it, and only a whole review with tests passes it.

use localdost_domain::{Conclusion, ProbeState, Review, RiskStatus, TestCounts, TestsState};

const TESTS_STOPPED: &str = "The tests were stopped before their end. Check again to run them.";
const PROBES_STOPPED: &str = "The probes were stopped before their end. Check again to run them.";

pub fn conclude(review: &mut Review) {
    if let Some(stopped) = what_was_stopped(review)
        && !review.incomplete.iter().any(|reason| reason == stopped)
    {
        review.incomplete.push(stopped.to_owned());
    }
    let blocks = |severity| review.options.block_on.is_some_and(|least| severity >= least);
    for index in 0..review.risks.len() {
        let risk = &review.risks[index];
        let stands = risk.shown && !review.is_dismissed(&risk.id);
        review.risks[index].blocking =
            stands && risk.status == RiskStatus::Confirmed && blocks(risk.severity);
    }
    let tests = TestCounts::of(&review.tests);
    let is_blocked = review.risks.iter().any(|risk| risk.blocking)
        || review.standing_bugs().any(|bug| blocks(bug.severity));
    review.conclusion = if tests.failed > 0 || is_blocked {
        Conclusion::Failure
    } else if tests.ran() > 0
        && review.ran_every_test()
        && review.standing_bugs().next().is_none()
        && review.failures_to_try_again().next().is_none()
        && review.incomplete.is_empty()
    {
        Conclusion::Success
    } else {
        Conclusion::Neutral
    };
}

fn what_was_stopped(review: &Review) -> Option<&'static str> {
    if review.tests_state == TestsState::Stopped {
        return Some(TESTS_STOPPED);
    }
    (review.probes.state == ProbeState::Stopped).then_some(PROBES_STOPPED)
}
