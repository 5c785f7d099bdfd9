//! These reports follow the tools' schemas, and were written for these tests.

use proptest::prelude::*;

use super::{damaged, fixture};
use crate::{
    Status,
    formats::results::parse,
    tests::outcomes::{message, outcomes},
};

const REPORTS: [&str; 4] = ["vstest.trx", "nunit3.xml", "nunit2.xml", "xunit.xml"];

#[test]
fn each_format_tells_the_same_story() {
    for name in REPORTS {
        let cases = parse(&fixture(name)).unwrap();
        assert_eq!(
            outcomes(&cases),
            [
                "Shop.CartTests > Adds(0.5): Passed",
                "Shop.CartTests > Rounds: Failed, Assertion, expected 3, got 2",
                "Shop.CartTests > Pays: Failed, Error",
                "Shop.CartTests > Later: Skipped",
            ],
            "{name}"
        );
        assert_eq!(cases[0].ms, Some(61_500.0), "{name}");
        assert!(message(&cases, "Pays").ends_with("no stock"), "{name}");
        assert!(cases[1].failure.as_ref().unwrap().detail.contains("line 12"), "{name}");
    }
}

#[test]
fn a_run_that_failed_outside_its_tests_is_no_pass() {
    for (report, failure) in [
        (
            "<TestRun><Results><UnitTestResult testName='Adds' outcome='Passed'/></Results>\
             <ResultSummary outcome='Failed'><RunInfos><RunInfo outcome='Error'>\
             <Text>The active test run was aborted.</Text></RunInfo></RunInfos></ResultSummary></TestRun>",
            "The test run: Failed, Load",
        ),
        (
            "<test-run><test-suite fullname='Shop' result='Failed' site='Child'>\
             <test-suite fullname='Shop.CartTests' result='Failed' site='TearDown'>\
             <test-case name='Adds' result='Passed'/></test-suite></test-suite></test-run>",
            "Shop.CartTests: Failed, Setup",
        ),
        (
            "<assemblies><assembly><test name='Adds' result='Pass'/>\
             <errors><error type='test-class-cleanup' name='Shop.CartTests'/></errors></assembly></assemblies>",
            "Shop.CartTests > test-class-cleanup: Failed, Setup",
        ),
    ] {
        assert_eq!(outcomes(&parse(report.as_bytes()).unwrap()), ["Adds: Passed", failure]);
    }
}

#[test]
fn an_unknown_outcome_is_refused() {
    for report in [
        "<TestRun><UnitTestResult testName='Adds' outcome='Odd'/></TestRun>",
        "<test-run><test-case name='Adds' result='Odd'/></test-run>",
        "<assembly><test name='Adds' result='Odd'/></assembly>",
    ] {
        let error = parse(report.as_bytes()).unwrap_err();
        assert_eq!(error, "Line 1: the test \"Adds\" has the unknown outcome \"Odd\".");
    }
}

proptest! {
    #[test]
    fn damage_gives_an_error_or_sound_cases(bytes in damaged(&REPORTS)) {
        for case in parse(&bytes).unwrap_or_default() {
            prop_assert_eq!(case.failure.is_some(), case.status == Status::Failed);
        }
    }
}
