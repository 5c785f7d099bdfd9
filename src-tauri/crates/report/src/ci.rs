//! What a report says about the PR's own CI, and about results that were made elsewhere.

use localdost_domain::{Adoption, Ci, TestCounts, words::count};

/// As plain text, for the counts under the first line.
pub fn count_lines(ci: &Ci) -> impl Iterator<Item = String> {
    let origin = ci.adopted.as_ref().map(|adoption| match adoption {
        Adoption::Workflow { .. } => "These test results come from GitHub Actions.".to_owned(),
        Adoption::File { .. } => "These test results come from an imported file.".to_owned(),
    });
    let counts @ TestCounts { passed, failed, .. } = ci.counts();
    let build = (counts.ran() > 0).then(|| {
        format!("The build ran {}: {}.", count(counts.ran(), "test"), outcomes(passed, failed))
    });
    origin.into_iter().chain(build)
}

pub fn outcomes(passed: usize, failed: usize) -> String {
    match failed {
        0 => format!("{passed} passed"),
        _ => format!("{passed} passed, {failed} failed"),
    }
}
