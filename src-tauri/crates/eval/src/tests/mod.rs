//! Evals of scripted models, through the real review.

mod cases;
mod fixtures;
mod gate;
mod judges;

use std::path::Path;

use localdost_domain::{ReviewOptions, Unwatched};
use localdost_model::{Fault, Model, Request};
use serde_json::{Value, json};

use crate::{EvalResult, Expectation, Fixture, Library, Place, Reviewer, evaluate, metrics};

fn library(only: &[&str]) -> Library {
    Library::shipped().only(&only.iter().map(|it| it.to_string()).collect::<Vec<_>>()).unwrap()
}

fn with_reviewer<T>(model: Option<&Model>, work: impl FnOnce(&Reviewer<'_>) -> T) -> T {
    work(&Reviewer {
        options: &ReviewOptions::default(),
        model,
        prompt: None,
        lenses: &[],
        data_dir: Path::new(""),
        watcher: &Unwatched,
        on_progress: &|_| {},
    })
}

fn eval(model: &Model, library: &Library, runs: usize) -> EvalResult {
    with_reviewer(Some(model), |reviewer| evaluate(reviewer, library, runs).unwrap())
}

fn metric<'a>(result: &'a EvalResult, id: &str) -> (&'a str, Option<bool>) {
    let metric = metrics::find(&result.summary.metrics, id).unwrap();
    (&metric.text, metric.met)
}

fn risk(place: &Place, words: &str) -> Value {
    json!({
        "citations": [{ "path": place.path, "line": place.lines[0], "side": place.side }],
        "why": words, "failingInput": "", "userImpact": "A user gets a wrong result.",
        "expected": "The result is right.", "question": "", "intendedQuote": "",
        "title": format!("A user meets problem {}", place.lines[0]),
        "howToTry": {
            "title": "Try the changed flow", "startAt": "", "steps": ["Open the app."],
            "testData": "", "expected": "It works.",
        },
        "source": "reviewer", "kind": "other", "severity": "high", "confidence": 0.9,
    })
}

fn right_risks(fixture: &Fixture) -> Vec<Value> {
    let right = |it: &Expectation| risk(&it.at[0], &format!("The fault: {}.", it.named_by[0]));
    fixture.facts.must_find.iter().map(right).collect()
}

/// A reviewer that knows each fixture by its title and first file, and a verifier of one mind.
fn model(
    verdict: &'static str,
    risks: impl Fn(&Fixture, &Request) -> Result<Vec<Value>, Fault> + Send + Sync + 'static,
) -> Model {
    let fixtures = Library::shipped().fixtures;
    Model::scripted(move |request| {
        if request.role == "verifier" {
            let claims = 1..=request.prompt.matches("## Claim ").count();
            let verdict =
                |claim| json!({ "claim": claim, "reason": "I traced it.", "verdict": verdict });
            return Ok(json!({ "verdicts": claims.map(verdict).collect::<Vec<_>>() }).to_string());
        }
        let is_it = |it: &&Fixture| {
            request.prompt.contains(&it.facts.title) && request.prompt.contains(&it.diffs()[0].path)
        };
        let fixture = fixtures.iter().find(is_it).unwrap();
        assert!(!request.prompt.contains(&fixture.facts.name));
        let answer = json!({
            "risks": risks(fixture, request)?, "thingsToTry": [], "testsAtRisk": [], "testGaps": [],
            "questions": [], "behaviorChanges": [], "regressionScope": [], "releaseNote": "",
            "summary": "This change edits one flow. Users see the new result.",
        });
        Ok(answer.to_string())
    })
}

fn oracle() -> Model {
    model("confirmed", |fixture, _| Ok(right_risks(fixture)))
}
