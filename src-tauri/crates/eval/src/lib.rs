//! Measures the review: on fixtures with known answers, and on real commits.

pub mod cases;
mod changes;
mod fixture;
mod journal;
mod judge;
mod kept_reviews;
mod library;
mod metrics;
mod naming;
mod place;
mod prompts;
mod readability;
mod result;
mod reviewer;
mod score;
#[cfg(test)]
mod tests;
mod variant;

use std::{fs, path::Path};

use localdost_domain::{Error, Result};
use serde::de::DeserializeOwned;

pub use self::{
    changes::{EvalChange, EvalChanges},
    fixture::{Expectation, Fixture, FixtureFacts, NewFixture},
    judge::Judge,
    kept_reviews::KeptReviews,
    library::{BrokenFixture, Library},
    metrics::Metric,
    naming::{telling_words, text_of},
    place::Place,
    prompts::{PromptComparison, PromptSide, compare_prompts},
    readability::{ReadSample, Readability, Rubric, Sample},
    result::{EvalResult, EvalSummary, FixtureResult, evaluate},
    reviewer::{EvalProgress, Reviewer},
    score::FixtureScore,
    variant::Variant,
};

const LARGEST_FILE_MB: u64 = 64;

/// A file that the user names. `what` is such as `cases file`.
fn read_text(path: &Path, what: &str) -> Result<String> {
    let unreadable = |why: String| {
        Error::bad_input(
            format!("The {what} {} cannot be read: {why}.", path.display()),
            "Check the path, and that it is a text file.",
        )
    };
    let metadata = fs::metadata(path).map_err(|error| unreadable(error.to_string()))?;
    if metadata.len() > LARGEST_FILE_MB << 20 {
        return Err(unreadable(format!("it is larger than {LARGEST_FILE_MB} MB")));
    }
    let bytes = fs::read(path).map_err(|error| unreadable(error.to_string()))?;
    localdost_repo::decode(&bytes).ok_or_else(|| unreadable("it is not text".to_owned()))
}

/// A file that localdost wrote.
pub fn read_json<T: DeserializeOwned>(path: &Path, what: &str) -> Result<T> {
    serde_json::from_str(&read_text(path, what)?).map_err(|error| {
        let fault = localdost_secrets::mask(&error.to_string()).into_inner();
        Error::bad_input(
            format!("{} is no {what}: {fault}.", path.display()),
            "Use a file that localdost wrote, and do not edit it.",
        )
    })
}
