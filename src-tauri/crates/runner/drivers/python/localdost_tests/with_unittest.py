"""Runs unittest file by file, so that each test is known by the file that offered it."""

from __future__ import annotations

import collections
import doctest
import importlib
import os
import re
import sys
import traceback
import unittest
from time import perf_counter
from typing import Any, Iterator

from .events import Events, Failure, Skip
from .failures import describe, message_of
from .request import Name, Request

FIXTURE = re.compile(r"(\w+) \((.*)\)")
DOCTEST_VALUES = re.compile(
    r"^Failed example:\n(.*?)^Expected:\n(.*?)^Got:\n(.*?)(?=^\S|\Z)", re.MULTILINE | re.DOTALL
)


class Result(unittest.TextTestResult):
    events: Events
    # By identity: equal tests may be different ones, and a suite lets go of those that ran.
    waiting: dict[int, tuple[unittest.TestCase, Name]]
    failure: Failure | None = None
    skip: Skip | None = None
    last: Name = ("", (), "")

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self.failure, self.skip, self.started = None, None, perf_counter()
        if id(test) in self.waiting:
            self.last = self.waiting[id(test)][1]
            self.events.start(self.last)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        if id(test) in self.waiting:
            name = self.waiting.pop(id(test))[1]
            ms = (perf_counter() - getattr(self, "started", perf_counter())) * 1000
            if self.skip and not self.failure:
                self.events.skip(name, self.skip)
            else:
                self.events.end(name, "failed" if self.failure else "passed", ms, self.failure)
        self.failure, self.skip = None, None

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        failure = _failure_of(err[1])
        if isinstance(test, unittest.TestCase):
            self.failure = self.failure or failure
        else:
            self._end_fixture(str(test), "failed", {**failure, "fault": "setup"})
        super().addError(test, err)

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.failure = self.failure or _failure_of(err[1])
        super().addFailure(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err and not self.failure:
            self.failure = _failure_of(err[1])
            self.failure["message"] += f"\nIn subtest {subtest.id()[len(test.id()) :].strip()}"
        super().addSubTest(test, subtest, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        if not isinstance(test, unittest.TestCase):
            self._end_fixture(str(test), "skipped", None)
        # One skipped subtest does not skip its test.
        if id(test) in self.waiting:
            self.skip = {"kind": "marked", "reason": str(reason)}
        super().addSkip(test, reason)

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.skip = {"kind": "expected-failure"}
        super().addExpectedFailure(test, err)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        message = "It was expected to fail, but passed."
        self.failure = {"fault": "unexpected-pass", "message": message}
        super().addUnexpectedSuccess(test)

    def _end_fixture(self, description: str, status: str, failure: Failure | None) -> None:
        """unittest reports a class's or module's fixture once, and passes over its tests."""
        match = FIXTURE.match(description)
        fixture, owner = match.groups() if match else (description, "")
        if not fixture.startswith("setUp"):
            suites = self.last[1] if fixture.endswith("Class") else ()
            self.events.end((self.last[0], suites, fixture), status, failure=failure)
            return
        for key, (test, name) in list(self.waiting.items()):
            module = type(test).__module__
            if owner in (module, f"{module}.{type(test).__qualname__}"):
                del self.waiting[key]
                self.events.end(name, status, failure=failure)


def _failure_of(error: BaseException) -> Failure:
    failure = {**describe(error), "detail": _trace_of(error)}
    frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
    called = {frame.f_code.co_name for frame in frames}
    if called & {"_callSetUp", "_callTearDown", "_callCleanup"}:
        failure["fault"] = "setup"
    example = DOCTEST_VALUES.search(failure["message"])
    if example:
        source, expected, actual = (re.sub(r"(?m)^    ", "", it).strip() for it in example.groups())
        failure.update(message=f"Failed example: {source}", expected=expected, actual=actual)
    return failure


def _trace_of(error: BaseException) -> str:
    lines = traceback.format_exception(type(error), error, error.__traceback__)
    machinery = re.compile(r'  File "(<frozen |.*/(unittest|importlib|localdost_tests)/\w+\.py")')
    return "".join(line for line in lines if not machinery.match(line))


def _module_name(file: str) -> str:
    """Puts the file's topmost package on the path, as discovery does."""
    top = os.path.dirname(file)
    while os.path.isfile(os.path.join(top, "__init__.py")):
        top = os.path.dirname(top)
    if top not in sys.path:
        sys.path.insert(0, top)
    with open(file, "rb") as source:
        imports_relatively = re.search(rb"(?m)^from \.", source.read())
    is_loose = top == os.path.dirname(file)
    taken = getattr(sys.modules.get(os.path.basename(file)[:-3]), "__file__", file) != file
    if is_loose and (imports_relatively or taken):
        top = os.getcwd()
    return re.sub(r"(\.__init__)?\.py$", "", os.path.relpath(file, top).replace(os.sep, "."))


def _flatten(suite: Any) -> Iterator[unittest.TestCase]:
    if isinstance(suite, unittest.TestSuite):
        for part in suite:
            yield from _flatten(part)
    elif suite is not None:
        yield suite


def _load(file: str, request: Request) -> Iterator[tuple[unittest.TestCase, Name]]:
    module = importlib.import_module(_module_name(file))
    loader = unittest.TestLoader()
    suite = loader.loadTestsFromModule(module, pattern="test*.py")
    seen: collections.Counter[Name] = collections.Counter()
    for test in _flatten(suite):
        kind = type(test)
        if kind.__name__ == "_FailedTest" and not file.endswith("__init__.py"):
            raise vars(test)["_exception"]
        home = getattr(sys.modules.get(kind.__module__), "__file__", None)
        # A package's load_tests finds the files beside it again.
        if file.endswith("__init__.py") and home != file and home in request.test_files:
            continue
        if isinstance(test, doctest.DocTestCase):
            name: Name = (file, ("doctest",), test.id())
        else:
            title = test.id().split(f"{kind.__module__}.{kind.__qualname__}.", 1)[-1]
            name = (file, (kind.__name__,), title)
        seen[name] += 1
        yield test, name if seen[name] == 1 else (file, name[1], f"{name[2]} #{seen[name]}")


def _is_wanted(name: Name, request: Request) -> bool:
    fixtures = [(name[0], name[1], "tearDownClass"), (name[0], (), "tearDownModule")]
    return any(request.wants(it) for it in [name, *fixtures])


def run(request: Request) -> int:
    events = Events()
    sys.argv = ["python -m unittest"]
    tests: list[tuple[unittest.TestCase, Name]] = []
    unloaded: dict[str, Failure] = {}
    skipped: dict[str, Skip] = {}
    files = request.test_files if request.files is None else sorted(request.files)
    for file in filter(os.path.isfile, files):
        try:
            tests += [it for it in _load(file, request) if _is_wanted(it[1], request)]
        except unittest.SkipTest as reason:
            skipped[file] = {"kind": "marked", "reason": str(reason)}
        except (Exception, SystemExit) as error:
            detail = _trace_of(error)
            print(f"Could not load {file}\n{detail}", file=sys.stderr)
            unloaded[file] = {"fault": "load", "message": message_of(error), "detail": detail}
    problem = request.foreign_package()
    if problem:
        print(problem)
        return 1
    for file, failure in unloaded.items():
        events.end((file, (), ""), "failed", failure=failure)
    for file, skip in skipped.items():
        events.skip((file, (), ""), skip)
    Result.events, Result.waiting = events, {id(test): (test, name) for test, name in tests}
    suite = unittest.TestSuite(test for test, _ in tests)
    tests.clear()
    result_class: Any = Result
    result = unittest.TextTestRunner(resultclass=result_class).run(suite)
    if not Result.waiting:
        events.done()
    return int(not result.wasSuccessful())
