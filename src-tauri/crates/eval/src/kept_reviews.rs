//! The file of `--reviews`, which lets a second judge reuse the first one's reviews.

use std::{
    collections::BTreeMap,
    fs::OpenOptions,
    io::Write,
    path::{Path, PathBuf},
};

use localdost_domain::{Error, Result, Review, steady_id};
use serde_json::json;

use crate::{Fixture, Reviewer, read_text, reviewer::model_failure};

/// A key and a review to a line, so that an eval which is stopped keeps what it has paid for.
#[derive(Default)]
pub struct KeptReviews {
    file: Option<PathBuf>,
    reviews: BTreeMap<String, Review>,
}

impl KeptReviews {
    /// The file need not exist yet.
    pub fn open(file: &Path) -> Result<Self> {
        let text = if file.exists() { read_text(file, "file of reviews")? } else { String::new() };
        let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
        let entry = |(line, number): (&str, usize)| {
            serde_json::from_str::<(String, Review)>(line).map_err(|_| {
                Error::bad_input(
                    format!("Line {number} of {} is no saved review.", file.display()),
                    "Give --reviews a new file, or delete that line.",
                )
            })
        };
        let kept =
            Self { file: Some(file.to_owned()), reviews: lines.map(entry).collect::<Result<_>>()? };
        // A file that cannot be written is better found before the first review is paid for.
        kept.append("").map(|()| kept)
    }

    /// A review whose model failed is not kept.
    pub(crate) fn review(
        &mut self,
        reviewer: &Reviewer<'_>,
        fixture: &Fixture,
        run: usize,
    ) -> Result<Review> {
        let lenses: Vec<_> = reviewer.lenses.iter().map(|it| &it.text).collect();
        let all = json!([reviewer.model_name(), reviewer.options, reviewer.prompt, lenses, run]);
        let key = steady_id("review", &[&fixture.text, &all.to_string()]);
        if let Some(review) = self.reviews.get(&key) {
            return Ok(review.clone());
        }
        let review = reviewer.read(&fixture.scope())?;
        if model_failure(&review).is_none() {
            self.append(&format!("{}\n", json!([key, review])))?;
        }
        Ok(review)
    }

    fn append(&self, text: &str) -> Result<()> {
        let Some(file) = &self.file else { return Ok(()) };
        let opened = OpenOptions::new().create(true).append(true).open(file);
        opened.and_then(|mut it| it.write_all(text.as_bytes())).map_err(|error| {
            Error::bad_input(
                format!("{} could not be written: {error}.", file.display()),
                "Give --reviews a file in a folder that you can write to.",
            )
        })
    }
}
