use super::{CALC, Files, Prepared, World, case, message, summary};
use crate::{Pick, Stop};

const MANIFEST: &str = r#"
[project]
name = "Calc"
version = "1.2"
scripts = { calc = "calc:in_child" }
optional-dependencies.tests = [
    "pytest==8.3.5", "pytest-cov==5.0.0", "pytest-xdist==3.6.1", "pytest-rerunfailures==14.0",
]
[tool.setuptools_scm]
version_file = "src/calc/_version.py"
[tool.pytest.ini_options]
addopts = "-x -n 2 --cov=calc --cov-fail-under=100 --doctest-modules"
filterwarnings = ["error"]
"#;

const TESTS: &str = r#"
import importlib.metadata, subprocess
import pytest
from calc import add, _version

@pytest.fixture
def broken():
    raise OSError("no database")

def test_wrong():
    assert add(1, 2) == 4

class TestGroup:
    @pytest.mark.parametrize("n", [1, "a::b"])
    def test_doubles(self, n):
        assert add(n, n) == 2 * n

    def test_literal_first(self):
        assert 5 == add(2, 2)

def test_raises():
    add(1, None)

@pytest.mark.skip
def test_skipped(): pass

def test_needs(broken): pass

tries = []
@pytest.mark.flaky(reruns=1)
def test_second_time():
    tries.append(1)
    assert len(tries) == 2

def test_looks_installed():
    assert importlib.metadata.version("calc") == _version.version == "1.2"
    assert subprocess.call(["calc"]) == 7
"#;

fn repo() -> Files {
    Files::of(&[
        ("app/pyproject.toml", MANIFEST),
        ("app/src/calc/__init__.py", CALC),
        ("app/tests/conftest.py", "collect_ignore = ['test_ignored.py']\n"),
        ("app/tests/test_ignored.py", "def test_no(): assert 0\n"),
        ("app/tests/test_broken.py", "from calc import gone\n"),
        ("app/tests/test_calc.py", TESTS),
        ("app/examples/test_sample.py", "def test_no(): assert 0\n"),
    ])
}

#[test]
fn every_test_gets_its_result_whatever_the_options() {
    let world = World::new();
    let lab = world.lasting_lab("python");
    let it = Prepared::of(&lab, &repo());
    assert_eq!(it.notes, [""; 0]);
    let all = it.suite.run(&it.workspace, Pick::All, true).unwrap();
    assert_eq!(
        summary(&all),
        [
            "app/src/calc/__init__.py calc.add Passed",
            "app/tests/test_broken.py Failed Load",
            "app/tests/test_calc.py TestGroup test_doubles[1] Passed",
            "app/tests/test_calc.py TestGroup test_doubles[a::b] Passed",
            "app/tests/test_calc.py TestGroup test_literal_first Failed Assertion wanted 5 got 4",
            "app/tests/test_calc.py test_looks_installed Passed",
            "app/tests/test_calc.py test_needs Failed Setup",
            "app/tests/test_calc.py test_raises Failed Error",
            "app/tests/test_calc.py test_second_time Flaky Assertion wanted 2 got 1",
            "app/tests/test_calc.py test_skipped Skipped",
            "app/tests/test_calc.py test_wrong Failed Assertion wanted 4 got 3",
        ]
    );
    assert_eq!(all.cut_short, None);
    assert!(message(case(&all, "")).starts_with("ImportError: cannot import name 'gone'"));
    assert_eq!(message(case(&all, "test_needs")), "OSError: no database");
    let hits = [(1, 1), (6, 1), (8, 1), (9, 0), (11, 1), (12, 1)];
    assert_eq!(all.coverage["app/src/calc/__init__.py"], hits.into());

    let files =
        ["test_ignored.py", "test_gone.py", "test_broken.py"].map(|it| format!("app/tests/{it}"));
    assert_eq!(summary(&it.run(Pick::Files(&files))), ["app/tests/test_broken.py Failed Load"]);

    it.workspace.write("app/src/calc/__init__.py", CALC.replace('+', "-").as_bytes()).unwrap();
    let picked = ["test_doubles[1]", "calc.add"].map(|title| case(&all, title).id.clone());
    assert_eq!(
        summary(&it.run(Pick::Tests(&picked))),
        [
            "app/src/calc/__init__.py calc.add Failed Assertion wanted 2 got 0",
            "app/tests/test_calc.py TestGroup test_doubles[1] Failed Assertion wanted 2 got 0",
        ]
    );

    let write = |path: &str, text: &str| it.workspace.write(path, text.as_bytes()).unwrap();
    write("app/tests/test_calc.py", "import pytest\ndef test_a(): pytest.exit('', 0)\n");
    assert!(it.run(Pick::All).cut_short.is_some());

    write("app/tests/conftest.py", "import nowhere\n");
    let unloaded = it.run(Pick::All);
    assert_eq!(summary(&unloaded), ["app/tests/conftest.py Failed Load"]);
    assert_eq!(message(&unloaded.cases[0]), "ModuleNotFoundError: No module named 'nowhere'");

    write("app/tests/conftest.py", "import calc\ncalc.__file__ = '/elsewhere/calc.py'\n");
    let refused = it.suite.run(&it.workspace, Pick::Tests(&picked[..1]), false);
    assert!(matches!(refused, Err(Stop::NotRun(why)) if why.contains("outside the checkout")));
}

#[test]
fn the_oldest_pytest_picks_files_and_tells_when_a_conftest_hid_tests() {
    let world = World::new();
    let lab = world.lasting_lab("python");
    let files = Files::of(&[
        ("requirements-test.txt", "pytest==6.2.5"),
        ("checks/a/test_a.py", "def test_a(): assert 1 + 1 == 3\n"),
        ("checks/b/conftest.py", "import nowhere\n"),
        ("checks/b/test_b.py", "def test_b(): pass\n"),
    ]);
    let it = Prepared::of(&lab, &files);
    let failed = "checks/a/test_a.py test_a Failed Assertion wanted 3 got 2";
    assert_eq!(summary(&it.run(Pick::Files(&["checks/a/test_a.py".into()]))), [failed]);
    let all = it.run(Pick::All);
    assert!(summary(&all).contains(&"checks/b/conftest.py Failed Load".to_owned()));
    assert_eq!(all.cut_short.is_none(), summary(&all).contains(&failed.to_owned()));
}
