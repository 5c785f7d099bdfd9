//! The things that a tester can mark.

use std::collections::BTreeSet;

use localdost_domain::{
    Basis, BehaviorChange, Bug, Check, Citation, Defect, Error, Evidence, FileDiff, Mark, MarkKind,
    Result, Review, Risk, Run, Severity, Side, steady_id, words::shorten,
};

use super::changes;
use crate::{
    evals::Missed,
    inbox::{READING_LABEL, excerpt, labels},
};

pub(super) const NO_NOTE: &str = "It did not work as expected.";

pub(super) type Titled = (String, Defect);

#[derive(Clone, Copy)]
pub(super) enum Finding<'a> {
    Risk(&'a Risk),
    Check(&'a Check),
    Change(&'a BehaviorChange),
}

impl<'a> Finding<'a> {
    /// All that can take this kind of mark.
    pub fn all(review: &'a Review, kind: MarkKind) -> Vec<Self> {
        let risks = review.risks.iter().map(Self::Risk);
        match kind {
            MarkKind::Dismissal => risks.collect(),
            MarkKind::ByHand => review.checks.iter().map(Self::Check).chain(risks).collect(),
            MarkKind::Behavior => review.behavior_changes.iter().map(Self::Change).collect(),
        }
    }

    pub fn find(run: &'a Run, id: &str, kind: MarkKind) -> Result<Self> {
        let found = Self::all(&run.review, kind).into_iter().find(|finding| finding.id() == id);
        found.ok_or_else(|| {
            let what = match kind {
                MarkKind::Dismissal => "risk",
                MarkKind::ByHand => "thing to try",
                MarkKind::Behavior => "behavior change",
            };
            Error::not_found(
                format!("Run {:.8} has no {what} with the id `{id}`.", run.run_id),
                format!("See the ids with `localdost run show {:.8} --format json`.", run.run_id),
            )
            .window_message("This run no longer has that item.")
            .window_hint("Reload the page to see what it has now.")
        })
    }

    pub fn check_it_is_open(&self) -> Result<()> {
        let Self::Check(Check { result: Some(result), .. }) = self else { return Ok(()) };
        Err(Error::bad_input(
            format!("A test has settled this item, so it cannot be ticked. {}", result.note),
            "To get a new result, check the change again.",
        ))
    }

    pub fn id(&self) -> &'a str {
        match self {
            Self::Risk(risk) => &risk.id,
            Self::Check(check) => &check.id,
            Self::Change(change) => &change.id,
        }
    }

    pub fn title(&self) -> &'a str {
        match self {
            Self::Risk(risk) => &risk.title,
            Self::Check(check) => &check.title,
            Self::Change(change) => &change.title,
        }
    }

    pub fn test_id(&self) -> Option<String> {
        if let Self::Change(change) = self { change.test_id.clone() } else { None }
    }

    pub fn risks(&self, review: &'a Review) -> Vec<&'a Risk> {
        match self {
            Self::Risk(risk) => vec![risk],
            Self::Check(check) => {
                review.risks.iter().filter(|risk| check.risk_ids.contains(&risk.id)).collect()
            }
            Self::Change(_) => Vec::new(),
        }
    }

    /// The files of its code: those that it cites, or else its area's product code.
    pub fn paths(&self, review: &'a Review) -> Vec<String> {
        let cited = self.risks(review).into_iter().flat_map(|risk| &risk.citations);
        let mut paths: BTreeSet<&String> = cited.map(|citation| &citation.path).collect();
        match self {
            Self::Change(change) => _ = paths.insert(&change.path),
            Self::Check(check) if paths.is_empty() => {
                let of_area = review.files.iter().filter(|file| file.area == check.area);
                let own = of_area.filter(|file| file.class.is_product_code());
                paths.extend(own.map(|file| &file.stat.path));
            }
            _ => {}
        }
        paths.into_iter().cloned().collect()
    }

    /// What the review would have missed if this were a bug. `None` when a shown risk led to it.
    pub fn missed(&self, run: &Run, diffs: &[FileDiff]) -> Option<Missed> {
        let mut shown = run.review.shown_risks();
        let (was_shown, citations) = match self {
            Self::Risk(_) => return None,
            Self::Check(check) => (shown.any(|risk| check.risk_ids.contains(&risk.id)), Vec::new()),
            Self::Change(change) => {
                let cited = cite(change, diffs);
                (shown.any(|risk| risk.citations.contains(&cited)), vec![cited])
            }
        };
        (!was_shown).then(|| Missed { title: self.title().to_owned(), citations })
    }

    /// It holds when lines only move or are laid out anew.
    pub fn fingerprint(&self, diffs: &[FileDiff]) -> String {
        // A model words the same values differently on each push.
        if let Self::Change(change @ BehaviorChange { by_reading: false, .. }) = self {
            return changes::values_fingerprint(&change.before, &change.after);
        }
        let lines = diffs.iter().flat_map(|diff| &diff.hunks).flat_map(|hunk| &hunk.lines);
        let added = lines.clone().filter(|line| line.old.is_none());
        let removed = lines.filter(|line| line.new.is_none());
        let [added, removed]: [String; 2] = [
            added.flat_map(|line| line.text.split_whitespace()).collect(),
            removed.flat_map(|line| line.text.split_whitespace()).collect(),
        ];
        steady_id("code", &[&added, &removed])
    }

    /// What a Fail or a This is a bug adds to the run's bugs.
    pub fn bug(&self, review: &'a Review, mark: &Mark, diffs: &[FileDiff]) -> Bug {
        let (title, defect) = self.defect(review, mark, diffs);
        Bug {
            id: bug_id(self.id()),
            title,
            severity: defect.severity,
            areas: Vec::from_iter(self.area(review).cloned()),
            expected: defect.expected,
            actual: defect.actual,
            steps: defect.steps,
            evidence: Evidence::Tester,
            output: String::new(),
            attempts: None,
            citations: defect.citations,
            report: None,
            reproducer: defect.reproducer,
            filed: None,
            functions: Vec::new(),
            cause: None,
        }
    }

    fn area(&self, review: &'a Review) -> Option<&'a String> {
        match self {
            Self::Risk(risk) => Some(&risk.area),
            Self::Check(check) => Some(&check.area),
            Self::Change(change) => {
                let file = review.files.iter().find(|file| file.stat.path == change.path);
                file.map(|file| &file.area)
            }
        }
    }

    pub fn defect(&self, review: &'a Review, mark: &Mark, diffs: &[FileDiff]) -> Titled {
        let risks = self.risks(review);
        let said = mark.note.clone().unwrap_or_else(|| NO_NOTE.to_owned());
        let mut defect = Defect {
            cause: None,
            basis: Basis::ByHand,
            severity: risks.iter().map(|risk| risk.severity).max().unwrap_or(Severity::Medium),
            labels: Vec::new(),
            steps: Vec::new(),
            expected: "The problem does not occur.".to_owned(),
            actual: said,
            attempts: None,
            output: String::new(),
            citations: risks.first().map(|risk| risk.citations.clone()).unwrap_or_default(),
            excerpt: Vec::new(),
            reproducer: None,
            screenshot: mark.screenshot.clone(),
            test_ids: Vec::from_iter(self.test_id()),
            audited: None,
            notes: Vec::new(),
            reworded_notes: Vec::new(),
            symptom: Default::default(),
        };
        let title = match self {
            Self::Risk(risk) => {
                defect.steps = vec![format!(
                    "Try {}, and look for this problem: {}",
                    risk.area, risk.user_impact
                )];
                risk.title.clone()
            }
            Self::Check(check) => {
                let start = check.start_at.iter().map(|at| format!("Start at {at}."));
                let data = check.test_data.iter().map(|data| format!("Test data: {data}"));
                defect.steps = start.chain(check.steps.iter().cloned()).chain(data).collect();
                defect.expected = check.expected.clone().unwrap_or(defect.expected);
                format!("Failed by hand: {}", check.title)
            }
            Self::Change(change) => {
                defect.basis =
                    if change.by_reading { Basis::Reading } else { Basis::BehaviorChange };
                defect.reproducer = change.reproducer.clone();
                defect.steps = std::iter::once(format!("Run {}.", change.input))
                    .chain(mark.note.clone())
                    .collect();
                (defect.expected, defect.actual) = (change.before.clone(), change.after.clone());
                defect.citations = vec![cite(change, diffs)];
                if change.is_probed() {
                    format!("{}: {}", change.title, change.input)
                } else {
                    format!("A new result for {}", change.input)
                }
            }
        };
        let reading = (defect.basis == Basis::Reading).then(|| READING_LABEL.to_owned());
        defect.labels = labels(self.area(review).cloned().into_iter().chain(reading));
        defect.excerpt = excerpt(defect.citations.first(), diffs);
        (shorten(&title, 200), defect)
    }
}

/// The id of the bug that a tester's mark makes of a finding.
pub(super) fn bug_id(finding_id: &str) -> String {
    steady_id("bug", &[finding_id])
}

fn cite(change: &BehaviorChange, diffs: &[FileDiff]) -> Citation {
    let at = |side| Citation { path: change.path.clone(), line: change.line, side };
    let is_added = excerpt(Some(&at(Side::New)), diffs)
        .iter()
        .any(|it| it.changed() == Some((Side::New, change.line)));
    if is_added {
        at(Side::New)
    } else {
        change.citations.first().cloned().unwrap_or(at(Side::Old))
    }
}
