//! One eval of the fixtures: what is saved, and what `--format json` prints.

use localdost_domain::{Result, Review, steady_id};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    BrokenFixture, Fixture, FixtureFacts, FixtureScore, Library, Metric, Reviewer, Sample, metrics,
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
    let metrics = metrics::of(&fixtures, library.broken.len(), reviewer.verifies());
    let mut shortfalls = metrics::shortfalls(&metrics);
    if reviewer.is_mock() {
        shortfalls = vec![MOCK_IS_NO_FIGURE.to_owned()];
    }
    let broken = library.broken.iter();
    shortfalls.extend(broken.map(|it| format!("{} is malformed. {}", it.file, it.problem)));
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
        metrics,
        shortfalls,
    };
    Ok(EvalResult { summary, fixtures, broken: library.broken.clone() })
}

impl EvalResult {
    /// Each fixture's comment, from the first run.
    pub fn samples(&self) -> Vec<Sample> {
        let sample = |it: &FixtureResult| {
            Some(Sample { name: it.facts.name.clone(), comment: it.runs.first()?.comment.clone() })
        };
        self.fixtures.iter().filter_map(sample).collect()
    }
}
