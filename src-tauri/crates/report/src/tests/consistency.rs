use localdost_domain::{Outcome::*, Review, TestCounts};

use super::{report, samples::*};
use crate::wrong_counts;

#[test]
fn our_own_counts_hold_and_any_other_run_is_noticed() {
    for number in 1..81 {
        let [passed, failed, flaky, skipped] = [1, 3, 9, 27].map(|digit| number / digit % 3);
        let all = [
            tests(Passed, passed),
            tests(Failed, failed),
            tests(Flaky, flaky),
            tests(Skipped, skipped),
        ];
        let report = report(&Review { tests: all.concat(), tests_not_run: None, ..quiet() });
        assert_eq!(report.wrong_counts, [""; 0], "{}", report.comment);

        let real = TestCounts { passed, failed, flaky, skipped };
        let mut others = vec![TestCounts { skipped: skipped + 1, ..real }];
        others.extend((passed > 0).then(|| TestCounts { passed: passed - 1, ..real }));
        others.extend((passed > 0).then(|| TestCounts {
            passed: passed - 1,
            failed: failed + 1,
            ..real
        }));
        for other in others {
            assert_ne!(
                wrong_counts(&report.comment, other),
                [""; 0],
                "{other:?} {}",
                report.comment
            );
        }
    }
}

#[test]
fn a_skipped_test_never_counts_as_ran() {
    let counts = TestCounts { passed: 2, skipped: 1, ..TestCounts::default() };
    let problems = wrong_counts("Ran 3 selected tests: 2 passed, 1 skipped.", counts).join(" ");
    assert!(problems.contains("says that 3 ran, but the run has 2"), "{problems}");
    assert!(problems.contains("counts skipped tests among those that ran"), "{problems}");
}

#[test]
fn counts_in_a_tests_output_or_title_are_not_the_reports() {
    let text = "1 automated test passed (9 passed).\n\n````text\n```\nRan 7 tests in 0.1s\n````\n\
        - Failed: \"Ran 4 tests\"";
    assert_eq!(wrong_counts(text, TestCounts { passed: 1, ..TestCounts::default() }), [""; 0]);
}
