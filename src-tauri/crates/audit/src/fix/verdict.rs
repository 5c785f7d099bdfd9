//! What the repo's tests say of a batch, against how they stood before it.

use std::collections::BTreeSet;

use localdost_domain::{Result, Snapshot, TestTally, words::count};
use localdost_repo::Edited;

use crate::session::Session;

const MOST_TESTS_NAMED: usize = 5;

pub(super) fn run(
    session: &Session<'_>,
    files: &dyn Snapshot,
    base: &dyn Snapshot,
    attempt: u32,
) -> Result<TestTally> {
    session.journal.once(&["tests", &files.id(), &attempt.to_string()], || {
        session.host.step_started("Running the tests");
        session.publish();
        session.host.run_tests(files, base)
    })
}

/// The tests after the batch, or why it is restored. A test must break twice to count, as a flaky
/// one says nothing of the fix.
pub(super) fn judge(
    session: &Session<'_>,
    trial: &Edited<'_>,
    before: &TestTally,
) -> Result<Result<TestTally, String>> {
    let first = run(session, trial, trial.under, 0)?;
    let mut broken = broken(before, &first);
    if broken.is_empty() {
        return Ok(Ok(first));
    }
    let mut second = run(session, trial, trial.under, 1)?;
    let again = self::broken(before, &second);
    broken.retain(|test| again.contains(test) && !first.passed.contains(test));
    if broken.is_empty() {
        second.failed.retain(|test| !first.passed.contains(test));
        second.passed.extend(first.passed);
        return Ok(Ok(second));
    }
    let named: Vec<_> = broken.iter().take(MOST_TESTS_NAMED).map(String::as_str).collect();
    let problem = second.problems.iter().find(|it| !before.problems.contains(it));
    Ok(Err(format!(
        "Rolled back: {} did not pass with it: {}.{}",
        count(broken.len(), "test"),
        named.join("; "),
        problem.map(|it| format!(" {it}")).unwrap_or_default()
    )))
}

/// Those that passed and now fail or do not run, and new ones that fail.
fn broken(before: &TestTally, now: &TestTally) -> BTreeSet<String> {
    before
        .passed
        .difference(&now.passed)
        .chain(now.failed.difference(&before.failed))
        .cloned()
        .collect()
}
