//! The tests of one Go package, as their events arrive.

use std::{collections::HashMap, sync::LazyLock};

use regex::Regex;

use super::{FRAMEWORK, packages::Package, stream::Event};
use crate::{Case, Ending, Failure, Fault, Finished, Status, TestId, Workspace, formats::append};

pub(super) struct PackageRun<'a> {
    workspace: &'a Workspace<'a>,
    pub package: &'a Package,
    pub is_unbuilt: bool,
    /// In the order of their start.
    tests: Vec<Test>,
    places: HashMap<String, usize>,
    has_parallel_tests: bool,
    /// What was printed outside any test.
    output: String,
    /// From the first line of a panic on. Go may file it under any test.
    panic: String,
    has_passed: Option<bool>,
}

#[derive(Default)]
struct Test {
    id: TestId,
    parent: Option<usize>,
    is_group: bool,
    is_paused: bool,
    status: Option<Status>,
    ms: Option<f64>,
    output: String,
}

impl Test {
    fn case(&self, status: Status) -> Case {
        Case { ms: self.ms, ..Case::new(self.id.clone(), status) }
    }
}

impl<'a> PackageRun<'a> {
    pub fn new(workspace: &'a Workspace<'a>, package: &'a Package) -> Self {
        let (tests, places, output, panic, has_passed) = Default::default();
        let (is_unbuilt, has_parallel_tests) = (false, false);
        Self {
            workspace,
            package,
            is_unbuilt,
            tests,
            places,
            has_parallel_tests,
            output,
            panic,
            has_passed,
        }
    }

    pub fn event(&mut self, event: &Event) {
        if event.action == "run" && !self.places.contains_key(&event.test) {
            self.start(&event.test);
        }
        let text = &event.output;
        let opens_panic = text.starts_with("panic: ") || text.starts_with("fatal error: ");
        if opens_panic || !self.panic.is_empty() {
            append(&mut self.panic, text);
        }
        let is_frame = ["=== ", "--- "].iter().any(|it| text.trim_start().starts_with(it))
            && !["--- Expected", "--- want"].iter().any(|it| text.trim_start().starts_with(it));
        let test = self.places.get(&event.test).map(|at| &mut self.tests[*at]);
        match (&*event.action, test) {
            ("output", _) if is_frame => {}
            ("output", Some(test)) => append(&mut test.output, text),
            ("output", None) => append(&mut self.output, text),
            ("pause" | "cont", Some(test)) => {
                (test.is_paused, self.has_parallel_tests) = (event.action == "pause", true);
            }
            ("fail", Some(test)) => {
                (test.status, test.ms) = (Some(Status::Failed), event.elapsed.map(|it| it * 1e3));
            }
            (action @ ("pass" | "skip"), Some(test)) => {
                let status = if action == "pass" { Status::Passed } else { Status::Skipped };
                let is_news = test.status.replace(status).is_none();
                test.ms = event.elapsed.map(|it| it * 1e3);
                // The program lives on, so a test only printed something like a panic.
                self.panic.clear();
                test.output = String::new();
                if is_news && !test.is_group {
                    self.workspace.lab.observer.case(&test.case(status));
                }
            }
            (action @ ("pass" | "skip" | "fail"), None) if event.test.is_empty() => {
                self.has_passed = Some(action != "fail");
            }
            _ => {}
        }
    }

    fn start(&mut self, name: &str) {
        // A subtest's own name may hold a slash, so its parent must still be running.
        let parent = name.rmatch_indices('/').find_map(|(at, _)| {
            let place = *self.places.get(&name[..at])?;
            self.tests[place].status.is_none().then_some((place, &name[at + 1..]))
        });
        let id = match parent {
            Some((place, title)) => {
                self.tests[place].is_group = true;
                let mut id = self.tests[place].id.clone();
                id.suites.push(std::mem::replace(&mut id.title, self.workspace.relative(title)));
                id
            }
            None => TestId { file: self.package.file_of(name), suites: vec![], title: name.into() },
        };
        self.places.insert(name.to_owned(), self.tests.len());
        self.tests.push(Test { id, parent: parent.map(|it| it.0), ..Test::default() });
    }

    /// Its cases, and a sentence if some of its tests have no result.
    pub fn finish(mut self, finished: &Finished) -> (Vec<Case>, Option<String>) {
        let has_panicked = self.has_passed != Some(true) && self.panic.contains("\ngoroutine ");
        let has_ended =
            self.has_passed.is_some() && self.tests.iter().all(|it| it.status.is_some());
        let path = &self.package.import_path;
        let stop = match self.has_passed {
            // Go 1.19 may end a crashed package by failing the test that ran.
            None if !has_panicked && !self.output.contains("exit status") => {
                let timed_out = matches!(finished.ending, Ending::TimedOut(_));
                Some((timed_out, finished.explain(FRAMEWORK)))
            }
            _ if has_panicked => {
                let line = self.panic.lines().next().unwrap_or_default();
                let line = line.split(" [recovered").next().unwrap_or(line);
                Some((line.contains("test timed out"), line.to_owned()))
            }
            _ if !has_ended => Some((false, "The test ended its whole process.".to_owned())),
            _ => None,
        };
        let gap = stop.as_ref().map(|(_, message)| match self.has_passed {
            None if !has_panicked => message.clone(),
            _ => format!("The tests of {path} stopped early, so some may have no result."),
        });
        let culprit = stop.as_ref().and_then(|_| self.culprit());
        if let Some(at) = culprit {
            self.tests[at].status = Some(Status::Failed);
        }
        let mut is_told = vec![false; self.tests.len()];
        for (at, test) in self.tests.iter().enumerate().rev() {
            if let Some(parent) = test.parent {
                is_told[parent] |= is_told[at] || test.status == Some(Status::Failed);
            }
        }
        let crash = |output: &str| {
            let (timed_out, message) = stop.as_ref()?;
            let fault = if *timed_out { Fault::Timeout } else { Fault::Error };
            let own = output.split("panic: ").next().unwrap_or_default();
            Some(Failure::from_text(fault, message, &format!("{own}{}", self.panic)))
        };
        let mut cases = Vec::new();
        for (at, test) in self.tests.iter().enumerate() {
            match test.status {
                Some(Status::Failed) if !is_told[at] => {
                    let failure = crash(&test.output).filter(|_| culprit == Some(at));
                    let failure = failure.unwrap_or_else(|| complaint(&test.output));
                    let failure = Some(failure.tidied(self.workspace));
                    cases.push(Case { failure, ..test.case(Status::Failed) });
                }
                Some(status) if !test.is_group => cases.push(test.case(status)),
                _ => {}
            }
        }
        let is_untold =
            cases.iter().all(|it| it.failure.is_none()) || (has_panicked && culprit.is_none());
        if self.has_passed == Some(false) && is_untold {
            let failure = crash(&self.output).unwrap_or_else(|| complaint(&self.output));
            // `TestMain` or an `init` function failed.
            let fault = if has_ended { Fault::Setup } else { failure.fault };
            let id = TestId { file: self.package.file_of("TestMain"), ..TestId::default() };
            cases.push(Case::failed(id, Failure { fault, ..failure }.tidied(self.workspace)));
        }
        (cases, gap)
    }

    /// The test that was running when the program stopped, if there was just one.
    fn culprit(&self) -> Option<usize> {
        let all = self.tests.iter().enumerate();
        // The testing package fails a test that panics, and then panics again.
        if self.panic.contains(" [recovered") {
            let function = |it: &Test| format!(".{}", it.id.suites.first().unwrap_or(&it.id.title));
            let failed = all.filter(|(_, it)| it.status == Some(Status::Failed) && !it.is_group);
            let named = failed.clone().rfind(|(_, it)| self.panic.contains(&function(it)));
            return named.or(failed.clone().next_back()).map(|(at, _)| at);
        }
        if !self.has_parallel_tests {
            let last = self.tests.last()?;
            let mut line = std::iter::successors(Some((self.tests.len() - 1, last)), |(_, it)| {
                it.parent.map(|at| (at, &self.tests[at]))
            });
            let is_cut = |it: &Test| it.status.is_none() || it.output.contains("panic: ");
            return line.find(|(_, it)| is_cut(it)).map(|(at, _)| at);
        }
        let mut running =
            all.filter(|(_, it)| it.status.is_none() && !it.is_paused && !it.is_group);
        running.next().filter(|_| running.next().is_none()).map(|(at, _)| at)
    }
}

/// From what a failed test printed. Go marks neither `t.Log` nor `t.Error`, so the message is the
/// first entry that compares two values, or else the last one.
fn complaint(output: &str) -> Failure {
    static ENTRY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^\s+\S+\.go:\d+: ?").expect("a valid pattern"));
    let read = |entry: &str| {
        // testify puts its message between the stack and the test's name.
        let message = entry.split_once("\tError:  ").map_or(entry, |(_, rest)| rest);
        let lines = message.lines().map(str::trim).take_while(|it| !it.starts_with("Test:  "));
        let lines = lines.filter(|it| !it.starts_with("FAIL") && *it != "PASS");
        Failure::from_text(Fault::Assertion, &lines.collect::<Vec<_>>().join("\n"), "")
    };
    let mut entries: Vec<Failure> = ENTRY.split(output).map(read).collect();
    entries.retain(|it| !it.message.is_empty());
    let telling = entries.iter().position(|it| it.expected.is_some());
    let failure = telling.map(|at| entries.swap_remove(at)).or_else(|| entries.pop());
    let failure = failure.unwrap_or_else(|| read("It failed, and printed no reason."));
    Failure { detail: output.trim_end().to_owned(), ..failure }
}
