use localdost_domain::{CiTest, Outcome, Outcome::*};

use super::*;
use crate::formats::ci_log::parse;

const COUPON: &str = "applies a coupon (10 %)";

/// As GitHub serves it: a byte order mark, a time on each line, and the step's script on top.
fn as_job_log(output: &[u8], line_end: &str) -> Vec<u8> {
    let script =
        "##[group]Run npm test\n\u{1b}[36;1m  ✓ in the script (1 ms)\u{1b}[0m\n##[endgroup]\n";
    let text = script.to_owned() + &String::from_utf8_lossy(output);
    let stamped = |line| format!("2026-10-12T00:49:25.1206431Z {line}{line_end}");
    format!("\u{feff}{}", text.lines().map(stamped).collect::<String>()).into()
}

fn counts(tests: &[CiTest]) -> [u32; 3] {
    let sum = |outcome| tests.iter().filter(|it| it.outcome == outcome).map(|it| it.count).sum();
    [Passed, Failed, Skipped].map(sum)
}

#[test]
fn each_real_log_gives_its_tools_own_counts() {
    let logs = [
        ("vitest", [4, 1, 1], COUPON, Some("vi/cart.test.js")),
        ("vitest-tree", [4, 1, 1], COUPON, Some("vi/cart.test.js")),
        ("vitest-verbose", [4, 1, 1], COUPON, Some("vi/cart.test.js")),
        ("jest", [4, 1, 1], COUPON, Some("je/cart.test.js")),
        ("node-spec", [2, 1, 1], COUPON, Some("no/cart.test.js")),
        ("node-tap", [2, 1, 1], COUPON, None),
        // One of the three passed on its retry.
        ("playwright", [3, 1, 1], COUPON, Some("pw/cart.spec.js")),
        ("mocha", [2, 1, 0], COUPON, None),
        ("pytest", [2, 1, 1], "test_coupon", Some("tests/test_cart.py")),
        ("go", [2, 1, 1], "TestCoupon", None),
        ("cargo", [2, 1, 1], "coupon", None),
    ];
    for (tool, expected, title, file) in logs {
        let log = as_job_log(&fixture(&format!("ci-{tool}.txt")), "\r\n");
        let tests = parse(&log, false);
        assert_eq!(counts(&tests), expected, "{tool}: {tests:#?}");
        let failed = tests.iter().find(|it| it.outcome == Failed && it.title.ends_with(title));
        assert_eq!(failed.expect(tool).file.as_deref(), file, "{tool}");
        assert_eq!(counts(&parse(&log, true)), [expected[0], 0, expected[2]], "{tool}");
    }
}

#[test]
fn what_linters_and_bundlers_print_is_no_test() {
    let others = "✖ 31 problems (0 errors, 31 warnings)\n ✓ Compiled successfully\n\
        ✔ No ESLint warnings or errors\nx = 5\nx bin/node\nok  \tshop/cart\t0.01s\n  - a note\n  1) a list\n";
    assert_eq!(parse(&[fixture("ci-build.txt"), others.into()].concat(), false), []);
}

#[test]
fn a_suite_counts_only_when_it_fails_by_itself() {
    let log = "    ok 1 - pays\n    1..1\nnot ok 1 - cart\n▶ old\n  ✔ a (1.5ms)\n▶ old (2.5ms)\n✔ b (1.5ms)\n";
    let tests = parse(log.as_bytes(), false);
    let titles: Vec<_> = tests.iter().map(|it| (it.title.as_str(), it.outcome)).collect();
    assert_eq!(titles, [("pays", Passed), ("cart", Failed), ("a", Passed), ("b", Passed)]);
}

fn printed(format: usize, at: usize, title: &str, outcome: Outcome) -> String {
    let mark = |pass, fail| if outcome == Passed { pass } else { fail };
    match format {
        0 => format!("    \u{1b}[32m{}\u{1b}[39m {title} (3 ms)", mark("✓", "✕")),
        1 => format!(" {} a.test.ts > {title} 2ms", mark("✓", "×")),
        2 => format!("{} {at} - {title}", mark("ok", "not ok")),
        3 => format!("{} {title} (0.25ms)", mark("✔", "✖")),
        4 => format!("  {} {at} [firefox] › a.spec.ts:{at}:1 › {title} (1.2s)", mark("✓", "✘")),
        5 => format!("  {} {at} a.spec.ts:{at}:1 › {title} (9ms)", mark("ok", "x ")),
        6 => format!("web:test:   {} {title}", mark("√", "×")),
        _ => format!("  {} {title}", mark("✓", "x")),
    }
}

proptest! {
    #[test]
    fn each_format_gives_back_the_tests_that_it_printed(
        format in 0..8usize,
        tests in prop::collection::vec(
            ("[a-zé]{1,8}( [a-zA-Z(),'%]{1,8}){1,5}", prop::sample::select(&[Passed, Failed][..])),
            0..12,
        ),
        line_end in prop::sample::select(&["\n", "\r\n"][..]),
    ) {
        let lines = tests.iter().enumerate().map(|(at, it)| printed(format, at + 1, &it.0, it.1));
        let output = lines.collect::<Vec<_>>().join("\nsomething that a test printed\n");
        let read = parse(&as_job_log(output.as_bytes(), line_end), false);
        prop_assert_eq!(read.into_iter().map(|it| (it.title, it.outcome)).collect::<Vec<_>>(), tests);
    }

    #[test]
    fn no_damage_makes_a_green_job_count_a_failure(
        log in damaged(&["ci-vitest.txt", "ci-jest.txt", "ci-node-spec.txt", "ci-node-tap.txt", "ci-playwright.txt"]),
    ) {
        let (green, red) = (counts(&parse(&log, true)), counts(&parse(&log, false)));
        prop_assert_eq!(green, [red[0], 0, red[2]]);
    }
}
