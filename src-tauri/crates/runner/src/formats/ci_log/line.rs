//! One line of a job's log, read on its own.

use std::sync::LazyLock;

use localdost_domain::Outcome;
use regex::{Captures, Regex};

pub(super) enum Line<'a> {
    Test(TestLine<'a>),
    /// Vitest's sum for one file. The lines below it repeat some of these tests.
    FileSum {
        file: &'a str,
        total: u32,
        failed: u32,
        skipped: u32,
    },
    /// Jest names a file, and lists its tests below.
    File(&'a str),
    /// Mocha lists a failure as `1) title`, and so does any list. Its closing count tells.
    Numbered(&'a str),
    MochaCount,
    /// node:test opens a suite so, and its older versions close one so too.
    Heading,
    /// A runner's closing counts, after which no file is open.
    End,
    /// node:test names a failed test a second time, below this line.
    FailureAt(&'a str),
}

pub(super) struct TestLine<'a> {
    pub outcome: Outcome,
    pub file: Option<&'a str>,
    pub title: &'a str,
    /// In node:test and TAP, a line like a test's also closes a suite of deeper lines.
    pub may_be_suite: bool,
    /// Playwright's project and place, which each try of one test shares.
    pub retry_key: Option<&'a str>,
}

const FILE: &str = r"[^\s|]+\.[cm]?[jt]sx?";

macro_rules! patterns {
    ($($name:ident = $pattern:literal;)*) => {$(
        static $name: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(&$pattern.replace("FILE", FILE)).expect("a valid pattern")
        });
    )*};
}

patterns! {
    MARKED = r"^(?<mark>[✓✔√✕✗✘✖×x○↓﹣❯-]|ok) +(?<rest>\S.*)$";
    PLAYWRIGHT = r"^(?:[0-9]+ +)?(?<key>(?:\[[^\]]+\] › )?(?<file>FILE):[0-9]+:[0-9]+) › (?<title>.+?)(?: \(retry #[0-9]+\))?$";
    VITEST_FILE = r"^(?:\|[^|]+\| |\S+  )?(?<file>FILE) +\((?<total>[0-9]{1,6}) tests?(?: \| (?<failed>[0-9]{1,6}) failed)?(?: \| (?<skipped>[0-9]{1,6}) skipped)?(?: \| (?<todo>[0-9]{1,6}) todo)?\)$";
    VITEST_TEST = r"^(?:\|[^|]+\| |\S+  )?(?<file>FILE)(?::[0-9]+:[0-9]+)? > (?<title>.+)$";
    VITEST_SUITE = r" \([0-9]+\)$";
    JEST_FILE = r"^(?:PASS|FAIL) +(?:\S+ +)?(?<file>FILE)(?: \(.*\))?$";
    TAP = r"^(?<not>not )?ok [0-9]+ - (?<title>.+)$";
    DIRECTIVE = r"(?i) # (?:skip|todo|time=).*$";
    TIME = r"(?: \([0-9.]+ ?(?:ms|s|m)\)| [0-9.]+m?s)$";
    NODE_TIME = r" \([0-9]+\.[0-9]+ms\)$";
    TOOL_COUNT = r"(?i)^(?:found )?[0-9]+ (?:problems?|errors?|warnings?|modules? transformed)(?:[.,]| \(|$)|^failing tests:$";
    TOOL_STATUS = r"^(?:built in|Built|Build|Compil(?:ed|ing)|Generat(?:ed|ing)|Lint(?:ed|ing)|Collecting|Finalizing|Creat(?:ed|ing)|Starting|Ready|Done|Installed|Downloaded|Success(?:fully)?|No|All)\b";
    PYTEST = r"^(?<file>\S+\.py)::(?<title>.+?) (?<word>PASSED|FAILED|SKIPPED|XFAIL|XPASS)\b";
    GO = r"^--- (?<word>PASS|FAIL|SKIP): (?<title>\S+) \([0-9.]+s\)$";
    CARGO = r"^test (?<title>\S.*?) \.\.\. (?<word>ok|FAILED|ignored)(?:,.*)?$";
    NUMBERED = r"^[0-9]+\) (?<title>[^›]+)$";
    MOCHA_COUNT = r"^[0-9]+ passing \(";
    END = r"^(?:Test Files|Test Suites:) .*[0-9]";
    FAILURE_AT = r"^test at (?<file>\S+):[0-9]+:[0-9]+$";
}

fn part<'a>(found: &Captures<'a>, name: &str) -> Option<&'a str> {
    found.name(name).map(|it| it.as_str())
}

fn without<'a>(ending: &Regex, text: &'a str) -> &'a str {
    ending.find(text).map_or(text, |found| &text[..found.start()])
}

impl<'a> TestLine<'a> {
    fn new(outcome: Outcome, file: Option<&'a str>, title: &'a str) -> Self {
        Self { outcome, file, title, may_be_suite: false, retry_key: None }
    }
}

/// `text` is the line without its indent.
pub(super) fn read(text: &str, indent: usize) -> Option<Line<'_>> {
    if let Some(found) = TAP.captures(text) {
        let outcome = if part(&found, "not").is_some() { Outcome::Failed } else { Outcome::Passed };
        let (outcome, title) = with_directive(outcome, part(&found, "title")?);
        return Some(Line::Test(TestLine {
            may_be_suite: true,
            ..TestLine::new(outcome, None, title)
        }));
    }
    if let Some(found) = MARKED.captures(text) {
        return marked(part(&found, "mark")?, part(&found, "rest")?, indent);
    }
    if let Some(found) = [&PYTEST, &GO, &CARGO].iter().find_map(|it| it.captures(text)) {
        let outcome = match part(&found, "word")? {
            "PASSED" | "PASS" | "ok" => Outcome::Passed,
            "FAILED" | "FAIL" => Outcome::Failed,
            _ => Outcome::Skipped,
        };
        let test = TestLine::new(outcome, part(&found, "file"), part(&found, "title")?);
        return Some(Line::Test(test));
    }
    let named = |pattern: &Regex, name| part(&pattern.captures(text)?, name);
    (named(&JEST_FILE, "file").map(Line::File))
        .or_else(|| named(&FAILURE_AT, "file").map(Line::FailureAt))
        .or_else(|| named(&NUMBERED, "title").filter(|_| indent >= 2).map(Line::Numbered))
        .or_else(|| MOCHA_COUNT.is_match(text).then_some(Line::MochaCount))
        .or_else(|| text.starts_with("▶ ").then_some(Line::Heading))
        .or_else(|| END.is_match(text).then_some(Line::End))
}

/// A test that is still to do neither passes nor fails.
fn with_directive(outcome: Outcome, text: &str) -> (Outcome, &str) {
    let title = without(&DIRECTIVE, text);
    let is_skipped = title != text && !text[title.len()..].starts_with(" # time=");
    (if is_skipped { Outcome::Skipped } else { outcome }, title)
}

fn marked<'a>(mark: &str, rest: &'a str, indent: usize) -> Option<Line<'a>> {
    let outcome = match mark {
        "✓" | "✔" | "√" | "ok" => Outcome::Passed,
        "○" | "↓" | "﹣" | "-" => Outcome::Skipped,
        _ => Outcome::Failed,
    };
    let (outcome, timed) = with_directive(outcome, rest);
    let rest = without(&TIME, timed);
    if let Some(found) = PLAYWRIGHT.captures(rest) {
        let test = TestLine::new(outcome, part(&found, "file"), part(&found, "title")?);
        return Some(Line::Test(TestLine { retry_key: part(&found, "key"), ..test }));
    }
    if let Some(found) = VITEST_FILE.captures(rest) {
        let number = |name| part(&found, name).and_then(|it| it.parse().ok()).unwrap_or(0);
        let (file, skipped) = (part(&found, "file")?, number("skipped") + number("todo"));
        let (total, failed) = (number("total"), number("failed"));
        return Some(Line::FileSum { file, total, failed, skipped });
    }
    // Outside those two, these open a list item, a stack frame or a Go package's result.
    if ["-", "❯", "ok"].contains(&mark) {
        return None;
    }
    if let Some(found) = VITEST_TEST.captures(rest) {
        let test = TestLine::new(outcome, part(&found, "file"), part(&found, "title")?);
        return Some(Line::Test(test));
    }
    let is_node = ["✔", "✖", "﹣"].contains(&mark) && NODE_TIME.is_match(timed);
    let is_tool = TOOL_COUNT.is_match(rest) || (indent < 2 && TOOL_STATUS.is_match(rest));
    let is_other = match mark {
        // An assignment in quoted code, or a path that tar unpacks.
        "x" => {
            !rest.starts_with(char::is_alphanumeric) || (rest.contains('/') && !rest.contains(' '))
        }
        "○" => !rest.starts_with("skipped "),
        "✓" | "↓" => rest == timed && indent > 2 && VITEST_SUITE.is_match(rest),
        _ => false,
    };
    let title = if mark == "○" { rest.trim_start_matches("skipped ") } else { rest };
    let test = TestLine { may_be_suite: is_node, ..TestLine::new(outcome, None, title) };
    (is_node || !(is_tool || is_other)).then_some(Line::Test(test))
}
