//! How well comments read: by the eight checks, and by a judge against an earlier result.

use localdost_domain::{ReadabilityCheck, Result, Review};
use localdost_report::SteCounts;
use serde::{Deserialize, Serialize};

use crate::{
    Judge, Reviewer,
    judge::{Judged, Preference},
    metrics::mean,
    result::MOCK_IS_NO_FIGURE,
    reviewer::comment,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub name: String,
    pub comment: String,
}

impl Sample {
    /// A stored review, as today's comment words it.
    pub fn of(name: String, review: &Review) -> Self {
        Self { name, comment: comment(review) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Readability {
    pub samples: Vec<ReadSample>,
    /// The mean share of the checks that pass.
    pub rubric: Option<f64>,
    pub earlier_rubric: Option<f64>,
    /// The judge's mean weight for the new comments.
    pub weight: Option<f64>,
    pub flips: usize,
    pub notes: Vec<String>,
    /// One sentence for each reason why the gate fails.
    pub shortfalls: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ReadSample {
    #[serde(flatten)]
    pub sample: Sample,
    #[serde(flatten)]
    pub now: Rubric,
    pub earlier: Option<Rubric>,
    pub judged: Option<Judged<Preference>>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Rubric {
    pub checks: Vec<ReadabilityCheck>,
    pub ste: SteCounts,
}

impl Rubric {
    pub(crate) fn of(comment: &str) -> Self {
        let checks = localdost_report::readability(comment);
        Self { checks, ste: localdost_report::ste_counts(comment) }
    }

    pub fn passed(&self) -> usize {
        self.checks.iter().filter(|check| check.passed).count()
    }

    pub(crate) fn share(&self) -> f64 {
        self.passed() as f64 / self.checks.len() as f64
    }
}

impl Readability {
    /// The judge sees only the comments that differ from their `earlier` namesakes.
    pub fn of(
        reviewer: &Reviewer<'_>,
        samples: Vec<Sample>,
        earlier: &[Sample],
        judge: Option<Judge<'_>>,
    ) -> Result<Self> {
        let (total, mut read, mut shortfalls) = (samples.len(), Vec::new(), Vec::new());
        for sample in samples {
            let Sample { name, comment } = &sample;
            reviewer.advance(read.len(), total, &format!("Readability of {name}"))?;
            let now = Rubric::of(comment);
            let failed = now.checks.iter().filter(|check| !check.passed);
            shortfalls.extend(failed.map(|it| format!("{name} fails {}. {}", it.name, it.detail)));
            let old = earlier.iter().find(|it| it.name == *name).map(|it| it.comment.as_str());
            let judged = (judge.zip(old.filter(|old| old != comment)))
                .map(|(judge, old)| judge.readability([comment, old], reviewer.watcher))
                .transpose()
                .unwrap_or_else(|failure| {
                    shortfalls.push(format!("{name} was not judged. {failure}"));
                    None
                });
            read.push(ReadSample { now, earlier: old.map(Rubric::of), judged, sample });
        }
        reviewer.unless_cancelled()?;
        let judged = || read.iter().filter_map(|it| it.judged.as_ref());
        let weight = mean(judged().map(|it| it.scores.score));
        if judged().any(|it| it.by_mock) {
            shortfalls.push(MOCK_IS_NO_FIGURE.to_owned());
        } else if let Some(weight) = weight.filter(|it| *it <= 0.5 + 1e-9) {
            shortfalls
                .push(format!("The judge gives the new comments {weight:.2}. They need over 0.5."));
        }
        let why_not = if judge.is_none() {
            "No judge was named"
        } else if read.iter().all(|it| it.earlier.is_none()) {
            "No earlier result has these comments"
        } else {
            "No changed comment was judged"
        };
        let note =
            weight.is_none().then(|| format!("{why_not}, so the eight checks alone decide."));
        Ok(Self {
            rubric: mean(read.iter().map(|it| it.now.share())),
            earlier_rubric: mean(
                read.iter().filter_map(|it| it.earlier.as_ref()).map(Rubric::share),
            ),
            weight,
            flips: judged().filter(|it| it.scores.flipped).count(),
            notes: Vec::from_iter(note),
            shortfalls,
            samples: read,
        })
    }
}
