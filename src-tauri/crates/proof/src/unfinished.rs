//! A run that hangs, crashes or never starts, with no test to pin that on. Where the base's run
//! comes to its end, that is a failure of the change, and not a lack of results.

use localdost_domain::{Attempts, BaseOutcome, Blame, Side, TestResult};
use localdost_runner::{Case, Failure, Fault, Result};

use crate::{
    Evidence,
    bench::Bench,
    bugs,
    cause::Search,
    environment::{Lack, lack},
    first_run::Ran,
    judge::{self, Verdict},
    naming,
    observed::{Key, is_unloaded},
};

pub(crate) fn judge(
    bench: &mut Bench<'_>,
    ran: &mut Ran<'_>,
    evidence: &mut Evidence,
) -> Result<()> {
    let Some(message) = ran.stopped.clone() else { return Ok(()) };
    let failure = Failure { message, ..Failure::default() };
    if is_explained(bench, ran, &failure) {
        return Ok(());
    }
    let (plan, choice) = (ran.plan, ran.choice());
    bench.log("The run did not come to its end, so trying the base");
    bench.limit = None;
    let base = bench.attempt(Side::Old, ran.index, &choice)?;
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
    let key = Key::whole_run(&plan.name);
    let (blame, why, cause) = Search::with(bench, ran.index, &choice, &[], |search| {
        if let Some(cause) = search.in_product(&key, &failure.message)? {
            return Ok((Blame::Regression, "", cause));
        }
        Ok(match search.in_tests(&key, &failure.message)? {
            Some(cause) => (Blame::TestFault, " So it does with the tests' edit undone.", cause),
            None => {
                (Blame::Regression, " Undoing the change's lines does not mend it.", Vec::new())
            }
        })
    })?;
    let why = format!("The run comes to its end without this change.{why}");
    let verdict = Verdict { blame, why, on_base: Some(BaseOutcome::Passed), cause };
    let mut test =
        naming::result(&key, &Case::failed(key.id.clone(), failure.clone()), plan.source());
    test.label = "The tests run to their end".to_owned();
    judge::record(&mut test, &verdict, Attempts { failed: 3, total: 3 }, &failure);
    evidence.bugs.extend(bugs::of_run(bench, vec![(&mut test, verdict.cause)]));
    ran.tests.push((key, test));
    ran.summary.left_out.extend(ran.summary.not_run.take());
    Ok(())
}

/// By a failure that is judged already, or by something that this machine lacks.
fn is_explained(bench: &Bench<'_>, ran: &Ran<'_>, failure: &Failure) -> bool {
    let is_cause = |(key, test): &(Key, TestResult)| {
        let fault = ran.first.case(key).and_then(|it| it.failure.as_ref()).map(|it| it.fault);
        test.failure.as_ref().is_some_and(|it| {
            it.bug_id.is_some()
                || it.message == failure.message
                || (ran.hung && fault == Some(Fault::Timeout))
        })
    };
    let never_started = ran.first.cases.is_empty() && !ran.hung;
    ran.tests.iter().any(is_cause)
        || ran.first.failures().any(|(_, case)| is_unloaded(case))
        || bench.tests_a_running_app(ran.plan)
        || matches!(lack(failure), Some(Lack::Tool | Lack::Network))
        || (never_started && bench.changes_packages(ran.plan))
}
