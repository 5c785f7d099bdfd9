//! The tests that the log of a GitHub Actions job names.

mod line;

use std::{collections::HashMap, sync::LazyLock};

use localdost_domain::{CiTest, Outcome, decode_text};
use regex::Regex;

use self::line::{Line, TestLine};

/// No test's line is longer, and minified code should not be searched.
const LONGEST_LINE: usize = 2_000;

/// GitHub's time stamp, and the `package:task: ` of a monorepo's task runner.
static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let stamp = r"[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.]+Z ?";
    Regex::new(&format!(r"^\x{{FEFF}}?(?:{stamp})?(?:[@a-z][\w/.-]*:test[\w:-]*: )?"))
        .expect("a valid pattern")
});

/// A job that GitHub calls a success counts no failed test: a retry or a later step mended it.
pub fn parse(log: &[u8], has_succeeded: bool) -> Vec<CiTest> {
    let mut reader = Reader::default();
    for line in decode_text(log).lines().filter(|line| line.len() <= LONGEST_LINE) {
        let line = super::printable(line);
        PREFIX.replace(&line, "").lines().for_each(|line| reader.read(line));
    }
    reader.tests.retain(|it| it.count > 0 || !it.title.is_empty());
    reader.tests.retain(|it| !has_succeeded || it.outcome != Outcome::Failed);
    reader.tests
}

#[derive(Default)]
struct Reader {
    tests: Vec<CiTest>,
    /// The line that ends a stretch of quoted text: a step's script, or TAP's diagnostics.
    quoted_until: Option<&'static str>,
    file: Option<String>,
    /// The open file's tests have been counted by its sum.
    is_summed: bool,
    /// The indent of each line that a suite may yet close, and whether it failed.
    open: Vec<(usize, bool)>,
    follows_test: bool,
    repeats_from: Option<String>,
    numbered: Vec<String>,
    /// Below its count, Mocha numbers the same failures again.
    is_past_count: bool,
    tries: HashMap<(String, String), usize>,
}

impl Reader {
    fn read(&mut self, whole: &str) {
        let text = whole.trim();
        let follows_test = std::mem::take(&mut self.follows_test);
        if text.starts_with("##[group]Run ") {
            let tests = std::mem::take(&mut self.tests);
            *self = Self { tests, quoted_until: Some("##[endgroup]"), ..Self::default() };
        } else if let Some(end) = self.quoted_until {
            self.quoted_until = (text != end).then_some(end);
        } else if text == "---" && follows_test {
            self.quoted_until = Some("...");
        } else {
            let indent = whole.len() - whole.trim_start().len();
            let repeats_from = self.repeats_from.take();
            match (
                line::read(text.trim_start_matches("##[group]").trim_start(), indent),
                repeats_from,
            ) {
                (Some(Line::Test(test)), Some(file)) => self.place(test.title, file),
                (Some(line), _) => self.take(line, indent),
                (None, _) => {}
            }
        }
    }

    fn take(&mut self, line: Line<'_>, indent: usize) {
        match line {
            Line::Test(test) => self.add(&test, indent),
            Line::FileSum { file, total, failed, skipped } => {
                (self.file, self.is_summed) = (Some(file.to_owned()), true);
                let passed = total.saturating_sub(failed + skipped);
                let sums = [
                    (Outcome::Passed, passed),
                    (Outcome::Failed, failed),
                    (Outcome::Skipped, skipped),
                ];
                self.tests.extend(sums.map(|(outcome, count)| CiTest {
                    file: self.file.clone(),
                    title: String::new(),
                    outcome,
                    count,
                }));
            }
            Line::File(file) => (self.file, self.is_summed) = (Some(file.to_owned()), false),
            Line::End => (self.file, self.is_summed) = (None, false),
            Line::Heading => self.open.retain(|(at, _)| *at <= indent),
            Line::Numbered(_) if self.is_past_count => {}
            Line::Numbered(title) => self.numbered.push(title.to_owned()),
            Line::MochaCount => {
                self.is_past_count = true;
                let failed =
                    |title| CiTest { file: None, title, outcome: Outcome::Failed, count: 1 };
                self.tests.extend(self.numbered.drain(..).map(failed));
            }
            Line::FailureAt(file) => self.repeats_from = Some(file.to_owned()),
        }
    }

    fn add(&mut self, line: &TestLine<'_>, indent: usize) {
        (self.follows_test, self.is_past_count) = (line.may_be_suite, false);
        if line.may_be_suite && self.closes_suite(line.outcome, indent) {
            return;
        }
        let is_listed = line.file.is_none() && indent >= 2 && !line.may_be_suite;
        let test = CiTest {
            file: line.file.map(str::to_owned).or_else(|| self.file.clone().filter(|_| is_listed)),
            title: line.title.to_owned(),
            outcome: line.outcome,
            count: u32::from(!(is_listed && self.is_summed)),
        };
        let next = self.tests.len();
        let first_try =
            |key: &str| *self.tries.entry((key.into(), test.title.clone())).or_insert(next);
        match line.retry_key.map(first_try).and_then(|at| self.tests.get_mut(at)) {
            Some(earlier) => *earlier = test,
            None => self.tests.push(test),
        }
    }

    /// A suite that fails while none of its tests does, as by a hook, counts as one failure.
    fn closes_suite(&mut self, outcome: Outcome, indent: usize) -> bool {
        let inside = self.open.split_off(self.open.partition_point(|(at, _)| *at <= indent));
        self.open.push((indent, outcome == Outcome::Failed));
        !inside.is_empty() && (outcome != Outcome::Failed || inside.iter().any(|it| it.1))
    }

    /// The second mention of a failure adds only its file.
    fn place(&mut self, title: &str, file: String) {
        let is_it = |it: &&mut CiTest| {
            it.outcome == Outcome::Failed && it.file.is_none() && it.title == title
        };
        if let Some(test) = self.tests.iter_mut().find(is_it) {
            test.file = Some(file);
        }
    }
}
