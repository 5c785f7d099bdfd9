//! The cases of each kind, added up.

use std::fmt;

use serde::Serialize;

use super::{CaseKind, CaseScore};

/// For 95 in 100.
const Z: f64 = 1.959_964;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub kind: CaseKind,
    pub cases: usize,
    pub shown_risks: usize,
    pub rates: Vec<Rate>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rate {
    pub id: &'static str,
    pub label: &'static str,
    pub count: usize,
    pub of: usize,
    /// The 95% Wilson interval of the share.
    pub interval: [f64; 2],
}

/// Its id, its label, and what one case adds to the count and to the whole.
type Rule = (&'static str, &'static str, fn(&CaseScore) -> (usize, usize));

fn one(counts: bool) -> (usize, usize) {
    (counts.into(), 1)
}

const CAUGHT: Rule = ("caught", "Caught by a reproducer", |it| one(it.caught == Some(true)));
const FIRST: Rule = ("caughtFirst", "Caught at rank 1", |it| one(it.rank == Some(1)));
const RESTORED: Rule = ("restored", "Shown examples that the fix restored", |it| {
    (it.examples.iter().filter(|it| it.restored).count(), it.behavior_changes)
});
const NOT_REPRODUCED: Rule = ("notReproduced", "Shown reproducers that do not reproduce", |it| {
    (it.examples.iter().filter(|it| !it.reproduces).count(), it.examples.len())
});
const CHANGED: Rule = ("showsChange", "A behavior change shows", |it| one(it.behavior_changes > 0));
const PROBED: Rule =
    (
        "probed",
        "Changed code was probed",
        |it| one(it.problem.is_none() && it.not_probed.is_none()),
    );
const QUIET: Rule = ("quiet", "Quiet", |it| one(it.quiet == Some(true)));
const LOCATED: Rule = ("located", "Defects located by a risk", |it| (it.located, it.defects));
const EVIDENCE: Rule = ("evidenceOnLines", "A bug or behavior change on their lines", |it| {
    (it.evidence_on_lines, it.defects)
});
const NO_RISK: Rule =
    ("noRisk", "No risk shows", |it| one(it.problem.is_none() && it.shown_risks == 0));
const TESTED: Rule = ("testsRan", "Tests ran", |it| one(it.tests_ran));
const READABLE: Rule = ("readable", "All readability checks pass", |it| one(it.readable));

pub(super) fn of(scores: &[CaseScore]) -> Vec<Totals> {
    let kinds: [(CaseKind, &[Rule]); 3] = [
        (
            CaseKind::Regression,
            &[CAUGHT, FIRST, RESTORED, NOT_REPRODUCED, LOCATED, EVIDENCE, PROBED, TESTED, READABLE],
        ),
        (CaseKind::PullRequest, &[LOCATED, NO_RISK, READABLE]),
        (CaseKind::Control, &[QUIET, CHANGED, NOT_REPRODUCED, NO_RISK, PROBED, TESTED, READABLE]),
    ];
    let totals = |(kind, rules): (CaseKind, &[Rule])| {
        let own: Vec<_> = scores.iter().filter(|it| it.kind == kind).collect();
        let rate = |&(id, label, count): &Rule| {
            let counts = own.iter().map(|it| count(it));
            let (count, of) = counts.fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
            (of > 0).then(|| Rate { id, label, count, of, interval: wilson(count, of) })
        };
        (!own.is_empty()).then(|| Totals {
            kind,
            cases: own.len(),
            shown_risks: own.iter().map(|it| it.shown_risks).sum(),
            rates: rules.iter().filter_map(rate).collect(),
        })
    };
    kinds.into_iter().filter_map(totals).collect()
}

/// Unlike the normal interval, it holds for few cases and for a share near 0 or 1.
pub(crate) fn wilson(count: usize, of: usize) -> [f64; 2] {
    let (count, of) = (count as f64, of as f64);
    let middle = count + Z * Z / 2.0;
    let spread = Z * (count * (of - count) / of + Z * Z / 4.0).sqrt();
    [middle - spread, middle + spread].map(|it| (it / (of + Z * Z)).clamp(0.0, 1.0))
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.interval.map(|it| it * 100.0);
        write!(f, "{} of {} ({low:.0}% to {high:.0}%)", self.count, self.of)
    }
}
