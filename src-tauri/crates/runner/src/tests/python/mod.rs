//! pytest and unittest on tiny repos.

mod detection;
mod installs;
mod with_pytest;
mod with_unittest;

use localdost_domain::TestSetup;

use super::{Files, World, checkout};
use crate::{Case, Lab, Pick, Result, Results, Sides, Suite, Workspace, detect};

const CALC: &str = "\
def add(a, b):
    \"\"\"
    >>> add(1, 1)
    2
    \"\"\"
    return a + b

def never():
    return 0

def in_child():
    return 7
";

struct Prepared<'a> {
    suite: Box<dyn Suite>,
    workspace: Workspace<'a>,
    notes: Vec<String>,
}

impl<'a> Prepared<'a> {
    fn of(lab: &'a Lab<'a>, files: &Files) -> Self {
        Self::change(lab, files, files, None).unwrap()
    }

    fn change(lab: &'a Lab<'a>, base: &Files, own: &Files, date: Option<i64>) -> Result<Self> {
        let suite = detect(own, &TestSetup::default()).remove(0);
        let mut workspace = checkout(lab, own);
        let notes = suite.prepare(&mut workspace, &Sides { own, base, date })?;
        Ok(Self { suite, workspace, notes })
    }

    fn run(&self, pick: Pick<'_>) -> Results {
        self.suite.run(&self.workspace, pick, false).unwrap()
    }
}

/// One sorted line for each case: its name, status, fault and values.
fn summary(results: &Results) -> Vec<String> {
    let line = |case: &Case| {
        let mut words = vec![case.id.file.clone()];
        words.extend(case.id.suites.iter().chain([&case.id.title]).cloned());
        words.push(format!("{:?}", case.status));
        if let Some(failure) = &case.failure {
            words.push(format!("{:?}", failure.fault));
            let values = failure.expected.as_ref().zip(failure.actual.as_ref());
            words
                .extend(values.map(|(expected, actual)| format!("wanted {expected} got {actual}")));
        }
        words.retain(|it| !it.is_empty());
        words.join(" ")
    };
    let mut lines: Vec<_> = results.cases.iter().map(line).collect();
    lines.sort();
    lines
}

fn case<'a>(results: &'a Results, title: &str) -> &'a Case {
    results.cases.iter().find(|it| it.id.title == title).expect("a case of that title")
}

fn message(case: &Case) -> &str {
    &case.failure.as_ref().expect("a failure").message
}
