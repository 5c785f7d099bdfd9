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
mod marks;
mod pages;
mod project;
mod session;
mod standing;
#[cfg(test)]
mod tests;
mod tribunal;

use localdost_domain::{Audit, AuditResult, AuditState, Conclusion, ErrorKind, Protocol, Result};

use self::session::{Halt, Session};
pub use self::{
    deep_dive::lane_labels,
    fix::{PATCH, add_branch, may_run_unsandboxed},
    session::{FalseAlarms, Host, Setup},
    standing::restate,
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

fn close(audit: &mut Audit, ended: Result<(), Halt>) -> Result<()> {
    let Audit { summary, result, .. } = audit;
    let mut failure = None;
    let (state, headline) = match ended {
        // Its headline follows from its findings.
        Ok(()) => (AuditState::Done, String::new()),
        Err(Halt::NoModel) => {
            let sentence = "No reviewer ran, as no model is set. So this says nothing about bugs: \
                it has the inventory, the hotspots, the test gaps and the estimate.";
            (AuditState::Done, sentence.to_owned())
        }
        Err(Halt::NothingToRead(why)) => (AuditState::Done, format!("No reviewer ran: {why}")),
        Err(Halt::Waiting(pause)) => {
            let headline = standing::waiting_for(&pause);
            result.pause = Some(*pause);
            (AuditState::Waiting, headline)
        }
        Err(Halt::Aborted(why)) => (AuditState::Aborted, why),
        Err(Halt::Blocked(why)) => blocked(result, why),
        Err(Halt::Model(fault)) => blocked(result, fault.to_string()),
        Err(Halt::Error(error)) if error.kind == ErrorKind::Cancelled => {
            (AuditState::Stopped, "It was cancelled. Resuming repeats no finished work.".to_owned())
        }
        Err(Halt::Error(error)) => (AuditState::Stopped, failure.insert(error).to_string()),
    };
    result.stop_lanes();
    summary.state = state;
    summary.conclusion = Conclusion::Neutral;
    standing::set_headline(audit, &headline);
    restate(audit);
    failure.map_or(Ok(()), Err)
}

fn blocked(result: &mut AuditResult, why: String) -> (AuditState, String) {
    if !result.incomplete.iter().any(|known| why.contains(known)) {
        result.incomplete.push(why.clone());
    }
    (AuditState::Blocked, why)
}

fn now() -> String {
    format!("{:.3}", jiff::Timestamp::now())
}
