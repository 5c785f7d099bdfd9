//! Dots and reviews on GitHub.
//!
//! `poll` and `webhook` hear what has changed, and `plan` fetches it and queues a run. `progress`
//! shows that a run is under way, and `post` sends its report. `sticky` writes the one comment.

mod clones;
mod connections;
mod drafts;
#[cfg(test)]
mod old_records;
mod one_pull;
mod plan;
mod poll;
mod post;
mod progress;
mod settings;
mod sticky;
mod ticks;
mod webhook;

use localdost_domain::{Delay, Error, Result};

pub use self::{clones::FetchedPull, webhook::Webhook};
pub(crate) use self::{
    drafts::{destination, fork_consent, is_held_fork, note_fork},
    plan::named_pull,
    poll::{problem, waits},
    post::delivery,
};
use crate::inbox::{Stop, millis_now};

/// How soon something that could not reach GitHub is tried again.
const RETRY_MS: i64 = 15_000;

fn reason(stop: Stop) -> Error {
    match stop {
        Stop::Failed(reason) | Stop::Wait { reason, .. } | Stop::Unsure { reason, .. } => reason,
        Stop::Ask(why) => Error::bad_input(why, "Decide it in the Inbox."),
    }
}

/// An error for a stop that waiting cannot mend.
fn delay(stop: Stop) -> Result<Delay> {
    match stop {
        Stop::Wait { reason, until } | Stop::Unsure { reason, until } => Ok(Delay {
            reason,
            is_binding: until.is_some(),
            until: until.unwrap_or(millis_now() + RETRY_MS),
        }),
        other => Err(reason(other)),
    }
}

/// A person who asks need not sit out our own wait, but must sit out GitHub's.
fn is_over(delay: Option<&Delay>, is_asked: bool) -> bool {
    delay.is_none_or(|it| it.until <= millis_now() || (is_asked && !it.is_binding))
}
