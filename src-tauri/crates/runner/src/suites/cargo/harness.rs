//! Reads the output of one test program. Stable Rust prints it for people only.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;

use super::{FRAMEWORK, modules::Modules};
use crate::{
    Case, Ending, Failure, Fault, Finished, Status, TestId, Workspace, formats::append,
    suites::layout,
};

/// The group of every doc test. No module can have this name.
pub(super) const DOC_TESTS: &str = "doc tests";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub(super) struct Harness<'a> {
    workspace: &'a Workspace<'a>,
    folder: &'a str,
    modules: Modules<'a>,
    is_docs: bool,
    /// How many tests it said that it would run. `None` for a program with a `main` of its own.
    announced: Option<usize>,
    tests: BTreeMap<String, Test>,
    /// With one thread, a test's name is printed before it runs.
    running: Option<String>,
    /// The failed test whose output is being printed.
    quoted: Option<String>,
    has_failed: bool,
    output: String,
}

#[derive(Default)]
struct Test {
    status: Option<Status>,
    output: String,
}

impl<'a> Harness<'a> {
    pub fn new(workspace: &'a Workspace<'a>, folder: &'a str, root: &str, is_docs: bool) -> Self {
        let (announced, tests, running, quoted, has_failed, output) = Default::default();
        let modules = Modules::new(workspace, root);
        Self {
            workspace,
            folder,
            modules,
            is_docs,
            announced,
            tests,
            running,
            quoted,
            has_failed,
            output,
        }
    }

    /// Whether the lines are a failed test's own, which may look like anything.
    pub fn is_quoting(&self) -> bool {
        self.quoted.is_some()
    }

    pub fn line(&mut self, line: &str) {
        static COUNT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^running (\d+) tests?$"));
        // A child process can print into the middle of a line.
        static RESULT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"test (\S+|\S+ - .*\(line \d+\))(?: - [a-z ]+)? \.\.\. ?(.*)$")
        });
        let heading = line.strip_prefix("---- ").and_then(|it| it.strip_suffix(" stdout ----"));
        if let Some(name) = heading.filter(|it| self.tests.contains_key(*it)) {
            self.quoted = Some(name.to_owned());
            self.tests.entry(name.to_owned()).or_default().status = Some(Status::Failed);
        } else if line.starts_with("error: ") && line.contains("test failed, to rerun pass") {
            (self.has_failed, self.quoted) = (true, None);
        } else if line.starts_with("test result: ") {
            self.quoted = None;
        } else if let Some(test) = self.quoted.as_ref().and_then(|it| self.tests.get_mut(it)) {
            append(&mut test.output, &format!("{line}\n"));
        } else if let Some(count) = COUNT.captures(line) {
            let count: usize = count[1].parse().unwrap_or(0);
            self.announced = Some(self.announced.unwrap_or(0).saturating_add(count));
        } else if let Some(found) = RESULT.captures(line).filter(|_| self.announced.is_some()) {
            self.tests.entry(found[1].to_owned()).or_default();
            self.running = Some(found[1].to_owned());
            self.verdict(&found[2]);
        } else {
            self.verdict(line);
        }
    }

    fn verdict(&mut self, text: &str) {
        let status = match text {
            "ok" => Status::Passed,
            "FAILED" => Status::Failed,
            _ if text == "ignored" || text.starts_with("ignored, ") => Status::Skipped,
            _ => return append(&mut self.output, &format!("{text}\n")),
        };
        let Some(name) = self.running.take() else { return };
        if status != Status::Failed && !self.is_docs {
            self.workspace.lab.observer.case(&Case::new(self.modules.id_of(&name), status));
        }
        self.tests.entry(name).or_default().status = Some(status);
    }

    /// Its cases, and a sentence if some tests have no result. `killed` is set when Cargo itself
    /// was stopped while this program ran.
    pub fn finish(mut self, killed: Option<&Finished>) -> (Vec<Case>, Option<String>) {
        let has_stopped = self.has_failed || killed.is_some();
        let results = self.tests.values().filter(|it| it.status.is_some()).count();
        let is_short = self.announced.is_some_and(|it| results < it);
        let is_told = self.tests.values().any(|it| it.status == Some(Status::Failed));
        let whole = TestId { file: self.modules.root.clone(), ..TestId::default() };
        let gap = is_short.then(|| format!("Some tests of {} have no result.", whole.file));
        let mut cases = Vec::new();
        if has_stopped && (is_short || !is_told) {
            let (culprit, failure) = self.crash(killed);
            let id = culprit.filter(|_| !self.is_docs).map(|it| self.modules.id_of(&it));
            if id.is_some() || killed.is_none() {
                cases.push(Case::failed(id.unwrap_or(whole), failure));
            }
        } else if self.announced.is_none() {
            cases.push(Case::new(whole, Status::Passed));
        }
        let mut tests: Vec<_> = std::mem::take(&mut self.tests).into_iter().collect();
        tests.sort_by_key(|(name, _)| doc_test(name).map(|it| it.2));
        let mut seen = BTreeMap::new();
        for (name, test) in tests {
            let Some(status) = test.status else { continue };
            let id = match doc_test(&name) {
                Some((file, item, _)) => {
                    let times = seen.entry((file.to_owned(), item.to_owned())).or_insert(0);
                    *times += 1;
                    self.doc_id(file, item, *times)
                }
                None => self.modules.id_of(&name),
            };
            let failure = (status == Status::Failed).then(|| failure(&test.output));
            cases.push(Case { failure, ..Case::new(id, status) });
        }
        for case in &mut cases {
            case.failure = case.failure.take().map(|it| it.tidied(self.workspace));
            if self.is_docs || case.failure.is_some() || self.announced.is_none() {
                self.workspace.lab.observer.case(case);
            }
        }
        (cases, gap)
    }

    /// Its line moves with each edit, so an item's examples are numbered in their order.
    fn doc_id(&self, file: &str, item: &str, place: usize) -> TestId {
        let item = if item.is_empty() { "the crate" } else { item };
        let title = if place == 1 { item.to_owned() } else { format!("{item} ({place})") };
        let file = layout::join(self.folder, &self.workspace.relative(file));
        TestId { file, suites: vec![DOC_TESTS.to_owned()], title }
    }

    /// The test that took the program down, where that is known, and how.
    fn crash(&self, killed: Option<&Finished>) -> (Option<String>, Failure) {
        static OVERFLOW: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"thread '(\S+)'.* has overflowed its stack"));
        let overflow = OVERFLOW.captures(&self.output).filter(|it| &it[1] != "main");
        let culprit = overflow.map(|it| it[1].to_owned()).or_else(|| self.running.clone());
        let ended = Finished { ending: Ending::Exited(101), output: self.output.clone() };
        let message = match killed {
            Some(finished) => finished.explain(FRAMEWORK),
            None if self.output.contains("panicked at") => return (culprit, failure(&self.output)),
            None if self.output.contains("overflowed its stack") => "The stack overflowed.".into(),
            None => ended.telling_line().unwrap_or_else(|| "The test program failed.".into()),
        };
        let is_late = killed.is_some_and(|it| matches!(it.ending, Ending::TimedOut(_)));
        let fault = if is_late { Fault::Timeout } else { Fault::Error };
        (culprit, Failure::from_text(fault, &message, &self.output))
    }
}

/// The file, the item and the line in `src/cart.rs - cart::total (line 12)`.
fn doc_test(name: &str) -> Option<(&str, &str, u32)> {
    let (file, rest) = name.split_once(" - ")?;
    let (item, line) = rest.rsplit_once("(line ")?;
    Some((file, item.trim(), line.strip_suffix(')')?.parse().ok()?))
}

fn failure(output: &str) -> Failure {
    static PANIC: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?s)panicked at [^\n]*:\n(.*?)(?:\nnote: |\nstack backtrace:|\n\nthread '|\z)")
    });
    // The last test's output runs into the list of all that failed.
    let output = output.rsplit_once("\nfailures:\n").map_or(output, |(own, _)| own).trim();
    let panic = PANIC.captures_iter(output).last().and_then(|it| it.get(1)).map(|it| it.as_str());
    let unmet = ["note: test did not panic", "note: panic did not contain"];
    let unmet = output.lines().find(|line| unmet.iter().any(|it| line.starts_with(it)));
    let error = output.lines().find(|it| it.to_lowercase().starts_with("error"));
    let unmet = unmet.map(|it| it.trim_start_matches("note: "));
    let message = unmet.or(panic).or(error).or(output.lines().next_back()).unwrap_or_default();
    let is_assertion = unmet.is_some() || message.starts_with("assertion ");
    Failure::from_text(if is_assertion { Fault::Assertion } else { Fault::Error }, message, output)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        Sandbox,
        tests::{Files, World, checkout},
    };

    const LINE: &str = concat!(
        r"running [0-9]{1,22} tests?|---- [ab] stdout ----|test result: ok|failures:|ok|FAILED|",
        r"test ([ab]|a::é|a\.rs - b? ?\(line [0-9]{1,11}\)) \.\.\. ?(ok|FAILED|ignored|é)?|",
        r"thread 'a' (panicked at a:|has overflowed its stack)|\PC{0,9}"
    );

    proptest! {
        #[test]
        fn a_failed_program_has_a_failure_whatever_it_printed(
            lines in prop::collection::vec(LINE, 0..20),
            is_docs: bool,
        ) {
            let world = World::new();
            let lab = world.lab_in(Sandbox::None);
            let workspace = checkout(&lab, &Files::of(&[("src/lib.rs", "mod a;")]));
            let mut harness = Harness::new(&workspace, "", "src/lib.rs", is_docs);
            lines.iter().for_each(|it| harness.line(it));
            harness.line("error: test failed, to rerun pass `--lib`");
            prop_assert!(harness.finish(None).0.iter().any(|it| it.failure.is_some()));
        }
    }
}
