//! Why a call to a service did not work, in the terms that decide what happens next.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use localdost_domain::{Error, words::shorten};
use localdost_secrets::{Masked, mask_json};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fault {
    /// As a sentence names it: `GitHub`, `Jira` or `Linear`.
    pub service: &'static str,
    pub kind: FaultKind,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FaultKind {
    /// Nothing was written, so the same call is safe later. It holds the cause.
    Offline(String),
    RateLimited {
        until: Timestamp,
    },
    /// It holds the permission's name, as the service's settings show it.
    MissingPermission(String),
    /// The same call would be refused again. The status is 0 when there was no call.
    Refused {
        status: u16,
        message: String,
    },
    /// A write may have happened. Look for it before writing again.
    OutcomeUnknown {
        cause: String,
        /// That of a server error.
        status: Option<u16>,
    },
}

impl Fault {
    pub fn new(service: &'static str, kind: FaultKind) -> Self {
        Self { service, kind }
    }

    pub fn refused(service: &'static str, status: u16, message: &str) -> Self {
        let message = shorten(message.trim().trim_end_matches('.'), 400);
        Self::new(service, FaultKind::Refused { status, message })
    }

    /// For a call that was sent, and got no whole reply.
    pub fn cut_off(service: &'static str, is_write: bool, cause: String) -> Self {
        Self::unsettled(service, is_write, cause, None)
    }

    pub fn server_error(service: &'static str, is_write: bool, status: u16) -> Self {
        Self::unsettled(service, is_write, format!("it answered {status}"), Some(status))
    }

    fn unsettled(
        service: &'static str,
        is_write: bool,
        cause: String,
        status: Option<u16>,
    ) -> Self {
        use FaultKind::{Offline, OutcomeUnknown};
        Self::new(service, if is_write { OutcomeUnknown { cause, status } } else { Offline(cause) })
    }

    pub fn rate_limited(service: &'static str, seconds: u32) -> Self {
        let until = Timestamp::now() + SignedDuration::from_secs(seconds.into());
        Self::new(service, FaultKind::RateLimited { until })
    }

    /// Whether waiting may mend it. Any other fault needs a person.
    pub fn is_passing(&self) -> bool {
        !matches!(self.kind, FaultKind::MissingPermission(_) | FaultKind::Refused { .. })
    }

    /// The HTTP status of a refusal.
    pub fn status(&self) -> Option<u16> {
        match self.kind {
            FaultKind::Refused { status, .. } => Some(status),
            _ => None,
        }
    }

    /// When a rate limit ends.
    pub fn until(&self) -> Option<Timestamp> {
        match self.kind {
            FaultKind::RateLimited { until } => Some(until),
            _ => None,
        }
    }
}

/// The body of a request, fit to leave the machine.
pub(crate) fn masked_body(service: &'static str, body: &Value) -> Result<Masked<Value>, Fault> {
    mask_json(body).map_err(|_| Fault::refused(service, 0, "its text could not be masked"))
}

impl From<Fault> for Error {
    fn from(Fault { service, kind }: Fault) -> Self {
        match kind {
            FaultKind::Offline(cause) => Self::system(
                format!("{service} cannot be reached: {cause}."),
                "Check the network. A dot waits, and goes on by itself.",
            ),
            FaultKind::RateLimited { until } => Self::system(
                format!("{service}'s rate limit is used up until {}.", until.strftime("%H:%M UTC")),
                "A dot waits, and goes on by itself.",
            ),
            FaultKind::OutcomeUnknown { cause, .. } => Self::system(
                format!("{service}'s reply was lost: {cause}."),
                "localdost looks for what it wrote before it writes again.",
            ),
            FaultKind::MissingPermission(name) => Self::bad_input(
                format!("The connection to {service} lacks the permission \"{name}\"."),
                format!("Grant it in {service}, then try again."),
            ),
            FaultKind::Refused { status: 0, message } => Self::bad_input(
                format!("{service} cannot be called: {message}."),
                "Check the connection in Settings.",
            ),
            FaultKind::Refused { status: 401, message } => Self::bad_input(
                format!("{service} does not accept the credentials: {message}."),
                "They may have expired. Connect again in Settings.",
            ),
            FaultKind::Refused { status, message } => Self::bad_input(
                format!("{service} answered {status}: {message}."),
                "Check the names, and that the connection may reach them.",
            ),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Error::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Fault {}

/// The innermost cause, which is the one that says something, such as `Connection refused`.
pub fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let root = std::iter::successors(Some(error), |it| it.source()).last().unwrap_or(error);
    root.to_string().lines().next().unwrap_or_default().trim_end_matches('.').to_owned()
}
