//! A run that hangs, crashes or never starts, with no test to pin that on. Where the base's run
//! comes to its end, that is a failure of the change, and not a lack of results.

use localdost_domain::{Attempts, Blame, Side};
use localdost_runner::{Failure, Fault, Result};

use crate::{
    bench::Bench,
    cause::Search,
    environment::{Need, sign},
    first_run::Ran,
    installs,
    observed::{Key, is_unloaded},
    verdict::Verdict,
};

pub(crate) fn judge(bench: &mut Bench<'_>, ran: &mut Ran<'_>) -> Result<()> {
    let Some(message) = ran.stopped.clone() else { return Ok(()) };
    let failure = Failure { message, ..Failure::default() };
    if is_pinned_on_a_test(ran, &failure) || is_the_machines(bench, ran, &failure)? {
        return Ok(());
    }
    let (plan, choice) = (ran.plan, ran.choice());
    let Ok(base) = ran.whole_base(bench)? else { return Ok(()) };
    // A suite that is near its limit anyway is slow, and does not hang.
    if !base.is_finished() || (ran.hung && base.took * 2 > bench.full_limit(plan)) {
        return Ok(());
    }
    bench.expect(plan, base.took);
    for _ in 0..2 {
        if bench.attempt(Side::New, ran.index, &choice)?.is_finished() {
            return Ok(());
        }
    }
    let key = Key::whole_run(&plan.name, "the tests run to their end");
    let mut verdict = Verdict::regression("The run comes to its end without this change.");
    verdict.attempts = Attempts { failed: 3, total: 3 };
    Search::with(bench, ran.index, &choice, &[], |search| {
        if let Some(cause) = search.in_product(&key, &failure.message)? {
            verdict.cause = cause;
        } else if let Some(cause) = search.in_tests(&key, &failure.message)? {
            verdict.blame = Blame::TestFault;
            verdict.cause = cause;
            verdict.why += " So it does with the tests' edit undone.";
        } else if let Some(cause) = installs::removal(search.bench(), plan, &failure) {
            verdict.cause = cause;
            verdict.why += " The change removes a package that it needs.";
        } else {
            verdict.why += " Undoing the change's lines does not mend it.";
        }
        Ok(())
    })?;
    ran.add_failure(key, failure, verdict);
    Ok(())
}

fn is_pinned_on_a_test(ran: &Ran<'_>, ending: &Failure) -> bool {
    ran.first.failures().any(|(key, case)| {
        let failure = ran.failure(key);
        let blame = ran.rulings.get(key).and_then(|ruling| ruling.blame());
        is_unloaded(case)
            || matches!(blame, Some(Blame::Regression | Blame::NewTest | Blame::Unknown))
            || (blame.is_some() && failure.message == ending.message)
            || (blame.is_some() && ran.hung && failure.fault == Fault::Timeout)
    })
}

fn is_the_machines(bench: &mut Bench<'_>, ran: &Ran<'_>, ending: &Failure) -> Result<bool> {
    if bench.tests_a_running_app(ran.plan) {
        return Ok(true);
    }
    let never_started = ran.first.cases.is_empty() && !ran.hung;
    if never_started && !installs::shortfalls(bench, ran)?.is_empty() {
        return Ok(true);
    }
    Ok(match sign(ending).map(|sign| sign.need) {
        Some(Need::Program) => !bench.changes_packages(ran.plan),
        Some(Need::Disk | Need::Network | Need::Service | Need::SystemLibrary | Need::Display) => {
            true
        }
        _ => false,
    })
}
