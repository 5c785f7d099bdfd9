//! Bugs that share a file and a test, and bugs that keep tests from running.

use localdost_domain::{
    DraftState::{Expired, Rejected, Sent, Waiting},
    StandsFor, SuiteRun,
};

use super::*;

const TEST_FILE: &str = "test/total.test.js";

fn real_test(outcome: Outcome) -> TestResult {
    let (id, file) = ("test-total".into(), TEST_FILE.into());
    TestResult { id, file, source: "Jest".into(), outcome, ..Default::default() }
}

fn stand_in(stands_for: StandsFor, file: &str) -> TestResult {
    TestResult {
        id: "test-stand-in".into(),
        file: file.into(),
        stands_for: Some(stands_for),
        ..real_test(Outcome::Failed)
    }
}

/// Pushes an edit, whose bug fails `test` if it has one.
fn push(shop: &Shop, edit: &str, mut test: TestResult, bug: Option<Bug>) -> Run {
    let mut run = shop.push("topic", &[(TOTAL, &total(edit))]);
    if let Some(bug) = bug {
        let bug_id = Some(bug.id.clone());
        test.failure = Some(TestFailure { blame: Blame::Regression, bug_id, ..Default::default() });
        test.on_base = Some(BaseOutcome::Passed);
        run.review.bugs.push(bug);
    }
    run.review.suites = vec![SuiteRun { name: "Jest".into(), ..Default::default() }];
    shop.with_results(run, vec![test])
}

fn break_with(shop: &Shop, edit: &str, test: TestResult) -> Run {
    push(shop, edit, test, Some(bug(TOTAL, edit)))
}

fn break_in(shop: &Shop, function: &str, actual: &str) -> Run {
    let edit = format!("{function}({actual})");
    let bug = Bug { functions: vec![function.into()], actual: actual.into(), ..bug(TOTAL, &edit) };
    push(shop, &edit, real_test(Outcome::Failed), Some(bug))
}

/// How many bugs are new, still open, fixed and not checked.
fn bugs_since(shop: &Shop, run: &Run) -> [usize; 4] {
    let since = shop.context(run).since.unwrap();
    [since.new, since.still_open, since.fixed, since.not_checked]
        .map(|list| list.iter().filter(|item| item.kind == FindingKind::Bug).count())
}

#[test]
fn a_bug_that_kept_tests_from_running_is_fixed_once_they_run() {
    let faults = [
        stand_in(StandsFor::Start, TEST_FILE),
        stand_in(StandsFor::Start, "jest.config.js"),
        stand_in(StandsFor::Start, ""),
        stand_in(StandsFor::Command, ""),
    ];
    for fault in faults {
        let shop = Shop::new();
        break_with(&shop, "price +", fault.clone());
        let skipped = push(&shop, "price + 0", real_test(Outcome::Skipped), None);
        assert_eq!((bugs_since(&shop, &skipped), shop.states()), ([0, 0, 0, 1], vec![Waiting]));
        let fixed = push(&shop, "price - 0", real_test(Outcome::Passed), None);
        assert_eq!((bugs_since(&shop, &fixed), shop.states()), ([0, 0, 1, 0], vec![Expired]));

        break_with(&shop, "price *", fault.clone());
        shop.decide(&shop.defects()[1], Decide::Reject);
        push(&shop, "price * 1", real_test(Outcome::Passed), None);
        break_with(&shop, "missing()", fault);
        assert_eq!(shop.states(), [Expired, Rejected, Waiting]);
    }
}

#[test]
fn the_tests_of_another_file_do_not_show_that_a_file_loads() {
    let shop = Shop::new();
    break_with(&shop, "price +", stand_in(StandsFor::Start, "test/cart.test.js"));
    push(&shop, "price + 0", real_test(Outcome::Passed), None);
    assert_eq!(shop.states(), [Waiting]);
}

#[test]
fn a_bug_that_a_load_fault_hid_for_a_push_is_not_new() {
    let shop = Shop::new();
    break_with(&shop, "price", real_test(Outcome::Failed));
    break_with(&shop, "price +", stand_in(StandsFor::Start, TEST_FILE));
    let back = break_with(&shop, "price", real_test(Outcome::Failed));
    assert_eq!((bugs_since(&shop, &back), shop.states()), ([0, 1, 1, 0], vec![Waiting, Expired]));
}

#[test]
fn another_result_from_another_function_of_the_file_is_a_new_bug() {
    for (decision, decided) in [(Decide::Approve, Sent), (Decide::Reject, Rejected)] {
        let shop = Shop::new();
        break_in(&shop, "discount", "8");
        shop.decide(&shop.defects()[0], decision);
        // A failed fix, a move to a helper, and a failed fix there.
        for (function, actual) in [("discount", "7"), ("helper", "7"), ("helper", "6")] {
            let same = break_in(&shop, function, actual);
            assert_eq!((bugs_since(&shop, &same), shop.states()), ([0, 1, 0, 0], vec![decided]));
        }
        let other = break_in(&shop, "shipping", "14");
        assert_eq!(bugs_since(&shop, &other), [1, 0, 1, 0]);
        assert!(shop.states() == [decided, Waiting] && shop.defects()[0].is_fixed());
    }
}
