//! Two reviewer prompts on the same fixtures, compared by the scripts and by a judge.

use localdost_domain::{Citation, Error, Result, Review, Scope};
use serde::Serialize;

use crate::{
    EvalResult, Judge, KeptReviews, Library, Reviewer, Variant,
    judge::{Judged, Preferences},
    metrics::{self, HITS, PRECISION, RECALL, mean},
    readability::Rubric,
    result::{MOCK_IS_NO_FIGURE, evaluate_with},
};

const LEAST_OVERALL: f64 = 0.6;
const LEAST_CORRECTNESS: f64 = 0.5;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PromptComparison {
    pub schema: &'static str,
    pub baseline: PromptSide,
    pub variant: PromptSide,
    /// Of the first run. Empty with no judge.
    pub judged: Vec<JudgedFixture>,
    /// The judge's means for the variant, from 0 to 1.
    pub readability: Option<f64>,
    pub correctness: Option<f64>,
    pub overall: Option<f64>,
    /// The fixtures on which the order decided the overall winner.
    pub flips: usize,
    pub clear_winner: bool,
    /// One sentence for each reason why the variant is no clear winner.
    pub objections: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PromptSide {
    pub name: String,
    /// The mean share of the readability checks that pass.
    pub rubric: Option<f64>,
    /// Over all runs.
    pub shown_risks: usize,
    pub risks_on_changed_lines: usize,
    pub result: EvalResult,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct JudgedFixture {
    pub name: String,
    #[serde(flatten)]
    pub judged: Option<Judged<Preferences>>,
    /// Why it was not judged.
    pub failure: Option<String>,
}

pub fn compare_prompts(
    reviewer: &Reviewer<'_>,
    library: &Library,
    runs: usize,
    [baseline, variant]: [&Variant; 2],
    kept: &mut KeptReviews,
    judge: Option<Judge<'_>>,
) -> Result<PromptComparison> {
    if reviewer.model.is_none() {
        return Err(Error::bad_input(
            "With no model, no prompt is read, so there is nothing to compare.",
            "Name a model with --backend.",
        ));
    }
    let baseline = side(reviewer, library, runs, baseline, kept)?;
    let variant = side(reviewer, library, runs, variant, kept)?;
    let mut judged = Vec::new();
    for (judge, (at, fixture)) in judge.iter().cycle().zip(library.fixtures.iter().enumerate()) {
        let name = fixture.facts.name.clone();
        reviewer.advance(at, library.fixtures.len(), &format!("Judging {name}"))?;
        let scores = [&variant, &baseline].map(|side| &side.result.fixtures[at].runs[0]);
        let ruling = if scores.iter().any(|it| it.model_failure.is_some()) {
            Err("The reviewer failed, so a comment is the rules' and no prompt's.".to_owned())
        } else {
            judge.reviews(&fixture.patch(), scores.map(|it| &*it.comment), reviewer.watcher)
        };
        judged.push(JudgedFixture { name, failure: ruling.clone().err(), judged: ruling.ok() });
    }
    reviewer.unless_cancelled()?;
    let scores = || judged.iter().filter_map(|it| Some(it.judged.as_ref()?.scores));
    let mut comparison = PromptComparison {
        schema: "eval-prompts/v1",
        baseline,
        variant,
        readability: mean(scores().map(|it| it.readability.score)),
        correctness: mean(scores().map(|it| it.correctness.score)),
        overall: mean(scores().map(|it| it.overall.score)),
        flips: scores().filter(|it| it.overall.flipped).count(),
        judged,
        clear_winner: false,
        objections: Vec::new(),
    };
    comparison.objections = comparison.find_objections();
    comparison.clear_winner = comparison.objections.is_empty();
    Ok(comparison)
}

fn side(
    reviewer: &Reviewer<'_>,
    library: &Library,
    runs: usize,
    variant: &Variant,
    kept: &mut KeptReviews,
) -> Result<PromptSide> {
    let reviewer = Reviewer { prompt: Some(&variant.prompt), ..*reviewer };
    let mut on_changed_lines = Vec::new();
    let result = evaluate_with(&reviewer, library, runs, &mut |fixture, run| {
        let review = kept.review(&reviewer, fixture, run)?;
        on_changed_lines.extend(cite_changed_lines(&review, &fixture.scope()));
        Ok(review)
    })?;
    Ok(PromptSide {
        name: variant.name.clone(),
        rubric: mean(result.samples().iter().map(|it| Rubric::of(&it.comment).share())),
        shown_risks: on_changed_lines.len(),
        risks_on_changed_lines: on_changed_lines.iter().filter(|is_on| **is_on).count(),
        result,
    })
}

/// For each risk that the model shows.
fn cite_changed_lines(review: &Review, scope: &Scope) -> Vec<bool> {
    let is_changed = |cited: &Citation| {
        let files = scope.change.files.iter().filter(|file| file.stat.path == cited.path);
        let mut lines = files.flat_map(|file| &file.hunks).flat_map(|hunk| &hunk.lines);
        lines.any(|line| line.changed() == Some((cited.side, cited.line)))
    };
    let risks = review.shown_risks().filter(|risk| risk.by_model);
    risks.map(|risk| risk.citations.iter().any(is_changed)).collect()
}

impl PromptComparison {
    fn find_objections(&self) -> Vec<String> {
        let [old, new] = [&self.baseline, &self.variant].map(|side| &side.result.summary);
        let by_mock = self.judged.iter().filter_map(|it| it.judged.as_ref()).any(|it| it.by_mock);
        if new.is_mock || by_mock {
            return vec![MOCK_IS_NO_FIGURE.to_owned()];
        }
        let mut found =
            Vec::from_iter(self.judged.is_empty().then(|| "No judge was named.".to_owned()));
        let unjudged = |it: &JudgedFixture| {
            Some(format!("{} was not judged. {}", it.name, it.failure.as_ref()?))
        };
        found.extend(self.judged.iter().filter_map(unjudged));
        if let Some(reason) = new.model_failure.as_ref().or(old.model_failure.as_ref()) {
            found.push(reason.clone());
            return found;
        }
        let floors = [
            ("overall", self.overall, LEAST_OVERALL),
            ("correctness", self.correctness, LEAST_CORRECTNESS),
        ];
        for (name, score, least) in floors {
            let low = score.filter(|score| score + 1e-9 < least);
            found.extend(low.map(|it| format!("Its {name} score is {it:.3}, and needs {least}.")));
        }
        for id in [RECALL, PRECISION, HITS] {
            let pair = metrics::find(&old.metrics, id).zip(metrics::find(&new.metrics, id));
            let worse = pair.filter(|(old, new)| new.is_better_than(old) == Some(false));
            found.extend(worse.map(|(old, new)| {
                format!("{}: {} is worse than {}.", new.label, new.text, old.text)
            }));
        }
        if self.flips * 4 > self.judged.len() {
            let (flips, all) = (self.flips, self.judged.len());
            found.push(format!(
                "The order decides {flips} of {all} fixtures, which is over a quarter."
            ));
        }
        found
    }
}
