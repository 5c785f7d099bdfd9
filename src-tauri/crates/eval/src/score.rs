//! One review, held against what its fixture expects.

use localdost_domain::{Citation, Review, Risk, RiskStatus, Severity, words::count};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Expectation, FixtureFacts,
    naming::{has_word, text_of},
    reviewer::{comment, is_scored, model_failure},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FixtureScore {
    /// It is complete, finds all that it must, and shows nothing wrong.
    pub passed: bool,
    /// What went wrong in a few words, or `Passed`.
    pub outcome: String,
    pub model_failure: Option<String>,
    pub incomplete: Vec<String>,
    /// One for each item of `mustFind`.
    pub finds: Vec<Find>,
    /// One for each item of `mustNotFlag`: whether a shown risk cites it.
    pub hits: Vec<bool>,
    /// Those that show, and those that the verifier took away.
    pub risks: Vec<ScoredRisk>,
    pub before_verifier: Precision,
    pub after_verifier: Precision,
    pub comment: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Find {
    pub found: bool,
    pub found_before_verifier: bool,
    /// A shown risk cites its lines, whatever that risk says.
    pub located: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Precision {
    pub right: usize,
    pub judged: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ScoredRisk {
    pub title: String,
    pub why: String,
    pub severity: Severity,
    pub status: RiskStatus,
    pub citations: Vec<Citation>,
    pub grade: RiskGrade,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum RiskGrade {
    Right,
    /// Another risk has named the same fault.
    Duplicate,
    /// It cites a line that must not be flagged.
    Forbidden,
    /// It cites a faulty line, and does not name the fault.
    Vague,
    Wrong,
    /// The fixture is partial, and says nothing of these lines.
    Unjudged,
    /// The verifier took it away.
    Dropped,
    /// A rule's guess beside a model, or what a failed model pass left.
    NoCredit,
}

impl Expectation {
    fn is_cited_by(&self, risk: &Risk) -> bool {
        risk.citations.iter().any(|cited| self.at.iter().any(|place| place.is_near(cited, 0)))
    }

    fn is_found_by(&self, risk: &Risk) -> bool {
        let text = text_of(risk);
        let has = |word: &String| has_word(&text, word);
        self.is_cited_by(risk) && (self.named_by.is_empty() || self.named_by.iter().any(has))
    }
}

impl FixtureScore {
    pub(crate) fn of(facts: &FixtureFacts, review: &Review, has_model: bool) -> Self {
        let (scored, unscored): (Vec<&Risk>, Vec<&Risk>) =
            review.risks.iter().partition(|risk| is_scored(risk, review, has_model));
        let (after, hidden): (Vec<&Risk>, Vec<&Risk>) = scored.iter().partition(|risk| risk.shown);
        let before: Vec<&Risk> =
            scored.iter().copied().filter(|risk| risk.shown_before_verifier).collect();
        let find = |it: &Expectation| Find {
            found: after.iter().any(|risk| it.is_found_by(risk)),
            found_before_verifier: before.iter().any(|risk| it.is_found_by(risk)),
            located: after.iter().any(|risk| it.is_cited_by(risk)),
        };
        let is_hit = |it: &Expectation| after.iter().any(|risk| it.is_cited_by(risk));
        let graded = grades(facts, &after);
        let dropped = hidden.into_iter().filter(|risk| risk.shown_before_verifier);
        let no_credit = unscored.into_iter().filter(|risk| risk.shown);
        let risks = (after.iter().copied().zip(graded.iter().copied()))
            .chain(dropped.map(|risk| (risk, RiskGrade::Dropped)))
            .chain(no_credit.map(|risk| (risk, RiskGrade::NoCredit)));
        let mut score = Self {
            passed: false,
            outcome: String::new(),
            model_failure: model_failure(review),
            incomplete: review.incomplete.clone(),
            finds: facts.must_find.iter().map(find).collect(),
            hits: facts.must_not_flag.iter().map(is_hit).collect(),
            risks: risks.map(|(risk, grade)| ScoredRisk::of(risk, grade)).collect(),
            before_verifier: Precision::of(&grades(facts, &before)),
            after_verifier: Precision::of(&graded),
            comment: comment(review),
        };
        let faults = score.faults();
        score.passed = faults.is_empty();
        score.outcome = if score.passed { "Passed".to_owned() } else { faults.join(", ") };
        score
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.model_failure.is_none() && self.incomplete.is_empty()
    }

    fn faults(&self) -> Vec<String> {
        if self.model_failure.is_some() {
            return vec!["The model failed".to_owned()];
        }
        let missed = self.finds.iter().filter(|it| !it.found).count();
        let hits = self.hits.iter().filter(|hit| **hit).count();
        let graded = |wanted: &[RiskGrade]| {
            self.risks.iter().filter(|risk| wanted.contains(&risk.grade)).count()
        };
        let (vague, wrong) =
            (graded(&[RiskGrade::Vague]), graded(&[RiskGrade::Wrong, RiskGrade::Duplicate]));
        [
            (missed, format!("{missed} missed")),
            (hits, count(hits, "must-not-flag hit")),
            (vague, count(vague, "vague risk")),
            (wrong, count(wrong, "false positive")),
            (self.incomplete.len(), "Incomplete".to_owned()),
        ]
        .into_iter()
        .filter_map(|(number, words)| (number > 0).then_some(words))
        .collect()
    }
}

/// Each fault makes one risk right: the first that names it, and if it can, one that has no other.
fn grades(facts: &FixtureFacts, risks: &[&Risk]) -> Vec<RiskGrade> {
    let mut is_right = vec![false; risks.len()];
    for expected in &facts.must_find {
        let fitting = (0..risks.len()).filter(|at| expected.is_found_by(risks[*at]));
        if let Some(at) = fitting.min_by_key(|at| is_right[*at]) {
            is_right[at] = true;
        }
    }
    let grade = |(risk, is_right): (&&Risk, bool)| {
        if is_right {
            RiskGrade::Right
        } else if facts.must_not_flag.iter().any(|it| it.is_cited_by(risk)) {
            RiskGrade::Forbidden
        } else if facts.must_find.iter().any(|it| it.is_found_by(risk)) {
            RiskGrade::Duplicate
        } else if facts.partial {
            RiskGrade::Unjudged
        } else if facts.must_find.iter().any(|it| it.is_cited_by(risk)) {
            RiskGrade::Vague
        } else {
            RiskGrade::Wrong
        }
    };
    risks.iter().zip(is_right).map(grade).collect()
}

impl Precision {
    fn of(grades: &[RiskGrade]) -> Self {
        Self {
            right: grades.iter().filter(|it| **it == RiskGrade::Right).count(),
            judged: grades.iter().filter(|it| **it != RiskGrade::Unjudged).count(),
        }
    }
}

impl ScoredRisk {
    fn of(risk: &Risk, grade: RiskGrade) -> Self {
        let Risk { title, why, severity, status, citations, .. } = risk.clone();
        Self { title, why, severity, status, citations, grade }
    }
}
