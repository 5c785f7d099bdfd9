//! The PR's own CI as evidence, and reviews whose tests ran on another machine.

mod adopt;
mod guard;
mod import;
mod jobs;
mod result_file;

use std::collections::HashSet;

use localdost_domain::{Adoption, RanElsewhere, Result, Review, Steps};
use localdost_review::Inputs;

pub use self::import::Import;
use crate::{App, reviews::Prepared};

/// Test results that stand in for a run of our own. They have passed the guard.
pub(crate) struct Adopted {
    ran: RanElsewhere,
    origin: Adoption,
}

impl App {
    pub(crate) fn review_with_ci(
        &self,
        prepared: &Prepared,
        inputs: &Inputs<'_>,
        steps: &mut Steps<'_>,
    ) -> Result<Review> {
        let fetched = self.adopt(&prepared.scope, &prepared.recorder.summary.started_at, steps);
        let adopted =
            prepared.imported.as_ref().or(fetched.as_ref().and_then(|it| it.as_ref().ok()));
        let mut review =
            localdost_review::review_adopting(inputs, adopted.map(|it| &it.ran), steps)?;
        if let Some(adopted) = adopted {
            review.ci.adopted = Some(adopted.origin.clone());
            // A file that is too large to read was so on both machines.
            let mut seen = HashSet::new();
            review.incomplete.retain(|reason| seen.insert(reason.clone()));
        }
        review.notes.extend(fetched.and_then(Result::err));
        self.read_ci(&mut review, steps);
        Ok(review)
    }
}
