//! When a result from CI may be believed. A PR can forge its own CI.

use localdost_domain::{Change, Error, FileClass, RanElsewhere, Result, file_name};

const REVIEW_HERE: &str = "Run its tests here, with `localdost review`.";

pub(super) fn from_fork() -> Error {
    Error::bad_input("The change comes from a fork, which can forge its own CI.", REVIEW_HERE)
}

pub(super) fn may_adopt(change: &Change) -> Result<()> {
    if change.subject.pull.as_ref().is_some_and(|pull| pull.fork) {
        return Err(from_fork());
    }
    let mut paths = change.files.iter().flat_map(|it| [&it.stat.path, it.stat.base_path()]);
    paths.find(|path| steers_ci(path)).map_or(Ok(()), |path| {
        let message = format!(
            "The change edits {path}. Workflows and test configuration can forge what CI reports."
        );
        Err(Error::bad_input(message, REVIEW_HERE))
    })
}

/// Manifests, lock files and build scripts choose the test runner, so they count too.
fn steers_ci(path: &str) -> bool {
    let is_setting = |path: &str| {
        matches!(FileClass::of(path), FileClass::TestConfig | FileClass::Build | FileClass::Lock)
    };
    let top = path.split('/').next().unwrap_or_default().to_ascii_lowercase();
    let name = file_name(path).to_ascii_lowercase();
    // Among the tests lie the scripts that start them, and the files that set them up.
    let is_harness = FileClass::of(path) == FileClass::Test
        && (name.ends_with(".sh") || name.contains("setup.") || name.contains("config."))
        && !name.starts_with("test_");
    is_setting(path)
        || is_setting(&name)
        || is_harness
        || name.starts_with("setuptests.")
        || ([".github", "scripts"].contains(&top.as_str()) && !path.ends_with(".md"))
        || path.split('/').any(|folder| folder == "node_modules")
}

pub(super) fn is_of(ran: &RanElsewhere, change: &Change) -> Result<()> {
    let short = |commit: &Option<String>| format!("{:.10}", commit.as_deref().unwrap_or("none"));
    if ran.head != change.head {
        let (theirs, ours) = (short(&ran.head), short(&change.head));
        return Err(Error::bad_input(
            format!("The result is for the commit {theirs}, and the change ends at {ours}."),
            "Use the result of that commit, or leave out --head.",
        ));
    }
    // With a later base, an edit to a workflow would not show as part of the change.
    if ran.base != change.base {
        let (theirs, ours) = (short(&ran.base), short(&change.base));
        return Err(Error::bad_input(
            format!("The result starts from the commit {theirs}, and the change from {ours}."),
            "Fetch the branch that the change goes into, or name it with --base.",
        ));
    }
    Ok(())
}

#[test]
fn settings_steer_ci_wherever_they_lie_and_code_and_tests_do_not() {
    let steering = ".github/workflows/ci.yml .github/actions/test/run.js .localdost/review.yml \
        web/vitest.config.ts tests/conftest.py e2e/package.json package-lock.json Makefile \
        scripts/test.sh node_modules/jest/bin/jest.js tests/.npmrc \
        tests/run.sh test/setup.js src/setupTests.ts scripts/test.js";
    steering.split(' ').for_each(|path| assert!(steers_ci(path), "{path}"));
    let plain = "src/config.js tests/test_config.py README.md .github/pull_request_template.md";
    plain.split(' ').for_each(|path| assert!(!steers_ci(path), "{path}"));
}
