use super::{CALC, Files, Prepared, World, case, message, summary};
use crate::Pick;

const TESTS: &str = r#"
import doctest, subprocess, sys, unittest
import calc
from calc import add

def load_tests(loader, tests, pattern):
    tests.addTests(doctest.DocTestSuite(calc))
    return tests

class Sums(unittest.TestCase):
    def test_child(self):
        subprocess.check_call([sys.executable, "-c", "import calc; calc.in_child()"], cwd="/")
        subprocess.check_call([sys.executable, "-c", "import calc"], cwd="/", env={})

    def test_each(self):
        for n in (0, 1):
            with self.subTest(n=n):
                self.assertEqual(add(n, n), 0)

    def test_expected_first(self):
        expected = [1]
        self.assertEqual(expected, add([], [2]))

    @unittest.skip("later")
    def test_skipped(self): pass

    def test_sees_none_of_the_users_packages(self):
        self.assertRaises(ImportError, __import__, "pip")

class NoClass(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no database")
    def test_a(self): pass

class NoSetUp(unittest.TestCase):
    def setUp(self): raise OSError("no file")
    def test_b(self): pass
"#;

#[test]
fn every_test_gets_its_result_with_no_download() {
    let world = World::new();
    let lab = world.lab();
    let files = Files::of(&[
        ("requirements/testing.txt", "coverage\nruff\n"),
        ("src/calc/__init__.py", CALC),
        ("src/calc/unused.py", "X = 1\n"),
        ("tests/__init__.py", ""),
        ("tests/test_broken.py", "class A(B):\n    def test_a(self): (\n"),
        ("tests/test_calc.py", TESTS),
    ]);
    let it = Prepared::of(&lab, &files);
    assert!(!world.data.path().join("dependencies").exists());
    let all = it.suite.run(&it.workspace, Pick::All, true).unwrap();
    assert_eq!(
        summary(&all),
        [
            "tests/test_broken.py Failed Load",
            "tests/test_calc.py NoClass test_a Failed Setup",
            "tests/test_calc.py NoSetUp test_b Failed Setup",
            "tests/test_calc.py Sums test_child Passed",
            "tests/test_calc.py Sums test_each Failed Assertion wanted 0 got 2",
            "tests/test_calc.py Sums test_expected_first Failed Assertion wanted [1] got [2]",
            "tests/test_calc.py Sums test_sees_none_of_the_users_packages Passed",
            "tests/test_calc.py Sums test_skipped Skipped",
            "tests/test_calc.py doctest calc.add Passed",
        ]
    );
    assert_eq!(all.cut_short, None);
    assert!(message(case(&all, "")).starts_with("SyntaxError"));
    assert!(message(case(&all, "test_each")).ends_with("In subtest (n=1)"));
    let hits = [(1, 1), (6, 1), (8, 1), (9, 0), (11, 1), (12, 1)];
    let unused = ("src/calc/unused.py".to_owned(), [(1, 0)].into());
    assert_eq!(all.coverage, [("src/calc/__init__.py".to_owned(), hits.into()), unused].into());

    it.workspace.write("src/calc/__init__.py", CALC.replace('+', "-").as_bytes()).unwrap();
    let picked = ["test_each", "calc.add"].map(|title| case(&all, title).id.clone());
    assert_eq!(
        summary(&it.run(Pick::Tests(&picked))),
        [
            "tests/test_calc.py Sums test_each Passed",
            "tests/test_calc.py doctest calc.add Failed Assertion wanted 2 got 0",
        ]
    );

    let crash = "import os, unittest\nclass A(unittest.TestCase):\n  def test_a(self): os._exit(0)";
    it.workspace.write("tests/test_new.py", crash.as_bytes()).unwrap();
    let crashed = it.run(Pick::Files(&["tests/test_new.py".into(), "tests/test_gone.py".into()]));
    assert_eq!(summary(&crashed), ["tests/test_new.py A test_a Failed Error"]);
    assert!(crashed.cut_short.is_some());
}

#[test]
fn an_extension_is_built_again_after_an_edit() {
    let source = r#"#include <Python.h>
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fast"};
PyMODINIT_FUNC PyInit_fast(void) {
    PyObject *module = PyModule_Create(&definition);
    PyModule_AddIntConstant(module, "N", 1);
    return module;
}"#;
    let setup = "from setuptools import *\nsetup(name='fast', py_modules=[], \
        setup_requires=['setuptools==75.3.0'], ext_modules=[Extension('fast', ['fast.c'])])";
    let test = "import fast, unittest\nclass A(unittest.TestCase):\n  \
        def test_n(self): self.assertEqual(fast.N, 1)";
    let world = World::new();
    let lab = world.lasting_lab("python");
    let it = Prepared::of(
        &lab,
        &Files::of(&[("setup.py", setup), ("fast.c", source), ("test.py", test)]),
    );
    assert_eq!(summary(&it.run(Pick::All)), ["test.py A test_n Passed"]);
    it.workspace.write("fast.c", b"no C").unwrap();
    assert_eq!(summary(&it.run(Pick::All)), ["test.py Failed Load"]);
}
