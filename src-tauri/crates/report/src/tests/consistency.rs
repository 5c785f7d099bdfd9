use localdost_domain::{Outcome::*, Review, TestCounts, TestResult};

use super::{report, samples::*};

fn wrong_counts(markdown: &str, own: TestCounts) -> Vec<String> {
    crate::wrong_counts(markdown, [own, TestCounts::default()])
}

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

#[test]
fn the_line_of_a_tests_repo_is_held_against_its_own_tests() {
    let of = |own: usize, name: &str, [passed, failed, skipped]: [usize; 3]| {
        let outside = [tests(Passed, passed), tests(Failed, failed), tests(Skipped, skipped)];
        let from = |test| TestResult { tests_repo: Some(name.to_owned()), ..test };
        let all: Vec<_> =
            tests(Passed, own).into_iter().chain(outside.concat().into_iter().map(from)).collect();
        let [own, outside] = TestCounts::apart(&all);
        let report = report(&Review { tests: all, tests_not_run: None, ..quiet() });
        assert_eq!(report.wrong_counts, [""; 0], "{}", report.comment);
        let one_more = TestCounts { skipped: skipped + 1, ..outside };
        for wrong in [[own, one_more], [outside, own]] {
            assert_ne!(crate::wrong_counts(&report.comment, wrong), [""; 0], "{}", report.comment);
        }
        report.headline.counts
    };
    let skipped = "skipped (they do not apply to this project).";
    assert_eq!(
        of(2, "e2e", [85, 0, 53]),
        format!(
            "2 automated tests ran and passed.\nRan 85 tests from e2e: 85 passed. 53 were {skipped}"
        )
    );
    assert_eq!(of(0, "e2e", [2, 1, 0]), "Ran 3 tests from e2e: 2 passed, 1 failed.");
    assert_eq!(of(0, "e2e", [0, 0, 2]), format!("All 2 tests from e2e were {skipped}"));
    assert_eq!(of(0, "x: 9 passed", [1, 0, 0]), "Ran 1 test from the Tests repo: 1 passed.");
}
