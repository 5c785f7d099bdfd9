//! From the runner's raw results to the review's, named in plain words.

use localdost_domain::{
    Attempts, Blame, Outcome, StandsFor, TestFailure, TestResult, file_name, steady_id,
    words::{self, capitalize, shorten},
};
use localdost_runner::{Case, Failure, Fault, Status, TestId};

use crate::observed::Key;

const LONGEST_PATH: usize = 1_000;
const TOOL_WORDS: [&str; 8] = ["test", "tests", "spec", "specs", "e2e", "smoke", "case", "index"];

/// The suite run or the report that a result comes from.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub name: &'a str,
    pub tests_repo: Option<&'a str>,
}

pub(crate) fn test_id(key: &Key, source: Source<'_>) -> String {
    let (suites, repeat) = (key.id.suites.join("\n"), key.repeat.to_string());
    let parts = [&*key.id.file, &suites, &key.id.title, &repeat];
    steady_id("test", &[&parts, source.tests_repo.as_slice()].concat())
}

/// As it stands after one run.
pub(crate) fn result(key: &Key, case: &Case, source: Source<'_>) -> TestResult {
    let (outcome, total) = match case.status {
        Status::Passed => (Outcome::Passed, 1),
        Status::Failed => (Outcome::Failed, 1),
        Status::Flaky => (Outcome::Flaky, 2),
        Status::Skipped => (Outcome::Skipped, 0),
    };
    let failure = matches!(outcome, Outcome::Failed | Outcome::Flaky).then(|| {
        let Failure { message, detail, expected, actual, .. } =
            case.failure.clone().unwrap_or_default();
        let is_flaky = outcome == Outcome::Flaky;
        TestFailure {
            blame: if is_flaky { Blame::Flaky } else { Blame::Unknown },
            verdict: if is_flaky { "It failed, then passed on a retry." } else { "" }.to_owned(),
            attempts: Attempts { failed: 1, total },
            message: message.trim().to_owned(),
            expected,
            actual,
            output: without_runtime_frames(&detail),
            bug_id: None,
        }
    });
    // Such as an exception that comes after the file's last test has passed.
    let has_loaded = case.failure.as_ref().is_some_and(|failure| failure.fault == Fault::Error);
    let mut named = key.id.clone();
    if has_loaded && key.is_whole_file() && !named.file.is_empty() {
        named.title = "the tests end with no error".to_owned();
    }
    TestResult {
        id: test_id(key, source),
        // A test can report any text as its file.
        file: shorten(&key.id.file, LONGEST_PATH),
        title: title(&named),
        suites: key.id.suites.clone(),
        label: if key.is_whole_run() { capitalize(&key.id.title) } else { label(&named) },
        source: source.name.to_owned(),
        tests_repo: source.tests_repo.map(str::to_owned),
        outcome,
        on_base: None,
        ms: case.ms,
        failure,
        skip: case.skip.clone(),
        history: None,
        stands_for: stands_for(key, case),
    }
}

fn stands_for(key: &Key, case: &Case) -> Option<StandsFor> {
    let fault = case.failure.as_ref()?.fault;
    if key.is_whole_file() || key.is_whole_run() || fault == Fault::Load {
        return Some(StandsFor::Start);
    }
    (fault == Fault::Command).then_some(StandsFor::Command)
}

fn without_runtime_frames(trace: &str) -> String {
    let is_runtime = |line: &str| line.trim_start().starts_with("at ") && line.contains("node:");
    trace.lines().filter(|line| !is_runtime(line)).collect::<Vec<_>>().join("\n")
}

fn title(id: &TestId) -> String {
    match (id.title.as_str(), id.file.as_str(), id.suites.last()) {
        ("", "", Some(what)) => format!("{what} starts"),
        ("", "", None) => "the tests start".to_owned(),
        ("", file, _) => format!("{} loads", file_name(file)),
        (title, ..) => title.to_owned(),
    }
}

/// `Checkout: a coupon lowers the total`.
pub(crate) fn label(id: &TestId) -> String {
    let stem = file_name(&id.file).split('.').next().unwrap_or_default();
    let mut groups = id.suites.iter().rev().map(String::as_str).chain([stem]).map(in_words);
    let group = groups.find(|group| !group.is_empty());
    let what = match id.title.as_str() {
        "" if id.file.is_empty() => return capitalize(&title(id)),
        "" => "the tests start".to_owned(),
        title => Some(in_words(title)).filter(|it| !it.is_empty()).unwrap_or_else(|| title.into()),
    };
    let label = match group {
        Some(group) if !what.to_lowercase().starts_with(&group.to_lowercase()) => {
            format!("{group}: {what}")
        }
        _ => what,
    };
    shorten(&capitalize(&label), 200)
}

/// A name in code becomes words. A sentence stays as it is.
fn in_words(name: &str) -> String {
    // Words would take a token apart.
    let name = &*localdost_secrets::conceal(name);
    let (stem, parameters) = name.split_at(name.find('[').unwrap_or(name.len()));
    if !stem.chars().all(|it| it.is_alphanumeric() || "_-:/".contains(it)) {
        return name.trim().to_owned();
    }
    let is_compound = |word: &str| word.contains(char::is_uppercase);
    // `i18n` and `e2e` are one word each.
    let split = |word| if is_compound(word) { words::parts(word).collect() } else { vec![word] };
    let parts = stem.split(['_', '-', ':', '/']).flat_map(split).map(str::to_lowercase);
    let parts = parts.filter(|part| !part.is_empty() && !TOOL_WORDS.contains(&part.as_str()));
    format!("{} {parameters}", parts.collect::<Vec<_>>().join(" ")).trim().to_owned()
}

#[test]
fn a_label_is_in_plain_words() {
    let of = |file: &str, suites: &[&str], title: &str| {
        let suites = suites.iter().map(|it| it.to_string()).collect();
        label(&TestId { file: file.into(), suites, title: title.into() })
    };
    assert_eq!(of("e2e/chat.spec.ts", &[], "a reply streams"), "Chat: a reply streams");
    assert_eq!(of("t/test_x.py", &["CartTests"], "test_is_empty[0]"), "Cart: is empty [0]");
    assert_eq!(of("cart_test.go", &[], "TestCartTotal"), "Cart total");
    assert_eq!(of("test/cart.test.js", &[], ""), "Cart: the tests start");
    assert_eq!(of("test.js", &[], "test"), "Test");
    assert_eq!(of("test_i18n.py", &[], "test_utf8"), "I18n: utf8");
}
