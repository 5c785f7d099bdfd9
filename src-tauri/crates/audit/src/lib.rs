//! The four audits. Each is a plain function over a [`session::Session`]: code keeps every rule,
//! count and order, and a model only reads and judges.
//!
//! To go on after a pause or a crash, a protocol's function runs again from its top. The journal
//! gives back each answer and each test run that it had, so no finished work is done twice.

mod asking;
mod board;
mod deep_dive;
mod facts;
mod fan_out;
mod findings;
mod fix;
mod folder;
mod journal;
mod lanes;
mod pages;
mod project;
mod session;
#[cfg(test)]
mod tests;
mod tribunal;

use localdost_domain::{Audit, AuditState, Conclusion, ErrorKind, Protocol, Result};

use self::session::{Ending, Halt, Session};
pub use self::{
    fix::{PATCH, add_branch, may_run_unsandboxed},
    session::{FalseAlarms, Host, Setup},
    tribunal::Docket,
};

/// Refuses a name that the order's protocol does not know.
pub fn check(order: &localdost_domain::AuditOrder) -> Result<()> {
    order.validate()?;
    project::check(&order.project)?;
    tribunal::check(&order.tribunal)
}

/// Goes on until the audit ends or has to wait. An error is one of bad input or of the machine, and
/// leaves the audit stopped.
pub fn carry_out(setup: Setup<'_>) -> (Audit, Result<()>) {
    let session = Session::new(setup);
    let ended = match session.order.protocol {
        Protocol::Project => project::audit(&session),
        Protocol::Tribunal => tribunal::audit(&session),
        Protocol::DeepDive => deep_dive::audit(&session),
        Protocol::Board => board::audit(&session),
    };
    let mut audit = session.into_audit();
    let result = close(&mut audit, ended);
    (audit, result)
}

fn close(Audit { summary, result, .. }: &mut Audit, ended: Result<Ending, Halt>) -> Result<()> {
    let (mut conclusion, mut failure) = (Conclusion::Neutral, None);
    let (state, mut headline) = match ended {
        Ok(ending) => {
            conclusion = ending.conclusion;
            (AuditState::Done, ending.sentence)
        }
        Err(Halt::NoModel) => {
            let sentence = "No reviewer ran, as no model is set. So this says nothing about bugs: \
                it has the inventory, the hotspots, the test gaps and the estimate.";
            (AuditState::Done, sentence.to_owned())
        }
        Err(Halt::Waiting(pause)) => {
            let headline = format!("It waits for an answer. {}", pause.question);
            result.pause = Some(*pause);
            (AuditState::Waiting, headline)
        }
        Err(Halt::Aborted(why)) => (AuditState::Aborted, why),
        Err(Halt::Blocked(why)) => (AuditState::Blocked, format!("BLOCKED. {why}")),
        Err(Halt::Model(fault)) => (AuditState::Blocked, format!("BLOCKED. {fault}")),
        Err(Halt::Error(error)) if error.kind == ErrorKind::Cancelled => {
            (AuditState::Stopped, "It was cancelled. Resuming repeats no finished work.".to_owned())
        }
        Err(Halt::Error(error)) => (AuditState::Stopped, failure.insert(error).to_string()),
    };
    if state == AuditState::Done && !result.incomplete.is_empty() {
        headline = format!("The audit is incomplete. {headline}");
    }
    if summary.is_mock {
        headline = format!("Mock model: nothing here is a real finding. {headline}");
    }
    if conclusion == Conclusion::Success && (summary.is_mock || !result.incomplete.is_empty()) {
        conclusion = Conclusion::Neutral;
    }
    result.stop_lanes();
    (summary.state, summary.conclusion, summary.headline) = (state, conclusion, headline);
    failure.map_or(Ok(()), Err)
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
