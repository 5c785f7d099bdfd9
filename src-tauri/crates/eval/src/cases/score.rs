//! What a review of one real change achieved.

use localdost_domain::{Citation, Review, Risk, Side, TestCounts};
use serde::{Deserialize, Serialize};

use super::{Case, CaseKind, Example};
use crate::{
    Place,
    reviewer::{comment, is_scored, model_failure},
};

/// How far from a defect a citation may be.
const SLACK_LINES: u32 = 1;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CaseScore {
    pub id: String,
    pub kind: CaseKind,
    /// For a regression: a shown behavior change has a reproducer that prints the same at the base
    /// and at the fix, and something else at head.
    pub caught: Option<bool>,
    /// Of the first such change, from 1.
    pub rank: Option<usize>,
    pub examples: Vec<Example>,
    /// Why no changed code ran side by side, if none did. "Not caught" and "quiet" then say little.
    pub not_probed: Option<String>,
    /// How long the review took, with its installs.
    pub seconds: u64,
    /// For a control: no bug and no behavior change shows.
    pub quiet: Option<bool>,
    pub defects: usize,
    /// The defects with a shown risk on their lines.
    pub located: usize,
    /// The defects with a bug or a shown behavior change on their lines. That is no catch.
    pub evidence_on_lines: usize,
    pub shown_risks: usize,
    pub bugs: usize,
    pub behavior_changes: usize,
    pub tests_ran: bool,
    /// Why none did.
    pub tests_not_run: Option<String>,
    /// The comment passes all eight checks.
    pub readable: bool,
    pub incomplete: Vec<String>,
    /// Why it could not be set up, or why the model failed. It then counts as a miss.
    pub problem: Option<String>,
}

impl CaseScore {
    pub(super) fn missed(case: &Case, problem: Option<String>) -> Self {
        let kind = case.kind();
        Self {
            id: case.id.clone(),
            kind,
            caught: (kind == CaseKind::Regression).then_some(false),
            rank: None,
            examples: Vec::new(),
            not_probed: None,
            seconds: 0,
            quiet: (kind == CaseKind::Control).then_some(false),
            defects: case.faulty_lines().len(),
            located: 0,
            evidence_on_lines: 0,
            shown_risks: 0,
            bugs: 0,
            behavior_changes: 0,
            tests_ran: false,
            tests_not_run: None,
            readable: false,
            incomplete: Vec::new(),
            problem,
        }
    }

    pub(super) fn of(
        case: &Case,
        review: &Review,
        examples: Vec<Example>,
        has_model: bool,
    ) -> Self {
        let missed = Self::missed(case, model_failure(review));
        if missed.problem.is_some() {
            return missed;
        }
        let risks: Vec<&Risk> =
            review.shown_risks().filter(|risk| is_scored(risk, review, has_model)).collect();
        let changes: Vec<_> = review.behavior_changes.iter().filter(|it| it.shown).collect();
        let faulty = case.faulty_lines();
        let cited_among = |cited: Vec<Citation>| {
            let is_cited = |place: &&Place| cited.iter().any(|it| place.is_near(it, SLACK_LINES));
            faulty.iter().filter(is_cited).count()
        };
        let of_changes = changes.iter().map(|it| Citation {
            path: it.path.clone(),
            line: it.line,
            side: Side::New,
        });
        let of_bugs = review.bugs.iter().flat_map(|bug| bug.citations.clone());
        let rank = examples.iter().find(|it| it.restored).map(|it| it.rank);
        let probes = &review.probes;
        let why_not =
            probes.off_because.clone().or(probes.not_probed.first().map(|it| it.reason.clone()));
        let ran_nothing = probes.probed.is_empty() && examples.is_empty();
        Self {
            caught: missed.caught.map(|_| rank.is_some()),
            rank,
            examples,
            not_probed: ran_nothing.then(|| why_not.unwrap_or("No product code changed.".into())),
            quiet: missed.quiet.map(|_| review.bugs.is_empty() && changes.is_empty()),
            located: cited_among(risks.iter().flat_map(|risk| risk.citations.clone()).collect()),
            evidence_on_lines: cited_among(of_bugs.chain(of_changes).collect()),
            shown_risks: risks.len(),
            bugs: review.bugs.len(),
            behavior_changes: changes.len(),
            tests_ran: TestCounts::of(&review.tests).ran() > 0,
            tests_not_run: review.tests_not_run.clone(),
            readable: localdost_report::readability(&comment(review)).iter().all(|it| it.passed),
            incomplete: review.incomplete.clone(),
            ..missed
        }
    }
}
