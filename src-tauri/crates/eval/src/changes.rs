//! What differs between two results.

use serde::Serialize;
use ts_rs::TS;

use crate::{EvalResult, FixtureResult, Metric, metrics, result::MOCK_IS_NO_FIGURE};

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct EvalChanges {
    /// Why the figures may not be comparable, each in whole sentences.
    pub cautions: Vec<String>,
    pub metrics: Vec<EvalChange>,
    /// Only those whose outcome differs.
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

const ABSENT: &str = "not run";

impl EvalChanges {
    pub fn between(old: &EvalResult, new: &EvalResult) -> Self {
        let has_mock = old.summary.is_mock || new.summary.is_mock;
        let mut cautions = Vec::from_iter(has_mock.then(|| MOCK_IS_NO_FIGURE.to_owned()));
        if old.summary.fixture_digest != new.summary.fixture_digest {
            cautions.push("The two results are of different fixtures.".to_owned());
        }
        let metric = |after: &Metric| {
            let before = metrics::find(&old.summary.metrics, &after.id);
            EvalChange {
                name: after.label.clone(),
                before: before.map_or(ABSENT.to_owned(), |it| it.text.clone()),
                after: after.text.clone(),
                better: before.and_then(|it| after.is_better_than(it)).filter(|_| !has_mock),
            }
        };
        let gone = old.fixtures.iter().filter(|it| named(new, &it.facts.name).is_none());
        let fixture = |it: &FixtureResult| {
            let sides = [old, new].map(|result| named(result, &it.facts.name));
            let [before, after] =
                sides.map(|side| side.map_or(ABSENT.to_owned(), FixtureResult::outcome));
            let passed = sides[0].zip(sides[1]).map(|(old, new)| (old.passed(), new.passed()));
            let better = passed.filter(|(old, new)| old != new && !has_mock).map(|(_, new)| new);
            (before != after).then(|| EvalChange {
                name: it.facts.name.clone(),
                before,
                after,
                better,
            })
        };
        Self {
            cautions,
            metrics: new.summary.metrics.iter().map(metric).collect(),
            fixtures: new.fixtures.iter().chain(gone).filter_map(fixture).collect(),
        }
    }
}

fn named<'a>(result: &'a EvalResult, name: &str) -> Option<&'a FixtureResult> {
    result.fixtures.iter().find(|it| it.facts.name == name)
}
