//! One eval of the fixtures: what is saved, and what `--format json` prints.

use std::{collections::BTreeSet, path::Path};

use localdost_domain::{Result, Review, steady_id, words::count};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    BrokenFixture, Fixture, FixtureFacts, FixtureScore, Library, Metric, Reviewer, Sample, metrics,
    read_json,
};

pub(crate) const MOCK_IS_NO_FIGURE: &str = "A mock's answers are canned, so they measure nothing.";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EvalResult {
    #[serde(flatten)]
    pub summary: EvalSummary,
    pub fixtures: Vec<FixtureResult>,
    pub broken: Vec<BrokenFixture>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EvalSummary {
    pub schema: String,
    pub id: String,
    /// RFC 3339, in UTC.
    pub started_at: String,
    /// `None` for the rules alone.
    pub model: Option<String>,
    /// The metrics then say nothing of any model.
    pub is_mock: bool,
    pub runs: usize,
    /// The fixtures and groups that were chosen. Empty for all.
    pub only: Vec<String>,
    pub fixture_count: usize,
    /// Equal for two results of the same fixtures.
    pub fixture_digest: String,
    /// Why this is no measurement, in whole sentences: the model failed on some or all fixtures.
    #[serde(default)]
    pub model_failure: Option<String>,
    pub metrics: Vec<Metric>,
    /// One sentence for each reason why the gate fails.
    pub shortfalls: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FixtureResult {
    #[serde(flatten)]
    pub facts: FixtureFacts,
    pub runs: Vec<FixtureScore>,
}

impl FixtureResult {
    /// What went wrong, and with several runs how often.
    pub fn outcome(&self) -> String {
        let mut failed = self.runs.iter().filter(|run| !run.passed);
        match (failed.next(), failed.count() + 1, self.runs.len()) {
            (None, ..) => "Passed".to_owned(),
            (Some(first), _, 1) => first.outcome.clone(),
            (Some(first), failed, runs) => {
                format!("{} (failed {failed} of {runs} runs)", first.outcome)
            }
        }
    }

    pub(crate) fn has_model_failure(&self) -> bool {
        self.runs.iter().any(|run| run.model_failure.is_some())
    }

    pub fn passed(&self) -> bool {
        self.runs.iter().all(|run| run.passed)
    }
}

/// The caller gives the result its id and its time.
pub fn evaluate(reviewer: &Reviewer<'_>, library: &Library, runs: usize) -> Result<EvalResult> {
    evaluate_with(reviewer, library, runs, &mut |fixture, _| reviewer.read(&fixture.scope()))
}

/// `review` gets each fixture with the number of the run.
pub(crate) fn evaluate_with(
    reviewer: &Reviewer<'_>,
    library: &Library,
    runs: usize,
    review: &mut dyn FnMut(&Fixture, usize) -> Result<Review>,
) -> Result<EvalResult> {
    let mut fixtures = Vec::new();
    for (at, fixture) in library.fixtures.iter().enumerate() {
        let facts = fixture.facts.clone();
        let score = |run| {
            reviewer.advance(at * runs + run, library.fixtures.len() * runs, &facts.name)?;
            Ok(FixtureScore::of(&facts, &review(fixture, run)?, reviewer.model.is_some()))
        };
        let runs = (0..runs).map(score).collect::<Result<_>>()?;
        fixtures.push(FixtureResult { facts, runs });
    }
    let mut digests: Vec<&str> = fixtures.iter().map(|it| it.facts.digest.as_str()).collect();
    digests.sort_unstable();
    let summary = EvalSummary {
        schema: "eval/v1".to_owned(),
        id: String::new(),
        started_at: String::new(),
        model: reviewer.model_name(),
        is_mock: reviewer.is_mock(),
        runs,
        only: Vec::new(),
        fixture_count: fixtures.len(),
        fixture_digest: steady_id("set", &digests),
        model_failure: None,
        metrics: Vec::new(),
        shortfalls: Vec::new(),
    };
    let mut result = EvalResult { summary, fixtures, broken: library.broken.clone() };
    result.add_up(reviewer.verifies());
    Ok(result)
}

/// `None` when the model answered on every fixture.
fn model_failure(fixtures: &[FixtureResult]) -> Option<String> {
    let runs = || fixtures.iter().flat_map(|fixture| &fixture.runs);
    let reasons: BTreeSet<&str> = runs().filter_map(|run| run.model_failure.as_deref()).collect();
    let reason = reasons.first()?;
    if runs().all(|run| run.model_failure.is_some()) {
        return Some(format!(
            "Nothing was measured, as the model failed on every fixture. {reason}"
        ));
    }
    let failed = fixtures.iter().filter(|fixture| fixture.has_model_failure()).count();
    Some(format!(
        "This is no measurement, as the model failed on {failed} of {}. The figures are of the \
         reviews that it finished. {reason}",
        count(fixtures.len(), "fixture")
    ))
}

impl EvalResult {
    /// An earlier version saved a failed model's reviews as figures, so those are added up anew.
    pub fn read(file: &Path) -> Result<Self> {
        let mut result: Self = read_json(file, "eval result")?;
        let runs = result.fixtures.first().map_or(0, |fixture| fixture.runs.len());
        let is_sound = result.fixtures.iter().all(|fixture| fixture.runs.len() == runs);
        if is_sound && result.summary.model_failure != model_failure(&result.fixtures) {
            let was_verified =
                [metrics::VERIFIER_LOSS, metrics::BEFORE_VERIFIER].iter().any(|id| {
                    metrics::find(&result.summary.metrics, id).is_some_and(|it| it.value.is_some())
                });
            result.add_up(was_verified);
        }
        Ok(result)
    }

    fn add_up(&mut self, verified: bool) {
        let summary = &mut self.summary;
        summary.model_failure = model_failure(&self.fixtures);
        summary.metrics = metrics::of(&self.fixtures, self.broken.len(), verified);
        summary.shortfalls = match &summary.model_failure {
            Some(reason) => vec![reason.clone()],
            None if summary.is_mock => vec![MOCK_IS_NO_FIGURE.to_owned()],
            None => metrics::shortfalls(&summary.metrics),
        };
        let broken =
            self.broken.iter().map(|it| format!("{} is malformed. {}", it.file, it.problem));
        summary.shortfalls.extend(broken);
    }

    /// Each fixture's comment, from the first run.
    pub fn samples(&self) -> Vec<Sample> {
        let sample = |it: &FixtureResult| {
            Some(Sample { name: it.facts.name.clone(), comment: it.runs.first()?.comment.clone() })
        };
        self.fixtures.iter().filter_map(sample).collect()
    }
}
