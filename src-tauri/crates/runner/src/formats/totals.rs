//! The counts with which test runners close their output, for a command that writes no report.

use std::sync::LazyLock;

use regex::{Captures, Regex};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

/// No closing line is longer.
const LONGEST_LINE: usize = 300;

/// Lines that count in words, such as `3 passed` or `Skipped: 1`.
const CLOSING_LINES: [&str; 11] = [
    // node:test
    r"ℹ (pass|fail|cancelled|skipped|todo) \d+",
    // Mocha and Playwright
    r"\d+ (passing \(.+\)|passed \(.+\)|pending|failing|failed|skipped)",
    // Jest and Vitest
    r"Tests:? +\d+ [a-z]+.*",
    // pytest
    r"(=+ )?(no tests ran|\d+ [a-z]+(, \d+ [a-z]+)*) in [\d.]+s.*",
    // unittest
    r"Ran \d+ tests? in [\d.]+s|(OK|FAILED) \(([a-z ]+=\d+(, )?)+\)",
    // RSpec and Jasmine
    r"\d+ (example|spec)s?, \d+ failures?.*",
    // Minitest
    r"\d+ runs, \d+ assertions, .*",
    // PHPUnit
    r"OK \(\d+ tests?, .*\)|Tests: \d+, Assertions: .*",
    // Maven, whose lines for single classes go on with a time
    r"(\[[A-Z]+\] )?Tests run: \d+(, [A-Za-z]+: \d+)+",
    // Cargo
    r"test result: .*",
    // dotnet test
    r"(Passed|Failed)! +- Failed: .*",
];

static CLOSING_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!("^({})$", CLOSING_LINES.join("|"))));
static COUNT: LazyLock<Regex> = LazyLock::new(|| {
    let word_first =
        r"(?:ℹ (?<mark>[a-z]+) |(?<label>[A-Za-z][A-Za-z ]*)(?:=|: +))(?<after>\d+)(?:[,.)]|$)";
    pattern(&format!(r"{word_first}|(?<before>\d+) (?<noun>[a-z]+)"))
});

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The sum over all runners in the output. `None` when no line of a known runner is in it.
pub fn parse(output: &str) -> Option<Totals> {
    let lines = output.lines().map(str::trim).filter(|line| line.len() <= LONGEST_LINE);
    let mut lines = lines.filter(|line| CLOSING_LINE.is_match(line)).peekable();
    lines.peek()?;
    let mut totals = Totals::default();
    // These runners count all their tests first, and then those among them that did not pass.
    let mut counts_all = false;
    for line in lines {
        counts_all &= line.starts_with("OK (") || line.starts_with("FAILED (");
        for (word, number) in COUNT.captures_iter(line).filter_map(word_and_number) {
            let not_passed = match word.trim() {
                "test" | "tests" | "tests run" | "runs" | "example" | "examples" | "spec"
                | "specs" => {
                    counts_all = true;
                    totals.passed += number;
                    continue;
                }
                "pass" | "passed" | "passing" => {
                    totals.passed += number;
                    continue;
                }
                "fail" | "failed" | "failing" | "failure" | "failures" | "error" | "errors"
                | "cancelled" => &mut totals.failed,
                "skipped" | "skips" | "pending" | "todo" | "ignored" | "incomplete" | "xfailed"
                | "expected failures" => &mut totals.skipped,
                _ => continue,
            };
            *not_passed += number;
            if counts_all {
                totals.passed = totals.passed.saturating_sub(number);
            }
        }
    }
    Some(totals)
}

fn word_and_number(count: Captures<'_>) -> Option<(String, usize)> {
    let word = ["mark", "label", "noun"].iter().find_map(|name| count.name(name))?;
    let number: u32 = count.name("after").or(count.name("before"))?.as_str().parse().ok()?;
    Some((word.as_str().to_lowercase(), number as usize))
}

#[test]
fn the_closing_lines_of_each_runner_are_read() {
    for (output, passed, failed, skipped) in [
        ("ℹ tests 4\nℹ suites 0\nℹ pass 2\nℹ fail 1\nℹ skipped 1\nℹ duration_ms 80.1", 2, 1, 1),
        ("  2 passing (5ms)\n  1 pending\n  3 failing", 2, 3, 1),
        (
            "Test Suites: 1 failed, 1 total\nTests:       1 failed, 2 skipped, 3 passed, 6 total",
            3,
            1,
            2,
        ),
        (" Test Files  1 passed (1)\n      Tests  4 passed | 1 skipped (5)", 4, 0, 1),
        ("=== 1 failed, 7 passed, 1 xfailed, 2 warnings in 0.12s ===", 7, 1, 1),
        ("no tests ran in 0.01s", 0, 0, 0),
        ("Ran 5 tests in 0.002s\n\nFAILED (failures=1, skipped=2)", 2, 1, 2),
        ("Ran 1 test in 0.000s\n\nOK (skipped=1)\nRan 2 tests in 0.1s\n\nOK", 2, 0, 1),
        ("Ran 2 tests in 0.000s\n\nOK (expected failures=1)", 1, 0, 1),
        ("5 examples, 1 failure, 2 pending", 2, 1, 2),
        ("4 runs, 9 assertions, 0 failures, 1 errors, 0 skips", 3, 1, 0),
        ("OK (3 tests, 8 assertions)", 3, 0, 0),
        ("Tests: 3, Assertions: 2, Skipped: 1.", 2, 0, 1),
        (
            "[INFO] Tests run: 9, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s\n\
          [INFO] Tests run: 9, Failures: 1, Errors: 0, Skipped: 0",
            8,
            1,
            0,
        ),
        ("test result: ok. 3 passed; 0 failed; 1 ignored; 0 measured", 3, 0, 1),
        ("Passed!  - Failed:     0, Passed:    12, Skipped:     1, Total:    13", 12, 0, 1),
    ] {
        assert_eq!(parse(output), Some(Totals { passed, failed, skipped }), "{output}");
    }
    assert_eq!(parse("Built 3 pages\nlog: 2 failed logins\nOK"), None);
}
