use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure that a person can act on: what went wrong, then what to do next.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub hint: String,
    /// What a form shows the refusal beside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub setting: Option<RefusedSetting>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub in_window: Option<Box<WindowWording>>,
}

/// What the window says in place of words that name a flag, a JSON field or an id. Those help in a
/// terminal or a script, but a person in the window has never seen them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct WindowWording {
    pub message: Option<String>,
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RefusedSetting {
    Name,
    Model,
    ModelUrl,
    Tracker,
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
    pub fn new(kind: ErrorKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: hint.into(), setting: None, in_window: None }
    }

    pub fn about(self, setting: RefusedSetting) -> Self {
        Self { setting: Some(setting), ..self }
    }

    /// See [`WindowWording`].
    pub fn window_message(mut self, message: &'static str) -> Self {
        self.in_window.get_or_insert_default().message = Some(message.to_owned());
        self
    }

    /// See [`WindowWording`].
    pub fn window_hint(mut self, hint: &'static str) -> Self {
        self.in_window.get_or_insert_default().hint = Some(hint.to_owned());
        self
    }

    pub fn bad_input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message, hint)
    }

    pub fn not_found(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message, hint)
    }

    pub fn forbidden() -> Self {
        let message = "The phone token can only read, and decide drafts that run no code.";
        Self::new(ErrorKind::Forbidden, message, "Do this in the window, or with the owner token.")
    }

    pub fn cancelled() -> Self {
        Self::new(
            ErrorKind::Cancelled,
            "The review was cancelled.",
            "Start it again when you need it.",
        )
    }

    pub fn system(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::System, message, hint)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.message, self.hint)
    }
}

impl std::error::Error for Error {}

impl From<localdost_secrets::Unmaskable> for Error {
    fn from(_: localdost_secrets::Unmaskable) -> Self {
        // The cause may quote the text.
        Self::system(
            "A result could not be encoded with its secrets masked.",
            "Please report this.",
        )
    }
}
