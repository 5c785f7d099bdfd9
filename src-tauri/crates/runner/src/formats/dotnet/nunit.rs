//! NUnit's XML, versions 2 and 3. Pester and Unity write it too.

use super::{Part, Record, unknown_outcome};
use crate::{
    Case, Fault, Status,
    formats::{
        milliseconds,
        xml::{self, Element, Node},
    },
};

pub(in crate::formats) fn parse(text: &str) -> Result<Vec<Case>, String> {
    let mut report = Report::default();
    xml::walk(text, |node| {
        match node {
            Node::Open(element) => report.open(element)?,
            Node::Text(text) => report.text(text),
            Node::Close(name) => report.close(name),
        }
        Ok(())
    })?;
    Ok(report.cases)
}

struct Suite {
    record: Record,
    /// How many failures the report had listed when this suite opened.
    failures_before: usize,
}

#[derive(Default)]
struct Report {
    suites: Vec<Suite>,
    test: Option<Record>,
    part: Option<Part>,
    /// Within these, NUnit 3 repeats the messages of the failure.
    is_in_assertions: bool,
    failures: usize,
    cases: Vec<Case>,
}

impl Report {
    fn open(&mut self, element: &Element<'_>) -> Result<(), String> {
        match element.name {
            "test-suite" => {
                let fault =
                    if element.get("label") == "Invalid" { Fault::Load } else { Fault::Setup };
                let mut record = Record::of_whole(suite_name(element), fault);
                record.status = status_of(element);
                self.suites.push(Suite { record, failures_before: self.failures });
            }
            "test-case" => self.test = Some(record_of(element)?),
            "assertions" => self.is_in_assertions = true,
            "message" if !self.is_in_assertions => self.part = Some(Part::Message),
            "stack-trace" | "output" if !self.is_in_assertions => self.part = Some(Part::Detail),
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        let suite = self.suites.last_mut().map(|suite| &mut suite.record);
        if let (Some(record), Some(part)) = (self.test.as_mut().or(suite), self.part) {
            record.add_text(part, text);
        }
    }

    fn close(&mut self, name: &str) {
        self.text("\n");
        self.part = None;
        match name {
            "assertions" => self.is_in_assertions = false,
            "test-case" => {
                if let Some(test) = self.test.take() {
                    self.list(test);
                }
            }
            "test-suite" => {
                // It did not load, or its tear-down failed after its tests had passed.
                if let Some(suite) = self.suites.pop()
                    && suite.record.has_failed()
                    && suite.failures_before == self.failures
                {
                    self.list(suite.record);
                }
            }
            _ => {}
        }
    }

    fn list(&mut self, record: Record) {
        self.failures += usize::from(record.has_failed());
        self.cases.push(record.into_case());
    }
}

/// An assembly's full name is a path, which differs between machines.
fn suite_name(element: &Element<'_>) -> String {
    let full_name = element.get("fullname");
    let name = if full_name.is_empty() { element.get("name") } else { full_name };
    name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned()
}

fn record_of(element: &Element<'_>) -> Result<Record, String> {
    let name = element.get("name");
    let status =
        status_of(element).ok_or_else(|| unknown_outcome(&name, &element.get("result")))?;
    // Unlike the class's name, this has the arguments of a fixture that runs several times.
    let full_name = element.get("fullname");
    let fixture = full_name.strip_suffix(&name).and_then(|rest| rest.strip_suffix('.'));
    let fault = match (&*element.get("site"), &*element.get("label")) {
        ("Parent" | "SetUp" | "TearDown", _) => Some(Fault::Setup),
        (_, "Error" | "Invalid" | "Cancelled") => Some(Fault::Error),
        _ => None,
    };
    Ok(Record {
        class: fixture.map_or_else(|| element.get("classname"), str::to_owned),
        ms: milliseconds(&element.get("duration")).or_else(|| milliseconds(&element.get("time"))),
        status: Some(status),
        name,
        fault,
        ..Record::default()
    })
}

fn status_of(element: &Element<'_>) -> Option<Status> {
    match &*element.get("result") {
        "Passed" | "Success" | "Warning" => Some(Status::Passed),
        "Failed" | "Failure" | "Error" | "NotRunnable" | "Cancelled" => Some(Status::Failed),
        "Skipped" | "Ignored" | "Inconclusive" => Some(Status::Skipped),
        // Before version 2.5 there was no `result`.
        "" if element.get("executed").eq_ignore_ascii_case("false") => Some(Status::Skipped),
        "" if element.get("success").eq_ignore_ascii_case("true") => Some(Status::Passed),
        "" if element.get("success").eq_ignore_ascii_case("false") => Some(Status::Failed),
        _ => None,
    }
}
