//! What differs between two results.

use serde::Serialize;
use ts_rs::TS;

use crate::{EvalResult, FixtureResult, Metric, metrics, result::MOCK_IS_NO_FIGURE};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct EvalChanges {
    /// Why the figures may not be comparable, each in whole sentences.
    pub cautions: Vec<String>,
    pub metrics: Vec<EvalChange>,
    /// Those that both ran, and whose outcome differs.
    pub fixtures: Vec<EvalChange>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct EvalChange {
    pub name: String,
    pub before: String,
    pub after: String,
    /// `None` when it is neither better nor worse.
    pub better: Option<bool>,
}

impl EvalChanges {
    pub fn between(old: &EvalResult, new: &EvalResult) -> Self {
        let has_mock = old.summary.is_mock || new.summary.is_mock;
        let mut cautions = Vec::from_iter(has_mock.then(|| MOCK_IS_NO_FIGURE.to_owned()));
        let is_same_set = old.summary.fixture_digest == new.summary.fixture_digest;
        if !is_same_set {
            cautions.push("The two results are of different fixtures.".to_owned());
        }
        let metric = |after: &Metric| {
            let before = metrics::find(&old.summary.metrics, &after.id);
            EvalChange {
                name: after.label.clone(),
                before: before.map(|it| it.text.clone()).unwrap_or_default(),
                after: after.text.clone(),
                better: before
                    .and_then(|it| after.is_better_than(it))
                    .filter(|_| is_same_set && !has_mock),
            }
        };
        let fixture = |now: &FixtureResult| {
            let then = old.fixtures.iter().find(|it| it.facts.name == now.facts.name)?;
            let (before, after) = (then.outcome(), now.outcome());
            let better = (then.passed() != now.passed() && !has_mock).then(|| now.passed());
            (before != after).then(|| EvalChange {
                name: now.facts.name.clone(),
                before,
                after,
                better,
            })
        };
        Self {
            cautions,
            metrics: new.summary.metrics.iter().map(metric).collect(),
            fixtures: new.fixtures.iter().filter_map(fixture).collect(),
        }
    }
}
