//! The result files of .NET's test tools, and what they have in common.

pub(super) mod nunit;
pub(super) mod trx;
pub(super) mod xunit;

use super::{append, is_thrown};
use crate::{Case, Failure, Fault, Status, TestId};

/// What a report says of one test, gathered while its element is open.
#[derive(Default)]
struct Record {
    /// It may be empty.
    class: String,
    name: String,
    /// `None` until the report has said.
    status: Option<Status>,
    ms: Option<f64>,
    /// Set where the report names the kind of failure.
    fault: Option<Fault>,
    message: String,
    /// The stack trace, and what the test printed.
    detail: String,
}

/// The part of a record that the text of the open element belongs to.
#[derive(Clone, Copy)]
enum Part {
    Message,
    Detail,
}

impl Record {
    /// For a failure that belongs to no single test.
    fn of_whole(class: String, fault: Fault) -> Self {
        Self { class, status: Some(Status::Failed), fault: Some(fault), ..Self::default() }
    }

    fn add_text(&mut self, part: Part, text: &str) {
        match part {
            Part::Message => append(&mut self.message, text),
            Part::Detail => append(&mut self.detail, text),
        }
    }

    fn has_failed(&self) -> bool {
        self.status == Some(Status::Failed)
    }

    fn into_case(self) -> Case {
        let failure = self.has_failed().then(|| {
            let fault = self.fault.unwrap_or_else(|| fault_of(&self.message));
            Failure::from_text(fault, &self.message, &self.detail)
        });
        let case =
            Case::new(id_of(&self.class, &self.name), self.status.unwrap_or(Status::Skipped));
        Case { ms: self.ms, failure, ..case }
    }
}

/// Some tools repeat the class at the start of the name, and some give it only there.
fn id_of(class: &str, name: &str) -> TestId {
    let (class, title) = match name.strip_prefix(class).and_then(|rest| rest.strip_prefix('.')) {
        Some(title) => (class, title),
        None if class.is_empty() => split_full_name(name),
        None => (class, name),
    };
    let suites = if class.is_empty() { Vec::new() } else { vec![class.to_owned()] };
    TestId { file: String::new(), suites, title: title.to_owned() }
}

/// `Shop.CartTests.Adds(0.5)` is the test `Adds(0.5)` of `Shop.CartTests`.
fn split_full_name(name: &str) -> (&str, &str) {
    let method = name.split('(').next().unwrap_or(name);
    match method.rfind('.') {
        Some(dot) if !method.trim_end().contains(' ') => (&name[..dot], &name[dot + 1..]),
        _ => ("", name),
    }
}

fn fault_of(message: &str) -> Fault {
    if is_thrown(message) || message.contains(" threw exception") {
        Fault::Error
    } else {
        Fault::Assertion
    }
}

/// To take an unknown outcome for a pass would hide a failure.
fn unknown_outcome(name: &str, outcome: &str) -> String {
    format!("the test {name:?} has the unknown outcome {outcome:?}")
}
