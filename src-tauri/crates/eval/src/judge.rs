//! A model that compares two comments. Each pair is asked in both orders, so that a liking for one
//! slot cancels out.

use localdost_domain::{NoCache, Watcher, steady_id};
use localdost_model::{Around, Model, Question};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

const READER: &str = include_str!("../prompts/reader.md");
/// A model's weights seldom add up exactly.
const SUM_SLACK: f64 = 0.05;
/// Nearer to 0.5 than this, a score is a tie.
const TIE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub model: &'a Model,
    /// It takes each call that the first one fails.
    pub fallback: Option<&'a Model>,
}

/// The candidate against the baseline: 0 when it is much worse, and 1 when it is much better.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Preference {
    pub score: f64,
    pub in_slot_a: f64,
    pub in_slot_b: f64,
    /// The order decided the winner.
    pub flipped: bool,
}

impl Preference {
    /// From the scores of slot A, with the candidate there and then with the baseline there.
    fn of([in_slot_a, baseline]: [f64; 2]) -> Self {
        let in_slot_b = 1.0 - baseline;
        let (low, high) = (in_slot_a.min(in_slot_b), in_slot_a.max(in_slot_b));
        let flipped = low < 0.5 - TIE && high > 0.5 + TIE;
        Self { score: f64::midpoint(in_slot_a, in_slot_b), in_slot_a, in_slot_b, flipped }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Judged<T> {
    #[serde(flatten)]
    pub scores: T,
    /// The judge of each order.
    pub judged_by: [String; 2],
    pub by_mock: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Preferences {
    pub readability: Preference,
    pub correctness: Preference,
    pub overall: Preference,
}

trait Ruling: DeserializeOwned + JsonSchema {
    const TASK: &str;

    fn tie() -> Value;

    /// Each list of weights runs from the best for A to the best for B.
    fn weights(&self) -> Vec<Vec<f64>>;
}

#[derive(Deserialize, JsonSchema)]
struct Weights {
    a: f64,
    b: f64,
}

#[derive(Deserialize, JsonSchema)]
struct Comparison {
    readability: Grades,
    correctness: Grades,
    overall: Grades,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Grades {
    a_much_better: f64,
    a_better: f64,
    same: f64,
    b_better: f64,
    b_much_better: f64,
}

impl Ruling for Weights {
    const TASK: &str = include_str!("../prompts/judge-readability.md");

    fn tie() -> Value {
        json!({ "a": 0.5, "b": 0.5 })
    }

    fn weights(&self) -> Vec<Vec<f64>> {
        vec![vec![self.a, self.b]]
    }
}

impl Ruling for Comparison {
    const TASK: &str = include_str!("../prompts/judge-reviews.md");

    fn tie() -> Value {
        let same =
            json!({ "aMuchBetter": 0, "aBetter": 0, "same": 1, "bBetter": 0, "bMuchBetter": 0 });
        json!({ "readability": same, "correctness": same, "overall": same })
    }

    fn weights(&self) -> Vec<Vec<f64>> {
        let list = |it: &Grades| {
            vec![it.a_much_better, it.a_better, it.same, it.b_better, it.b_much_better]
        };
        [&self.readability, &self.correctness, &self.overall].map(list).into()
    }
}

fn problems<T: Ruling>(ruling: &T) -> Vec<String> {
    let is_sound = |weights: &Vec<f64>| {
        weights.iter().all(|it| *it >= 0.0)
            && (weights.iter().sum::<f64>() - 1.0).abs() <= SUM_SLACK
    };
    let problem = "Each set of weights must add up to 1, with none below 0.";
    Vec::from_iter((!ruling.weights().iter().all(is_sound)).then(|| problem.to_owned()))
}

/// The expectation over evenly spaced grades, from 1 for the first to 0 for the last.
fn score_of_a(weights: &[f64]) -> f64 {
    let steps = weights.iter().rev().zip(0..).map(|(weight, step)| weight * f64::from(step));
    steps.sum::<f64>() / (weights.len() - 1) as f64 / weights.iter().sum::<f64>()
}

impl Judge<'_> {
    /// An error is whole sentences.
    pub(crate) fn readability(
        &self,
        comments: [&str; 2],
        watcher: &dyn Watcher,
    ) -> Result<Judged<Preference>, String> {
        self.both_orders::<Weights, _>(None, comments, watcher, |all| all[0])
    }

    pub(crate) fn reviews(
        &self,
        diff: &str,
        comments: [&str; 2],
        watcher: &dyn Watcher,
    ) -> Result<Judged<Preferences>, String> {
        self.both_orders::<Comparison, _>(Some(diff), comments, watcher, |all| Preferences {
            readability: all[0],
            correctness: all[1],
            overall: all[2],
        })
    }

    fn both_orders<T: Ruling, Scores>(
        &self,
        diff: Option<&str>,
        [candidate, baseline]: [&str; 2],
        watcher: &dyn Watcher,
        name: impl Fn(&[Preference]) -> Scores,
    ) -> Result<Judged<Scores>, String> {
        let (first, first_judge) = self.ask::<T>(&prompt(diff, candidate, baseline), watcher)?;
        let (second, second_judge) = self.ask::<T>(&prompt(diff, baseline, candidate), watcher)?;
        let pairs = first.weights().into_iter().zip(second.weights());
        let all: Vec<_> =
            pairs.map(|(a, b)| Preference::of([score_of_a(&a), score_of_a(&b)])).collect();
        Ok(Judged {
            scores: name(&all),
            judged_by: [first_judge.name(), second_judge.name()],
            by_mock: first_judge.is_mock() || second_judge.is_mock(),
        })
    }

    fn ask<T: Ruling>(&self, prompt: &str, watcher: &dyn Watcher) -> Result<(T, &Model), String> {
        let question = Question {
            role: "judge",
            label: "Judge",
            system: &format!("{}{READER}", T::TASK),
            prompt,
            check: &problems::<T>,
            mock: &T::tie,
        };
        let mut failures = Vec::new();
        for model in std::iter::once(self.model).chain(self.fallback) {
            let why = match model.ask(&question, &Around { cache: &NoCache, watcher }) {
                Ok(answer) if answer.problems.is_empty() => return Ok((answer.value, model)),
                Ok(answer) => answer.problems.join(" "),
                Err(fault) => fault.reason,
            };
            failures.push(format!("The judge {} failed. {why}", model.name()));
        }
        Err(failures.join(" "))
    }
}

/// The fence comes from the texts, so none of them can hold it.
fn prompt(diff: Option<&str>, a: &str, b: &str) -> String {
    let fence = steady_id("text", &[diff.unwrap_or_default(), a, b]);
    let parts = diff.map(|diff| ("The diff", diff)).into_iter();
    let parts = parts.chain([("Comment A", a), ("Comment B", b)]);
    parts.map(|(name, text)| format!("# {name}\n\n<{fence}>\n{text}\n</{fence}>\n\n")).collect()
}
