//! JUnit XML, in the dialects that real tools write.

mod listing;
mod reruns;

use localdost_domain::words::count;

use self::listing::{Listing, Problem, Suite};
use super::{
    append,
    xml::{self, Element, Node},
};
use crate::{Case, Failure, Fault, TestId};

/// Each test once, in the report's order. The error is a sentence that says what is wrong, and
/// where.
pub fn parse(bytes: &[u8]) -> Result<Vec<Case>, String> {
    let mut report = Report::default();
    xml::walk(&xml::decode(bytes), |node| {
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
    /// With the host name of their suite.
    listed: Vec<(Case, String)>,
}

impl Report {
    fn open(&mut self, element: &Element<'_>) -> Result<(), String> {
        match (element.name, &mut self.listing) {
            ("testsuites", _) => {}
            ("testsuite", _) => self.suites.push(Suite::new(element, self.problems_seen)),
            (name, _) if !self.has_root => {
                return Err(format!(
                    "the root is <{name}>, but a JUnit report has <testsuites> or <testsuite>"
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
        let host = self.suites.last().map(|it| it.host.clone()).unwrap_or_default();
        self.listed.push((case, host));
    }
}
