//! Where no sandbox works, a person decides whether the repo's tests may run.

use localdost_domain::Audit;

use crate::session::{Ask, Halt, Session};

const KIND: &str = "no-sandbox";
const RUN: [&str; 3] = [
    "run-without-sandbox",
    "Run them without a sandbox",
    "The repo's code and the model's fixes run with your rights on this machine.",
];
const SKIP: [&str; 3] = ["skip-fixes", "Try no fix", "The audit ends with its findings."];

pub fn may_run_unsandboxed(audit: &Audit) -> bool {
    audit.order.tests.allow_unsandboxed
        || audit.decisions.iter().any(|it| it.kind == KIND && it.choice == RUN[0])
}

pub(super) fn tests_may_run(session: &Session<'_>) -> Result<bool, Halt> {
    if may_run_unsandboxed(&session.audit()) {
        return Ok(true);
    }
    let Some(reason) = session.host.lacks_sandbox() else { return Ok(true) };
    let ask = Ask {
        kind: KIND,
        question: "No sandbox works here. Run the tests, to verify fixes?",
        details: vec![reason],
        choices: &[RUN, SKIP],
        // So that `--yes` never consents.
        recommended: Some(SKIP[0]),
        note_label: None,
    };
    Ok(session.pause(ask)?.choice == RUN[0])
}
