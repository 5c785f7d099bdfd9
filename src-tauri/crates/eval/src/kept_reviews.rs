//! The file of `--reviews`, which lets a second judge reuse the first one's reviews.

use std::path::Path;

use localdost_domain::{Result, Review, steady_id};
use serde_json::json;

use crate::{Fixture, Reviewer, journal::Journal, reviewer::model_failure};

#[derive(Default)]
pub struct KeptReviews(Journal<Review>);

impl KeptReviews {
    pub fn open(file: &Path) -> Result<Self> {
        Journal::open(file, "--reviews", "review").map(Self)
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
        if let Some(review) = self.0.get(&key) {
            return Ok(review);
        }
        let review = reviewer.read(&fixture.scope())?;
        if model_failure(&review).is_none() {
            self.0.keep(&key, &review)?;
        }
        Ok(review)
    }
}
