//! A command that ends with status 0 and lists no tests. Its closing counts may say otherwise, as
//! when a pipe hides the status or every test is skipped.

use localdost_domain::{Skip, SkipKind, words::count};

use crate::{Case, Failure, Finished, Results, Status, TestId, formats::totals::Totals};

/// Adds the one case that stands for the whole command.
pub(super) fn add(results: &mut Results, id: TestId, totals: Option<Totals>, finished: &Finished) {
    let case = match totals {
        Some(Totals { failed: failed @ 1.., .. }) => {
            let tests = count(failed, "failed test");
            let message = format!("The command ended with status 0, but it counts {tests}.");
            Case::failed(id, Failure { message, ..finished.as_failure("The command") })
        }
        Some(Totals { passed: 0, skipped, .. }) => {
            let reason = if skipped == 0 { "It found no test." } else { "It skipped every test." };
            let skip = Skip { kind: SkipKind::NoCases, reason: reason.to_owned() };
            Case { skip: Some(skip), ..Case::new(id, Status::Skipped) }
        }
        _ => {
            results.counted = totals.map(|totals| totals.passed);
            Case::new(id, Status::Passed)
        }
    };
    results.cases.push(case);
}
