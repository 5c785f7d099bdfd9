//! What differs between two results.

use std::collections::HashMap;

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
        for (result, name) in [(new, "This result"), (old, "The other result")] {
            if result.summary.model_failure.is_some() {
                cautions.push(format!("{name} is no measurement, as its model failed."));
            }
        }
        if old.summary.fixture_digest != new.summary.fixture_digest {
            cautions.push("The two results are of different fixtures.".to_owned());
        }
        let are_comparable = cautions.is_empty();
        let metric = |after: &Metric| {
            let before = metrics::find(&old.summary.metrics, &after.id);
            EvalChange {
                name: after.label.clone(),
                before: before.map(|it| it.text.clone()).unwrap_or_default(),
                after: after.text.clone(),
                better: before.and_then(|it| after.is_better_than(it)).filter(|_| are_comparable),
            }
        };
        let earlier: HashMap<&str, &FixtureResult> =
            old.fixtures.iter().map(|fixture| (fixture.facts.name.as_str(), fixture)).collect();
        let fixture = |now: &FixtureResult| {
            let then = earlier.get(now.facts.name.as_str())?;
            if has_the_same_outcomes(then, now) {
                return None;
            }
            let is_measured = !(has_mock || then.has_model_failure() || now.has_model_failure());
            Some(EvalChange {
                name: now.facts.name.clone(),
                before: then.outcome(),
                after: now.outcome(),
                better: (is_measured && then.passed() != now.passed()).then(|| now.passed()),
            })
        };
        Self {
            cautions,
            metrics: new.summary.metrics.iter().map(metric).collect(),
            fixtures: new.fixtures.iter().filter_map(fixture).collect(),
        }
    }
}

/// Each outcome has the same share of the runs, however many runs there were.
fn has_the_same_outcomes(then: &FixtureResult, now: &FixtureResult) -> bool {
    let times = |fixture: &FixtureResult, outcome: &str| {
        fixture.runs.iter().filter(|run| run.outcome == outcome).count()
    };
    now.runs.iter().all(|run| {
        times(then, &run.outcome) * now.runs.len() == times(now, &run.outcome) * then.runs.len()
    })
}
