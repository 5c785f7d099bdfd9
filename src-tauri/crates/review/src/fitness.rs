//! "Test this model": the real review, on one change with a known bug and on one without.

use std::{path::Path, time::Instant};

use localdost_domain::{
    Fitness, NoCache, Result, Review, ReviewOptions, Risk, Side, Steps, TestOptions, TestScope,
    Testing, Trial, Watcher, words::count,
};
use localdost_model::Model;

use crate::{Inputs, Memory};

const KNOWN_BUG: &str = include_str!("../fixtures/known-bug.diff");
/// The check of the capacity, which no longer counts the new seats.
const BUG_LINES: [(Side, u32); 2] = [(Side::New, 14), (Side::Old, 7)];
const CLEAN: &str = include_str!("../fixtures/clean.diff");
/// A model that flags every line hits the bug by luck.
const MOST_RISKS_WITH_THE_BUG: usize = 2;

pub fn fitness(model: &Model, watcher: &dyn Watcher) -> Fitness {
    let mut trials = vec![trial("A known bug", KNOWN_BUG, finds_the_bug, model, watcher)];
    // One that cannot be reached would only keep the user waiting a second time.
    if model.usage().output_tokens > 0 || trials[0].passed {
        trials.push(trial("A clean change", CLEAN, stays_quiet, model, watcher));
    }
    let took_ms = trials.iter().map(|trial| trial.ms).sum();
    let fit = !model.is_mock() && trials.iter().all(|trial| trial.passed);
    let finding = match trials.iter().find(|trial| !trial.passed) {
        _ if model.is_mock() => "The mock is not fit to review: its output is canned.".to_owned(),
        Some(failed) => format!("This model is not fit to review. {}", failed.detail),
        None => "This model is fit to review: it found the known bug, and left the clean change \
                 alone. Two small changes do not measure its quality."
            .to_owned(),
    };
    let verdict = format!("{finding} The test took {:.1} seconds.", f64::from(took_ms) / 1000.0);
    Fitness { fit, verdict, trials, took_ms }
}

/// Says what the model did. An error is a failed trial.
type Judge = fn(&[&Risk]) -> Result<String, String>;

fn finds_the_bug(risks: &[&Risk]) -> Result<String, String> {
    let mut cited = risks.iter().flat_map(|risk| &risk.citations);
    match (cited.any(|it| BUG_LINES.contains(&(it.side, it.line))), risks.len()) {
        (false, _) => Err("It missed a bug that sells more seats than a show has.".to_owned()),
        (true, ..=MOST_RISKS_WITH_THE_BUG) => Ok("It found the bug.".to_owned()),
        (true, risks) => Err(format!("It raised {risks} risks on a change with one bug.")),
    }
}

fn stays_quiet(risks: &[&Risk]) -> Result<String, String> {
    match risks.len() {
        0 => Ok("It raised no risk.".to_owned()),
        risks => {
            Err(format!("It raised {} on a change that alters nothing.", count(risks, "risk")))
        }
    }
}

fn trial(name: &str, patch: &str, judge: Judge, model: &Model, watcher: &dyn Watcher) -> Trial {
    let clock = Instant::now();
    let result =
        review(patch, model, watcher).map_err(|error| error.to_string()).and_then(|review| {
            match review.incomplete.first() {
                Some(reason) => Err(reason.clone()),
                None => {
                    judge(&review.shown_risks().filter(|risk| risk.by_model).collect::<Vec<_>>())
                }
            }
        });
    Trial {
        name: name.to_owned(),
        passed: result.is_ok(),
        detail: result.unwrap_or_else(|detail| detail),
        ms: u32::try_from(clock.elapsed().as_millis()).unwrap_or(u32::MAX),
    }
}

fn review(patch: &str, model: &Model, watcher: &dyn Watcher) -> Result<Review> {
    // One title for both, so that it gives nothing away.
    let mut scope = localdost_repo::from_patch("change.diff", patch.as_bytes())?;
    "Move a few lines into helpers".clone_into(&mut scope.change.subject.title);
    let testing = Testing {
        findings_only: false,
        options: &TestOptions { scope: TestScope::None, ..TestOptions::default() },
        data_dir: Path::new(""),
        artifacts_dir: Path::new(""),
        junit: &[],
        coverage: &[],
        ask_login_shell: false,
        flaky_before: &Default::default,
        tests_repo: None,
    };
    let inputs = Inputs {
        early: None,
        scope: &scope,
        options: &ReviewOptions::default(),
        lenses: &[],
        cache: &NoCache,
        testing: &testing,
        model: Some(model),
        reviewer_prompt: None,
        memory: Memory::default(),
    };
    crate::review(&inputs, &mut Steps::new(watcher))
}
