use localdost_domain::TestSetup;

use super::Files;
use crate::detect;

const PLAIN: &str = "def test_it(): pass\n";
const CLASS: &str = "import unittest\nclass A(unittest.TestCase):\n    def test_it(self): pass\n";

#[test]
fn each_project_gets_its_own_framework_and_files() {
    let files = Files::of(&[
        ("api/setup.cfg", "[tool:pytest]\npython_files = check_*.py\naddopts = --ignore=old\n"),
        ("api/check_a.py", PLAIN),
        ("api/test_not_named_so.py", PLAIN),
        ("api/old/check_b.py", PLAIN),
        ("lib/pyproject.toml", ""),
        ("lib/tests/requirements.txt", ""),
        ("lib/tests/test_a.py", CLASS),
        ("lib/tests/testing_helpers.py", "X = 1\n"),
        ("lib/tests/fixtures/test_sample.py", PLAIN),
        ("examples/demo/setup.py", ""),
        ("examples/demo/test_demo.py", PLAIN),
        ("no_tests/setup.py", ""),
        ("tools/test_loose.py", PLAIN),
    ]);
    let suites = detect(&files, &TestSetup::default());
    let found = suites.iter().map(|it| (it.framework(), it.folder(), it.test_files().join(" ")));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            ("pytest", "", "tools/test_loose.py".to_owned()),
            ("pytest", "api", "api/check_a.py".to_owned()),
            ("unittest", "lib", "lib/tests/test_a.py".to_owned()),
        ]
    );
    for path in ["lib/pyproject.toml", "uv.lock", "lib/tests/requirements.txt"] {
        assert!(suites[2].depends_on(path), "{path}");
    }
    for path in ["api/setup.cfg", "api/conftest.py", "lib/docs/requirements.txt", "lib/a.py"] {
        assert!(!suites[2].depends_on(path), "{path}");
    }
}

#[test]
fn a_coverage_limit_that_pytest_enforces_is_a_suite_of_its_own() {
    for (options, report, has_limit) in [
        ("--cov=shop --cov-fail-under=90", "", true),
        ("--cov", "[report]\nfail_under = 90\n", true),
        ("-q", "[report]\nfail_under = 90\n", false),
        ("--cov=shop", "", false),
    ] {
        let settings = format!("[pytest]\naddopts = {options}\n");
        let files =
            Files::of(&[("pytest.ini", &settings), (".coveragerc", report), ("test_a.py", PLAIN)]);
        let suites = detect(&files, &TestSetup::default());
        assert_eq!(suites.iter().any(|suite| suite.only_lints()), has_limit, "{options}");
    }
}
