//! How a try at sending ends, and what that makes of its draft.

use localdost_connect::fault::{Fault, FaultKind};
use localdost_domain::{Actor, Delay, Draft, DraftState, Error, IssueLink, Result, Sending};
use localdost_store::Ledger;

use super::states::record;

const BY: Actor = Actor::Localdost;
const FIRST_WAIT_MS: i64 = 5_000;
const LONGEST_WAIT_MS: i64 = 300_000;

/// What a draft became.
#[derive(Debug, Default)]
pub(crate) struct Receipt {
    /// A file or a web address.
    pub place: Option<String>,
    pub issue: Option<IssueLink>,
    /// What did not arrive with it.
    pub note: Option<String>,
}

/// Why a draft has not gone out.
#[derive(Debug)]
pub(crate) enum Stop {
    /// Nothing was written, and trying again will not help until a person acts.
    Failed(Error),
    /// Nothing was written. It is tried again at the service's time, or else after a growing wait.
    Wait { reason: Error, until: Option<i64> },
    /// A write may or may not have arrived. It waits too.
    Unsure { reason: Error, until: Option<i64> },
    /// A rule approved it, but a person must.
    Ask(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        let until = fault.until().map(|it| it.as_millisecond());
        match fault.kind {
            FaultKind::OutcomeUnknown { .. } => Self::Unsure { reason: fault.into(), until },
            _ if fault.is_passing() => Self::Wait { reason: fault.into(), until },
            _ => Self::Failed(fault.into()),
        }
    }
}

impl Stop {
    pub(super) fn unconfirmed(until: i64) -> Self {
        let reason = Error::system(
            "The reply to the last try was lost, and the service does not show the draft yet.",
            "It is looked for once more before it is sent again.",
        );
        Self::Wait { reason, until: Some(until) }
    }
}

pub(crate) fn millis_now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

pub(super) fn conclude(
    ledger: &Ledger<'_>,
    mut draft: Draft,
    outcome: Result<Receipt, Stop>,
) -> Result<()> {
    let (state, what, detail) = match outcome {
        Err(Stop::Wait { reason, until } | Stop::Unsure { reason, until }) => {
            return wait(ledger, draft, reason, until);
        }
        Err(Stop::Failed(error)) => {
            draft.note = Some(error.to_string());
            ledger.add_notice("A draft could not be sent", &draft.title)?;
            (DraftState::Failed, "Could not send", Some(error.message))
        }
        Err(Stop::Ask(why)) => {
            (draft.note, draft.held) = (Some(why.clone()), Some(why.clone()));
            ledger.add_notice("A draft waits in the Inbox", &draft.title)?;
            (DraftState::Waiting, "Held", Some(why))
        }
        Ok(Receipt { place, issue, note }) => {
            (draft.note, draft.sending) = (note, Sending::default());
            (draft.sent_to, draft.issue) = (place.clone(), issue.or(draft.issue));
            (DraftState::Sent, "Sent", place)
        }
    };
    (draft.state, draft.send_at, draft.sending.waits) = (state, None, 0);
    record(ledger, &mut draft, BY, what, detail)?;
    if state == DraftState::Sent && draft.kind.is_defect() {
        crate::marks::after_filing(ledger, &draft)?;
    }
    Ok(())
}

/// The log gets a line only when the reason is a new one.
fn wait(ledger: &Ledger<'_>, mut draft: Draft, reason: Error, until: Option<i64>) -> Result<()> {
    let growing = (FIRST_WAIT_MS << draft.sending.waits.min(10)).min(LONGEST_WAIT_MS);
    let is_news = draft.note != Some(reason.to_string());
    let detail = reason.message.clone();
    draft.note = Some(reason.to_string());
    draft.sending.waits += 1;
    let (is_binding, until) = (until.is_some(), until.unwrap_or(millis_now() + growing));
    draft.sending.delay = Some(Delay { reason, until, is_binding });
    if is_news {
        record(ledger, &mut draft, BY, "Delayed", Some(detail))
    } else {
        ledger.put_draft(&draft)
    }
}
