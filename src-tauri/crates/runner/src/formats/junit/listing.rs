//! What one `<testcase>` says: which test it is, and how that ended.

use localdost_domain::{FileClass, words::shorten};

use super::reruns::Repeats;
use crate::{
    Case, Failure, Fault, Status, TestId,
    formats::{append, is_thrown, milliseconds, printable, xml::Element},
};

/// What tools write where they have no name to give.
const NO_NAMES: [&str; 7] = ["", "pytest", "test", "undefined", "Root Suite", "default", "."];
/// Each test holds a copy of its suites' names.
const LONGEST_SUITE_NAME: usize = 300;

pub(super) struct Suite {
    name: String,
    pub file: String,
    pub host: String,
    pub repeats: Repeats,
    pub declared_problems: usize,
    /// How many the report had listed when this suite opened.
    pub problems_before: usize,
}

impl Suite {
    pub fn new(element: &Element<'_>, problems_before: usize) -> Self {
        let number = |name| element.get(name).trim().parse::<usize>().unwrap_or(0);
        let text = |name| shorten(element.get(name).trim(), LONGEST_SUITE_NAME);
        let repeats = if text("name") == "pytest" {
            Repeats::SameTest
        } else if text("xsi:noNamespaceSchemaLocation").contains("surefire") {
            Repeats::OtherTest
        } else {
            Repeats::Unknown
        };
        Self {
            repeats,
            name: text("name"),
            file: text("file"),
            host: text("hostname"),
            declared_problems: number("failures").saturating_add(number("errors")),
            problems_before,
        }
    }

    pub fn is_mocha_root(&self) -> bool {
        self.name == "Root Suite"
    }
}

pub(super) fn id_within(suites: &[Suite]) -> TestId {
    let mut id = TestId::default();
    for suite in suites {
        add_group(&mut id, &suite.name);
        set_file(&mut id, &suite.file);
    }
    id
}

fn set_file(id: &mut TestId, path: &str) {
    if !path.is_empty() {
        id.file = path.replace('\\', "/").trim_start_matches("./").to_owned();
    }
}

fn add_group(id: &mut TestId, name: &str) {
    // PHPUnit writes one class as both `App\CartTest` and `App.CartTest`.
    let is_known = |it: &String| it.replace('\\', ".") == name.replace('\\', ".");
    // It also names a suite after the folder that it was given, which differs between machines.
    let is_folder = name.starts_with('/') && name.ends_with("/tests");
    if is_path(name) {
        set_file(id, name);
    } else if !NO_NAMES.contains(&name) && !is_folder && !id.suites.iter().any(is_known) {
        id.suites.push(name.to_owned());
    }
}

/// `com.shop.go` is a class and `Node.js` a group, so an extension alone does not tell.
fn is_path(name: &str) -> bool {
    let extension = localdost_domain::extension(name);
    let is_script = "js jsx mjs cjs ts tsx mts cts py rb php".split(' ').any(|it| it == extension);
    let is_placed = name.contains(['/', '\\']) && !name.contains(' ');
    is_script && (is_placed || FileClass::of(name) == FileClass::Test)
}

pub(super) struct Problem {
    element: String,
    kind: String,
    message: String,
    pub text: String,
}

impl Problem {
    pub fn is_named(name: &str) -> bool {
        let reruns = ["flakyFailure", "flakyError", "rerunFailure", "rerunError"];
        matches!(name, "failure" | "error") || reruns.contains(&name)
    }

    pub fn new(element: &Element<'_>) -> Self {
        Self {
            element: element.name.to_owned(),
            kind: element.get("type"),
            message: element.get("message"),
            text: String::new(),
        }
    }

    fn fault(&self) -> Fault {
        let opening = self.message.lines().chain(self.text.lines()).find(|it| !it.is_empty());
        let words = format!("{} {}", self.kind, opening.unwrap_or_default()).to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|it| words.contains(it));
        let is_exception = is_thrown(&self.kind) || is_thrown(&self.text);
        if says(&["collection failure", "test suite failed to run", "build error"]) {
            Fault::Load
        } else if says(&["failed on setup", "failed on teardown", "hookfailed"]) {
            Fault::Setup
        } else if says(&["assert", "expect(", "expectation", "comparisonfailure"]) {
            Fault::Assertion
        } else if says(&["timed out", "test timeout", "testtimeout", "exceeded timeout"]) {
            Fault::Timeout
        } else if is_exception || self.element.to_lowercase().ends_with("error") {
            Fault::Error
        } else {
            Fault::Assertion
        }
    }

    pub fn into_failure(mut self, output: &str) -> Failure {
        self.text = printable(&self.text);
        let fault = self.fault();
        let mut lines = self.text.lines().map(str::trim).filter(|it| !it.is_empty());
        let message = match self.message.trim() {
            // pytest marks the lines of the error itself.
            "collection failure" => lines.filter_map(|it| it.strip_prefix("E ")).next_back(),
            // PHPUnit opens with the test's name, and nextest with the place of the panic.
            "" if self.text.split_whitespace().next().is_some_and(|it| it.contains("::")) => {
                lines.nth(1)
            }
            place if place.starts_with("thread '") => lines.nth(1),
            "" | "Failed" | "Build error" => lines.find(|it| !it.starts_with(['#', '='])),
            _ => None,
        };
        let message = message.unwrap_or(&self.message).to_owned();
        let mut detail = self.text;
        append(&mut detail, "\n");
        append(&mut detail, output);
        Failure::from_text(fault, &message, &detail)
    }
}

pub(super) struct Listing {
    id: TestId,
    ms: Option<f64>,
    is_skipped: bool,
    /// A to-do test may fail.
    is_to_do: bool,
    pub is_marked_failed: bool,
    problem: Option<Problem>,
    pub output: String,
}

impl Listing {
    pub fn new(element: &Element<'_>, suites: &[Suite]) -> Self {
        let (class, name) = (element.get("classname"), element.get("name"));
        let mut id = id_within(suites);
        let (class, name) = unswapped(class.trim(), name.trim(), &mut id);
        // jest-junit gives the test's full name as both.
        if class != name || is_path(class) {
            add_group(&mut id, class);
        }
        set_file(&mut id, &element.get("file"));
        // Playwright and Vitest give the file as the class, and the groups before the title.
        let mut names: Vec<&str> = match is_path(class) {
            true => name.split(" › ").flat_map(|it| it.split(" > ")).collect(),
            false => vec![name],
        };
        id.title = names.pop().unwrap_or_default().to_owned();
        id.suites.extend(names.into_iter().map(str::to_owned));
        let status = element.get("status").to_lowercase();
        Self {
            id,
            ms: milliseconds(&element.get("time")),
            is_skipped: matches!(&*status, "skipped" | "notrun" | "disabled" | "ignored"),
            is_to_do: false,
            is_marked_failed: matches!(&*status, "fail" | "failed" | "error"),
            problem: None,
            output: String::new(),
        }
    }

    pub fn skip(&mut self, element: &Element<'_>) {
        self.is_skipped = true;
        self.is_to_do |= element.get("type") == "todo";
    }

    /// The first one is kept, but a lasting failure outweighs one that went away.
    pub fn add(&mut self, problem: Problem) {
        let lasts = !problem.element.starts_with("flaky");
        if self.problem.as_ref().is_none_or(|it| lasts && it.element.starts_with("flaky")) {
            self.problem = Some(problem);
        }
    }

    pub fn into_case(self) -> Case {
        let Self { mut id, ms, .. } = self;
        let status = match &self.problem {
            _ if self.is_to_do => Status::Skipped,
            Some(problem) if problem.element.starts_with("flaky") => Status::Flaky,
            Some(_) => Status::Failed,
            None if self.is_marked_failed => Status::Failed,
            None if self.is_skipped => Status::Skipped,
            None => Status::Passed,
        };
        let mut failure = matches!(status, Status::Failed | Status::Flaky)
            .then(|| self.problem.map(|it| it.into_failure(&self.output)).unwrap_or_default());
        if let Some(failure) = &mut failure {
            if id.title == id.file && !id.file.is_empty() {
                failure.fault = Fault::Load;
            }
            if failure.fault == Fault::Load {
                let name = std::mem::take(&mut id.title);
                add_group(&mut id, &name);
            }
        }
        Case { ms, failure, ..Case::new(id, status) }
    }
}

/// The class and the name. Cypress and mocha-junit-reporter put the title in the class, and in the
/// name all the groups and then the title. Their suite is only the innermost group.
fn unswapped<'a>(class: &'a str, name: &'a str, id: &mut TestId) -> (&'a str, &'a str) {
    let groups = name.strip_suffix(class).and_then(|rest| rest.strip_suffix(' '));
    match (groups, id.suites.last_mut()) {
        (Some(groups), Some(innermost)) if groups.ends_with(innermost.as_str()) => {
            *innermost = shorten(groups, LONGEST_SUITE_NAME);
            ("", class)
        }
        _ => (class, name),
    }
}
