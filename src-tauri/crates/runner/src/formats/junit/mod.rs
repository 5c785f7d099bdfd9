//! JUnit XML, in the dialects that real tools write.

mod listing;
mod reruns;

use localdost_domain::words::count;

use self::{
    listing::{Listing, Problem, Suite},
    reruns::Listed,
};
use super::{
    append,
    xml::{self, Element, Node},
};
use crate::{Case, Failure, Fault, TestId};

pub(super) fn parse(text: &str) -> Result<Vec<Case>, String> {
    let mut report = Report::default();
    xml::walk(text, |node| {
        match node {
            Node::Open(element) => report.open(element)?,
            Node::Text(text) => report.text(text),
            Node::Close(name) => report.close(name),
        }
        Ok(())
    })?;
    Ok(reruns::merge(report.listed))
}

#[derive(Default)]
struct Report {
    has_root: bool,
    suites: Vec<Suite>,
    listing: Option<Listing>,
    problem: Option<Problem>,
    is_in_output: bool,
    problems_seen: usize,
    /// Cypress names a spec only on its root suite, which the spec's other suites follow.
    spec_file: String,
    listed: Vec<Listed>,
}

impl Report {
    fn open(&mut self, element: &Element<'_>) -> Result<(), String> {
        match (element.name, &mut self.listing) {
            ("testsuites", _) => self.spec_file.clear(),
            ("testsuite", _) => self.open_suite(element),
            (name, _) if !self.has_root => {
                return Err(format!(
                    "the root is <{name}>, so this is no JUnit, TRX, NUnit or xUnit.net report"
                ));
            }
            ("testcase", Some(_)) => return Err("a <testcase> lies inside another".to_owned()),
            ("testcase", None) => self.listing = Some(Listing::new(element, &self.suites)),
            ("skipped", Some(listing)) => listing.skip(element),
            ("system-out" | "system-err", _) => self.is_in_output = true,
            (name, _) if Problem::is_named(name) => self.problem = Some(Problem::new(element)),
            _ => {}
        }
        self.has_root = true;
        Ok(())
    }

    fn open_suite(&mut self, element: &Element<'_>) {
        let mut suite = Suite::new(element, self.problems_seen);
        if suite.is_mocha_root() {
            self.spec_file.clone_from(&suite.file);
        } else if suite.file.is_empty() && self.suites.is_empty() {
            suite.file.clone_from(&self.spec_file);
        }
        self.suites.push(suite);
    }

    fn text(&mut self, text: &str) {
        match (&mut self.problem, &mut self.listing) {
            (_, Some(listing)) if self.is_in_output => append(&mut listing.output, text),
            (Some(problem), _) => append(&mut problem.text, text),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "system-out" | "system-err" => self.is_in_output = false,
            "testcase" => {
                if let Some(listing) = self.listing.take() {
                    self.problems_seen += usize::from(listing.is_marked_failed);
                    self.list(listing.into_case());
                }
            }
            "testsuite" => {
                // Some tools count a suite that never started, and list nothing for it.
                if let Some(suite) = self.suites.last()
                    && suite.declared_problems > 0
                    && suite.problems_before == self.problems_seen
                {
                    let counted = count(suite.declared_problems, "failure");
                    let message = format!("The report counts {counted} here, but lists none.");
                    self.problems_seen += 1;
                    self.fail_suite(Failure { message, ..Failure::default() });
                }
                self.suites.pop();
            }
            _ if Problem::is_named(name) => {
                self.problems_seen += 1;
                match (self.problem.take(), &mut self.listing) {
                    (Some(problem), Some(listing)) => listing.add(problem),
                    (Some(problem), None) => self.fail_suite(problem.into_failure("")),
                    (None, _) => {}
                }
            }
            _ => {}
        }
    }

    fn fail_suite(&mut self, failure: Failure) {
        let id: TestId = listing::id_within(&self.suites);
        self.list(Case::failed(id, Failure { fault: Fault::Load, ..failure }));
    }

    fn list(&mut self, case: Case) {
        let suite = self.suites.last();
        let host = suite.map(|suite| suite.host.clone()).unwrap_or_default();
        let repeats = suite.map(|suite| suite.repeats).unwrap_or_default();
        self.listed.push(Listed { case, host, repeats });
    }
}
