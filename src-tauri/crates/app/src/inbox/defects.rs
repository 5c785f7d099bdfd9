//! From a bug to its defect.

use std::collections::BTreeSet;

use localdost_connect::tracker::LABEL;
use localdost_domain::{
    ActionKind, Basis, Bug, Citation, Defect, DiffLine, Evidence, FileDiff, Kind, Result, Review,
    Run,
};

use super::symptom;
use crate::App;

pub(crate) const READING_LABEL: &str = "found by reading the code";
const EXCERPT_REACH: usize = 4;

impl App {
    /// The diffs of the files that the run's bugs cite.
    pub(crate) fn cited_diffs(&self, run: &Run) -> Result<Vec<FileDiff>> {
        let cited = run.review.bugs.iter().flat_map(|bug| &bug.citations);
        let paths: BTreeSet<String> = cited.map(|it| it.path.clone()).collect();
        self.store.diffs(&run.run_id, &Vec::from_iter(paths))
    }
}

pub(super) fn kind_of(bug: &Bug) -> ActionKind {
    let failed_each_try = bug.attempts.is_some_and(|it| it.total > 1 && it.failed == it.total);
    if bug.evidence == Evidence::Test && failed_each_try {
        ActionKind::IssueCreate
    } else {
        ActionKind::FileDefect
    }
}

/// With nothing run, only a line and an input that breaks it make a defect.
pub(super) fn is_vague(bug: &Bug) -> bool {
    bug.evidence == Evidence::Reading && (bug.citations.is_empty() || bug.steps.is_empty())
}

/// Whether a finding is a risk to security or to access, follows one up, or shares a line with one.
pub(super) fn is_security(finding_id: &str, review: &Review) -> bool {
    let checks = review.checks.iter().map(|it| (&it.id, &it.risk_ids));
    let follow_ups = checks.chain(review.questions.iter().map(|it| (&it.id, &it.risk_ids)));
    let risk_ids: Vec<&String> =
        follow_ups.filter(|(id, _)| *id == finding_id).flat_map(|(_, ids)| ids).collect();
    let bugs = review.bugs.iter().filter(|it| it.id == finding_id).flat_map(|it| &it.citations);
    let changes = review.behavior_changes.iter().filter(|it| it.id == finding_id);
    let lines: Vec<_> =
        bugs.map(|it| (&it.path, it.line)).chain(changes.map(|it| (&it.path, it.line))).collect();
    review.risks.iter().filter(|risk| matches!(risk.kind, Kind::Security | Kind::Auth)).any(
        |risk| {
            risk.id == finding_id
                || risk_ids.contains(&&risk.id)
                || risk.citations.iter().any(|it| lines.contains(&(&it.path, it.line)))
        },
    )
}

pub(super) fn of_bug(bug: &Bug, review: &Review, diffs: &[FileDiff]) -> Defect {
    let is_reading = bug.evidence == Evidence::Reading;
    Defect {
        basis: if is_reading { Basis::Reading } else { Basis::Reproduced },
        severity: bug.severity,
        labels: labels(
            bug.areas.iter().cloned().chain(is_reading.then(|| READING_LABEL.to_owned())),
        ),
        steps: bug.steps.clone(),
        expected: bug.expected.clone(),
        actual: bug.actual.clone(),
        attempts: bug.attempts,
        output: bug.output.clone(),
        citations: bug.citations.clone(),
        cause: bug.cause.clone(),
        excerpt: excerpt(bug.citations.first(), diffs),
        reproducer: bug.reproducer.clone(),
        screenshot: None,
        test_ids: review.tests_of(bug).map(|test| test.id.clone()).collect(),
        audited: None,
        notes: Vec::new(),
        reworded_notes: Vec::new(),
        symptom: symptom::of_bug(bug, review),
    }
}

/// Every defect carries our own label, first.
pub(crate) fn labels(others: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    std::iter::once(LABEL.to_owned()).chain(others).filter(|it| seen.insert(it.clone())).collect()
}

pub(crate) fn excerpt(cited: Option<&Citation>, diffs: &[FileDiff]) -> Vec<DiffLine> {
    let around = |cited: &Citation| {
        let hunks = &diffs.iter().find(|diff| diff.path == cited.path)?.hunks;
        hunks.iter().find_map(|hunk| {
            let at = hunk.lines.iter().position(|it| it.number(cited.side) == Some(cited.line))?;
            let lines = hunk.lines.iter().take(at + EXCERPT_REACH + 1);
            Some(lines.skip(at.saturating_sub(EXCERPT_REACH)).cloned().collect())
        })
    };
    cited.and_then(around).unwrap_or_default()
}
