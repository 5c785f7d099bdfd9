//! The things that a tester can mark.

use std::collections::BTreeSet;

use localdost_domain::{
    Basis, BehaviorChange, Check, Citation, Defect, Error, FileDiff, Mark, Result, Risk, Run,
    Severity, Side, Verdict, steady_id, words::shorten,
};

use super::changes;
use crate::{
    evals::Missed,
    inbox::{READING_LABEL, excerpt, labels},
};

pub(super) type Titled = (String, Defect);

pub(super) enum Finding<'a> {
    Risk(&'a Risk),
    Check(&'a Check),
    Change(&'a BehaviorChange),
}

impl<'a> Finding<'a> {
    pub fn find(run: &'a Run, id: &str, verdict: Verdict) -> Result<Self> {
        let review = &run.review;
        let risk = || review.risks.iter().find(|risk| risk.id == id).map(Self::Risk);
        let (found, what) = match verdict {
            Verdict::NotARisk => (risk(), "risk"),
            Verdict::Intended | Verdict::Bug => (
                review.behavior_changes.iter().find(|it| it.id == id).map(Self::Change),
                "behavior change",
            ),
            Verdict::Pass | Verdict::Fail | Verdict::Blocked => (
                review.checks.iter().find(|it| it.id == id).map(Self::Check).or_else(risk),
                "thing to try",
            ),
        };
        match found {
            Some(Self::Check(Check { result: Some(result), .. })) => Err(Error::bad_input(
                format!("A test has settled this item, so it cannot be ticked. {}", result.note),
                "To get a new result, check the change again.",
            )),
            Some(found) => Ok(found),
            None => Err(Error::not_found(
                format!("Run {:.8} has no {what} with the id `{id}`.", run.run_id),
                format!("See the ids with `localdost run show {:.8} --format json`.", run.run_id),
            )
            .window_message("This run no longer has that item.")
            .window_hint("Reload the page to see what it has now.")),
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

    pub fn risks(&self, run: &'a Run) -> Vec<&'a Risk> {
        match self {
            Self::Risk(risk) => vec![risk],
            Self::Check(check) => {
                run.review.risks.iter().filter(|it| check.risk_ids.contains(&it.id)).collect()
            }
            Self::Change(_) => Vec::new(),
        }
    }

    /// The files of its code: those that its risks cite, or else its area's product code.
    pub fn paths(&self, run: &Run) -> Vec<String> {
        let cited = self.risks(run).into_iter().flat_map(|risk| &risk.citations);
        let mut paths: BTreeSet<&String> = cited.map(|it| &it.path).collect();
        match self {
            Self::Change(change) => _ = paths.insert(&change.path),
            Self::Check(check) if paths.is_empty() => {
                let own = run
                    .review
                    .files
                    .iter()
                    .filter(|it| it.area == check.area && it.class.is_product_code());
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
            return changes::fingerprint(change);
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

    pub fn defect(&self, run: &'a Run, mark: &Mark, diffs: &[FileDiff]) -> Titled {
        let risks = self.risks(run);
        let said = mark.note.clone().unwrap_or_else(|| "It did not work as expected.".to_owned());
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
        };
        let (title, area) = match self {
            Self::Risk(risk) => {
                defect.steps = vec![format!(
                    "Try {}, and look for this problem: {}",
                    risk.area, risk.user_impact
                )];
                (risk.title.clone(), Some(&risk.area))
            }
            Self::Check(check) => {
                let start = check.start_at.iter().map(|at| format!("Start at {at}."));
                let data = check.test_data.iter().map(|data| format!("Test data: {data}"));
                defect.steps = start.chain(check.steps.iter().cloned()).chain(data).collect();
                defect.expected = check.expected.clone().unwrap_or(defect.expected);
                (format!("Failed by hand: {}", check.title), Some(&check.area))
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
                let file = run.review.files.iter().find(|file| file.stat.path == change.path);
                let title = if change.is_probed() {
                    format!("{}: {}", change.title, change.input)
                } else {
                    format!("A new result for {}", change.input)
                };
                (title, file.map(|file| &file.area))
            }
        };
        let reading = (defect.basis == Basis::Reading).then(|| READING_LABEL.to_owned());
        defect.labels = labels(area.cloned().into_iter().chain(reading));
        defect.excerpt = excerpt(defect.citations.first(), diffs);
        (shorten(&title, 200), defect)
    }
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
