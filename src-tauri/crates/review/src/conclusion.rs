//! Whether the check passes. Only evidence fails it, and only a whole review with tests passes it.

use localdost_domain::{
    Conclusion, Content, FileChange, ProbeState, Review, RiskStatus, TestCounts,
};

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

pub(crate) fn unread_reason(file: &FileChange) -> Option<String> {
    let path = &file.stat.path;
    file.stat.is_unread().then(|| match file.stat.content {
        Content::TooLarge => format!("{path} is too large to read, so it was not reviewed."),
        Content::Binary => {
            format!("{path} is code that git takes for binary, so it was not reviewed.")
        }
        _ => format!("The content of {path} could not be read, so it was not reviewed."),
    })
}
