use std::{fmt, time::Duration};

use localdost_secrets::mask;

/// Why a model gave no answer that can be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    /// Whole masked sentences: the cause, then the next step.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    RateLimited,
    TimedOut,
    Unreachable,
    /// A key or a login is missing, or was turned down.
    Denied,
    Refused,
    CutOff,
    Empty,
    Malformed,
    /// The prompt does not fit the model's context. The caller splits it.
    TooLong,
    /// The run's token limit is spent.
    TokenLimit,
    Cancelled,
    Other,
}

impl Fault {
    pub fn new(kind: FaultKind, reason: impl Into<String>) -> Self {
        Self { kind, reason: mask(&reason.into()).into_inner() }
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(FaultKind::Cancelled, "The request to the model was cancelled.")
    }

    pub(crate) fn timed_out(after: Duration) -> Self {
        let reason = format!(
            "The model timed out: it gave no answer in {} s. \
             Check again, or allow more seconds with LOCALDOST_LLM_TIMEOUT.",
            after.as_secs_f64()
        );
        Self::new(FaultKind::TimedOut, reason)
    }

    /// `said` is the service's own message, which may be empty.
    pub(crate) fn quoting(kind: FaultKind, cause: &str, said: &str) -> Self {
        let next = match kind {
            FaultKind::RateLimited => "Check again later, or check your quota.",
            FaultKind::Unreachable => "Check that the server runs at that address.",
            FaultKind::Denied => "Check the key or the login.",
            FaultKind::TooLong => {
                "Set the model's context size, or lower the size of the largest prompt."
            }
            FaultKind::Other => "Check the model's name and settings.",
            _ => "Check again, or choose another model.",
        };
        match excerpt(said) {
            said if said.is_empty() => Self::new(kind, format!("{cause}. {next}")),
            said => Self::new(kind, format!("{cause}: {said}. {next}")),
        }
    }

    pub(crate) fn refused(said: &str) -> Self {
        Self::quoting(FaultKind::Refused, "The model refused to answer", said)
    }

    pub(crate) fn empty() -> Self {
        Self::quoting(FaultKind::Empty, "The model's answer was empty", "")
    }

    pub(crate) fn cut_off() -> Self {
        Self::quoting(FaultKind::CutOff, "The model's answer was cut off before its end", "")
    }

    pub(crate) fn malformed(detail: &str) -> Self {
        let cause = "The model's answer was not the JSON that was asked for";
        Self::quoting(FaultKind::Malformed, cause, detail)
    }

    pub(crate) fn too_long(said: &str) -> Self {
        Self::quoting(FaultKind::TooLong, "The prompt does not fit the model's context", said)
    }

    /// For a failure that comes only as words. `cause` serves when they name no known kind.
    pub(crate) fn from_words(cause: &str, said: &str) -> Self {
        let lower = said.to_lowercase().replace('_', " ");
        let has = |phrases: &[&str]| phrases.iter().any(|phrase| lower.contains(phrase));
        if has(&["rate limit", "usage limit", "too many requests", "overloaded", "hit your limit"])
        {
            Self::quoting(FaultKind::RateLimited, "The model's service hit a rate limit", said)
        } else if has(&[
            "context size",
            "context length",
            "context window",
            "prompt is too long",
            "prompt too long",
        ]) {
            Self::too_long(said)
        } else if has(&["/login", "not logged in", "unauthorized", "api key", "authenticat"]) {
            Self::quoting(FaultKind::Denied, "The model's service turned down the login", said)
        } else if has(&["usage policy", "content policy", "content filter"]) {
            Self::refused(said)
        } else {
            Self::quoting(FaultKind::Other, cause, said)
        }
    }
}

/// One short line. It is masked before it is cut, as half a secret would not be recognised.
fn excerpt(said: &str) -> String {
    const LONGEST: usize = 240;
    let masked = mask(said).replace(|c: char| c.is_control(), " ");
    let mut line = masked.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() > LONGEST {
        let whole_words = line[..line.floor_char_boundary(LONGEST)].rfind(' ').unwrap_or(0);
        line.replace_range(whole_words.., "…");
    }
    line.trim_end_matches('.').to_owned()
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Fault {}
