//! TRX, which `dotnet test --logger trx` and Visual Studio write.

use std::collections::HashMap;

use super::{Part, Record, unknown_outcome};
use crate::{
    Case, Fault, Status,
    formats::{
        milliseconds,
        xml::{self, Element, Node},
    },
};

/// VSTest says this when the test host has crashed or hung, and the tests after it never ran.
const ABORTED: &str = "run was aborted";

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
    Ok(report.into_cases())
}

struct TestResult {
    test_id: String,
    record: Record,
    /// How many results had ended when this one opened. Later ones are its data rows.
    ended_before: usize,
}

#[derive(Default)]
struct Report {
    open: Vec<TestResult>,
    ended: Vec<TestResult>,
    part: Option<Part>,
    /// The classes by test id. They come after the results.
    classes: HashMap<String, String>,
    defined_id: String,
    has_run_failed: bool,
    run_error: Option<Record>,
    run_errors: Vec<Record>,
}

impl Report {
    fn open(&mut self, element: &Element<'_>) -> Result<(), String> {
        match element.name {
            name if is_result(name) => self.open.push(TestResult {
                test_id: element.get("testId"),
                record: record_of(element)?,
                ended_before: self.ended.len(),
            }),
            "Message" | "Text" => self.part = Some(Part::Message),
            "StackTrace" | "StdOut" | "StdErr" => self.part = Some(Part::Detail),
            "UnitTest" => self.defined_id = element.get("id"),
            "TestMethod" => {
                // Older versions add the assembly after a comma.
                let class = element.get("className");
                let class = class.split(", ").next().unwrap_or_default().to_owned();
                self.classes.insert(self.defined_id.clone(), class);
            }
            "ResultSummary" => {
                self.has_run_failed = status_of(&element.get("outcome")) == Some(Status::Failed);
            }
            "RunInfo" if element.get("outcome") == "Error" => {
                self.run_error = Some(Record::of_whole(String::new(), Fault::Load));
            }
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        let open = self.open.last_mut().map(|result| &mut result.record);
        if let (Some(record), Some(part)) = (open.or(self.run_error.as_mut()), self.part) {
            record.add_text(part, text);
        }
    }

    fn close(&mut self, name: &str) {
        if self.part.is_some() {
            self.text("\n");
            self.part = None;
        }
        if name == "RunInfo" {
            self.run_errors.extend(self.run_error.take());
        }
        if is_result(name)
            && let Some(result) = self.open.pop()
        {
            // The rows stand for their test, unless it failed and none of them did.
            let rows = &self.ended[result.ended_before..];
            let is_unexplained =
                result.record.has_failed() && !rows.iter().any(|row| row.record.has_failed());
            if rows.is_empty() || is_unexplained {
                self.ended.push(result);
            }
        }
    }

    fn into_cases(mut self) -> Vec<Case> {
        let failed_run = self.failed_run();
        let mut cases = Vec::new();
        for TestResult { test_id, mut record, .. } in self.ended {
            record.class = self.classes.get(&test_id).cloned().unwrap_or_default();
            cases.push(record.into_case());
        }
        cases.extend(failed_run.map(Record::into_case));
        cases
    }

    /// A failure of the run that its tests do not account for.
    fn failed_run(&mut self) -> Option<Record> {
        let aborted = self.run_errors.iter().position(|error| error.message.contains(ABORTED));
        let has_failed_test = self.ended.iter().any(|result| result.record.has_failed());
        if aborted.is_none() && (has_failed_test || !self.has_run_failed) {
            return None;
        }
        let stated = self.run_errors.drain(..).nth(aborted.unwrap_or(0));
        let unstated = || Record {
            message: "The report says that the run failed, but lists no failed test.".to_owned(),
            ..Record::of_whole(String::new(), Fault::Load)
        };
        Some(Record { name: "The test run".to_owned(), ..stated.unwrap_or_else(unstated) })
    }
}

fn is_result(name: &str) -> bool {
    matches!(name, "UnitTestResult" | "TestResultAggregation" | "TestResult" | "WebTestResult")
}

fn record_of(element: &Element<'_>) -> Result<Record, String> {
    let name = element.get("testName");
    let outcome = element.get("outcome");
    Ok(Record {
        status: Some(status_of(&outcome).ok_or_else(|| unknown_outcome(&name, &outcome))?),
        fault: (outcome == "Timeout").then_some(Fault::Timeout),
        ms: duration_ms(&element.get("duration")),
        name,
        ..Record::default()
    })
}

fn status_of(outcome: &str) -> Option<Status> {
    match outcome {
        "Passed" | "PassedButRunAborted" | "Completed" | "Warning" => Some(Status::Passed),
        // `Error` is the schema's default, which MSTest leaves unwritten.
        "Failed" | "Error" | "" | "Timeout" | "Aborted" | "Disconnected" | "NotRunnable" => {
            Some(Status::Failed)
        }
        "NotExecuted" | "Inconclusive" | "Pending" | "InProgress" => Some(Status::Skipped),
        _ => None,
    }
}

/// Such as `00:01:02.5000000`.
fn duration_ms(duration: &str) -> Option<f64> {
    duration.split(':').try_fold(0.0, |total, part| Some(total * 60.0 + milliseconds(part)?))
}
