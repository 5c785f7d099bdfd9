use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure that a person can act on: what went wrong, then what to do next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(rename = "ApiError")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorKind {
    /// The user gave something that cannot work.
    BadInput,
    /// An id names nothing that is stored.
    NotFound,
    /// The machine let us down: a disk, a damaged repo, a locked database.
    System,
    /// The user stopped the work.
    Cancelled,
    /// The phone token may not do this.
    Forbidden,
}

impl Error {
    pub fn bad_input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.into(), hint: hint.into() }
    }

    pub fn not_found(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: ErrorKind::NotFound, message: message.into(), hint: hint.into() }
    }

    pub fn forbidden() -> Self {
        let message = "The phone token can only read, and decide drafts that run no code.".into();
        Self {
            kind: ErrorKind::Forbidden,
            message,
            hint: "Do this in the window, or with the owner token.".into(),
        }
    }

    pub fn cancelled() -> Self {
        let (message, hint) =
            ("The review was cancelled.".into(), "Start it again when you need it.".into());
        Self { kind: ErrorKind::Cancelled, message, hint }
    }

    pub fn system(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: ErrorKind::System, message: message.into(), hint: hint.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Error {}
