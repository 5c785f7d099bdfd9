//! Where a written test goes, so that the repo's own framework finds it.

use std::collections::BTreeSet;

use localdost_domain::{extension, file_name};
use localdost_runner::Suite;

/// In the name of each such file and test.
pub(super) const MARK: &str = "localdost";

pub(super) struct Place {
    /// Its suite's index among those given.
    pub suite: usize,
    pub file: String,
    pub sample: Option<String>,
}

/// `near` are the tests that reach `path`.
pub(super) fn of(
    path: &str,
    suites: &[Box<dyn Suite>],
    near: &BTreeSet<String>,
    number: usize,
) -> Option<Place> {
    let place = |(index, suite): (usize, &dyn Suite)| {
        // A command of the repo's own lists no files.
        let known: Vec<&String> = match suite.test_files() {
            [] => near.iter().collect(),
            files => files.iter().collect(),
        };
        let shared =
            |other: &str| path.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        let stem = file_name(path).split('.').next().unwrap_or_default();
        let sample = known.into_iter().filter(|it| language(it) == language(path));
        let sample = sample
            .max_by_key(|it| (near.contains(*it), file_name(it).contains(stem), shared(it)))?;
        let file = match extension(path) {
            "go" => beside(path, &format!("{MARK}{number}_test.go")),
            "rs" => format!("{}tests/{MARK}{number}.rs", &path[..path.rfind("src/")?]),
            _ => beside(sample, &named_like(file_name(sample), number)),
        };
        Some(Place { suite: index, file, sample: Some(sample.clone()) })
    };
    let usable = suites.iter().map(|it| &**it).enumerate();
    let mut usable: Vec<_> =
        usable.filter(|(_, it)| !it.uses_browser() && path.starts_with(it.folder())).collect();
    usable.sort_by_key(|(_, suite)| std::cmp::Reverse(suite.folder().len()));
    usable.into_iter().find_map(place)
}

fn language(path: &str) -> &str {
    crate::select::language(path).unwrap_or_else(|| extension(path))
}

fn beside(path: &str, name: &str) -> String {
    format!("{}{name}", &path[..path.len() - file_name(path).len()])
}

/// It keeps what marks the sample as a test.
fn named_like(sample: &str, number: usize) -> String {
    const OPENINGS: [&str; 3] = ["test_", "test-", "Test"];
    const ENDINGS: [&str; 8] = ["_test", "-test", "_spec", "-spec", "Tests", "Test", "Spec", "IT"];
    let (stem, rest) = sample.split_once('.').unwrap_or((sample, ""));
    let opening = OPENINGS.into_iter().find(|it| stem.starts_with(it));
    let opening = opening.or(stem.starts_with("test").then_some("test_")).unwrap_or_default();
    let ending = ENDINGS.into_iter().find(|it| stem.ends_with(it)).unwrap_or_default();
    let mark = if stem.starts_with(char::is_uppercase) { "Localdost" } else { MARK };
    format!("{opening}{mark}{number}{ending}.{rest}")
}

/// How a developer runs the file from the repo's root.
pub(super) fn command(suite: &dyn Suite, own_command: Option<&str>, file: &str) -> Vec<String> {
    let inner = file.strip_prefix(suite.folder()).unwrap_or(file).trim_start_matches('/');
    let package = format!("./{}", beside(inner, ""));
    let target = file_name(file).trim_end_matches(".rs");
    let words: Vec<&str> = match (own_command, suite.framework()) {
        (Some(line), _) => vec!["sh", "-c", line],
        (_, framework @ ("pytest" | "unittest")) => vec!["python", "-m", framework, inner],
        (_, "Vitest") => vec!["npx", "vitest", "run", inner],
        (_, "Jest") => vec!["npx", "jest", inner],
        (_, "Mocha") => vec!["npx", "mocha", inner],
        (_, "Jasmine") => vec!["npx", "jasmine", inner],
        (_, "node:test") => vec!["node", "--test", inner],
        _ if file.ends_with(".go") => vec!["go", "test", &package, "-run", "(?i)localdost"],
        _ if file.ends_with(".rs") => vec!["cargo", "test", "--test", target],
        _ => vec!["npm", "test"],
    };
    let from_folder =
        ["env", "-C", suite.folder()].into_iter().filter(|_| !suite.folder().is_empty());
    from_folder.chain(words).map(str::to_owned).collect()
}

#[test]
fn a_name_keeps_what_marks_a_test() {
    for (sample, name) in [
        ("cart.test.tsx", "localdost1.test.tsx"),
        ("test_cart.py", "test_localdost1.py"),
        ("tests.py", "test_localdost1.py"),
        ("cart-spec.js", "localdost1-spec.js"),
        ("CartTest.java", "Localdost1Test.java"),
    ] {
        assert_eq!(named_like(sample, 1), name);
    }
}
