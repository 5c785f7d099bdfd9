//! The figures of an eval, each the median of its runs, against their targets.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{FixtureFacts, FixtureResult, FixtureScore};

pub(crate) const PRECISION: &str = "precision";
pub(crate) const RECALL: &str = "recall";
pub(crate) const HITS: &str = "mustNotFlagHits";
pub(crate) const VERIFIER_LOSS: &str = "verifierRecallLoss";
pub(crate) const BEFORE_VERIFIER: &str = "precisionBeforeVerifier";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Metric {
    pub id: String,
    pub label: String,
    /// `None` when there was nothing to count.
    pub value: Option<f64>,
    /// The value with its counts, such as `0.89 (8 of 9)`.
    pub text: String,
    pub target: Option<String>,
    /// `None` with no target or no value, and when the model failed on any fixture.
    pub met: Option<bool>,
    pub higher_is_better: bool,
}

#[derive(Clone, Copy)]
enum Goal {
    /// A share, and the least that will do.
    Share(Option<f64>),
    /// A count, and the most that will do.
    AtMost(usize),
    All,
}

struct Rule {
    id: &'static str,
    label: &'static str,
    goal: Goal,
    needs_verifier: bool,
    /// What one fixture adds to the part, and to the whole.
    count: fn(&FixtureFacts, &FixtureScore) -> (usize, usize),
}

fn among<T>(items: &[T], counts: impl Fn(&T) -> bool) -> (usize, usize) {
    (items.iter().filter(|item| counts(item)).count(), items.len())
}

const RULES: [Rule; 8] = [
    Rule {
        id: PRECISION,
        label: "Precision",
        goal: Goal::Share(Some(0.8)),
        needs_verifier: false,
        count: |_, score| (score.after_verifier.right, score.after_verifier.judged),
    },
    Rule {
        id: RECALL,
        label: "Recall",
        goal: Goal::Share(Some(0.7)),
        needs_verifier: false,
        count: |_, score| among(&score.finds, |it| it.found),
    },
    Rule {
        id: "controlFalsePositives",
        label: "False positives on negative controls",
        goal: Goal::AtMost(0),
        needs_verifier: false,
        count: |facts, score| {
            if facts.is_control() { (score.after_verifier.judged, 1) } else { (0, 0) }
        },
    },
    Rule {
        id: VERIFIER_LOSS,
        label: "Verifier recall loss",
        goal: Goal::AtMost(1),
        needs_verifier: true,
        count: |_, score| among(&score.finds, |it| it.found_before_verifier && !it.found),
    },
    Rule {
        id: HITS,
        label: "Must-not-flag hits",
        goal: Goal::AtMost(0),
        needs_verifier: false,
        count: |_, score| among(&score.hits, |hit| *hit),
    },
    Rule {
        id: "coverageComplete",
        label: "Coverage complete",
        goal: Goal::All,
        needs_verifier: false,
        count: |_, score| (score.is_complete().into(), 1),
    },
    Rule {
        id: BEFORE_VERIFIER,
        label: "Precision before the verifier",
        goal: Goal::Share(None),
        needs_verifier: true,
        count: |_, score| (score.before_verifier.right, score.before_verifier.judged),
    },
    Rule {
        id: "located",
        label: "Faulty lines cited, in any words",
        goal: Goal::Share(None),
        needs_verifier: false,
        count: |_, score| among(&score.finds, |it| it.located),
    },
];

/// `broken` fixtures count against the coverage. So does a review whose model failed, which counts
/// for nothing else: it is neither a miss nor a clean control.
pub(crate) fn of(fixtures: &[FixtureResult], broken: usize, verified: bool) -> Vec<Metric> {
    let runs = fixtures.first().map_or(1, |it| it.runs.len());
    let has_failures = fixtures.iter().any(FixtureResult::has_model_failure);
    let metric = |rule: &Rule| {
        let is_coverage = matches!(rule.goal, Goal::All);
        let in_run = |run: usize| {
            let start = (0, if is_coverage { broken } else { 0 });
            let counted =
                fixtures.iter().filter(|it| is_coverage || it.runs[run].model_failure.is_none());
            let counts = counted.map(|it| (rule.count)(&it.facts, &it.runs[run]));
            counts.fold(start, |sum, (part, whole)| (sum.0 + part, sum.1 + whole))
        };
        let applies =
            |(_, whole): &(usize, usize)| *whole > 0 && (verified || !rule.needs_verifier);
        let mut metric = rule.metric(&(0..runs).map(in_run).filter(applies).collect::<Vec<_>>());
        if has_failures {
            // A median would hide a run that failed, so the coverage is missed outright.
            metric.met = is_coverage.then_some(false);
            if metric.value.is_none() {
                metric.text = "not measured".to_owned();
            }
        }
        metric
    };
    RULES.iter().map(metric).collect()
}

impl Rule {
    fn metric(&self, counts: &[(usize, usize)]) -> Metric {
        let is_share = matches!(self.goal, Goal::Share(_));
        let value = |&(part, whole): &(usize, usize)| {
            part as f64 / if is_share { whole as f64 } else { 1.0 }
        };
        let value = median(counts.iter().map(value).collect());
        let whole = counts.first().map_or(0, |(_, whole)| *whole);
        let (target, met) = match self.goal {
            Goal::Share(None) => (None, None),
            // Halfway between two runs, a value that is just enough may fall short by a rounding.
            Goal::Share(Some(least)) => {
                (Some(format!("{least} or more")), value.map(|it| it + 1e-9 >= least))
            }
            Goal::AtMost(0) => (Some("0".to_owned()), value.map(|it| it == 0.0)),
            Goal::AtMost(most) => {
                (Some(format!("{most} or fewer")), value.map(|it| it <= most as f64))
            }
            Goal::All => (Some("all".to_owned()), value.map(|it| it == whole as f64)),
        };
        let each = counts.iter().map(|(part, whole)| match is_share {
            true => format!("{part} of {whole}"),
            false => part.to_string(),
        });
        let each = each.collect::<Vec<_>>().join(", ");
        let runs = if counts.len() > 1 { format!(" ({each})") } else { String::new() };
        let text = match (value, self.goal) {
            (None, _) => "does not apply".to_owned(),
            (Some(value), Goal::Share(_)) => format!("{value:.2} ({each})"),
            (Some(value), Goal::All) => format!("{value} of {whole}{runs}"),
            (Some(value), Goal::AtMost(_)) => format!("{value}{runs}"),
        };
        Metric {
            id: self.id.to_owned(),
            label: self.label.to_owned(),
            value,
            text,
            target,
            met,
            higher_is_better: !matches!(self.goal, Goal::AtMost(_)),
        }
    }
}

impl Metric {
    /// `None` when they are equal, or one has no value.
    pub(crate) fn is_better_than(&self, other: &Self) -> Option<bool> {
        let (own, other) = self.value.zip(other.value)?;
        ((own - other).abs() > 1e-9).then_some((own > other) == self.higher_is_better)
    }
}

pub(crate) fn find<'a>(metrics: &'a [Metric], id: &str) -> Option<&'a Metric> {
    metrics.iter().find(|metric| metric.id == id)
}

/// One sentence for each target that is not met.
pub(crate) fn shortfalls(metrics: &[Metric]) -> Vec<String> {
    let sentence = |it: &Metric| {
        Some(format!("{}: {}, and the target is {}.", it.label, it.text, it.target.as_ref()?))
    };
    metrics.iter().filter(|it| it.met == Some(false)).filter_map(sentence).collect()
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let upper = values.get(values.len() / 2)?;
    Some(f64::midpoint(values[(values.len() - 1) / 2], *upper))
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), it| (sum + it, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
