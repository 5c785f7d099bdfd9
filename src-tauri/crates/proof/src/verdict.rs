//! What became of a failed test.

use localdost_domain::{Attempts, BaseOutcome, Blame};

use crate::cause::Cause;

#[derive(Clone)]
pub(crate) enum Ruling {
    Failed(Verdict),
    /// This machine lacks something that it needs. Whole sentences say what.
    CouldNotRun(String),
    /// It was under way when the time was up, so it has no result.
    Interrupted,
}

#[derive(Clone)]
pub(crate) struct Verdict {
    pub blame: Blame,
    /// Whole sentences.
    pub why: String,
    pub on_base: Option<BaseOutcome>,
    pub cause: Cause,
    pub attempts: Attempts,
}

impl Verdict {
    pub fn new(blame: Blame, on_base: Option<BaseOutcome>, why: impl Into<String>) -> Self {
        let attempts = Attempts { failed: 1, total: 1 };
        Self { blame, why: why.into(), on_base, cause: Cause::new(), attempts }
    }

    pub fn regression(why: impl Into<String>) -> Self {
        Self::new(Blame::Regression, Some(BaseOutcome::Passed), why)
    }

    pub fn unknown(why: impl Into<String>) -> Self {
        Self::new(Blame::Unknown, None, why)
    }

    pub fn passed_on_base(&self) -> bool {
        self.on_base == Some(BaseOutcome::Passed)
    }

    pub fn failed_on_base(&self) -> bool {
        self.on_base == Some(BaseOutcome::Failed)
    }
}

impl Ruling {
    pub fn blame(&self) -> Option<Blame> {
        match self {
            Self::Failed(verdict) => Some(verdict.blame),
            Self::CouldNotRun(_) | Self::Interrupted => None,
        }
    }
}
