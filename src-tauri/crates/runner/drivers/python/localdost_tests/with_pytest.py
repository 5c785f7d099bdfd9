"""Runs pytest under the repo's own settings, less those that would lose results."""

from __future__ import annotations

import doctest
import os
import sys
from dataclasses import dataclass
from typing import Any, Generator

import pytest

from .events import Events, Failure, Skip
from .failures import describe, message_of
from .request import Name, Request

Wrapper = Generator[None, Any, None]

OVERRIDDEN_OPTIONS: dict[str, object] = {
    "continue_on_collection_errors": True,
    "maxfail": 0,
    "lf": False,
    "stepwise": False,
    "stepwise_skip": False,
    "usepdb": False,
    # pytest-xdist: the tests run in this process, where they can be followed.
    "numprocesses": 0,
    "dist": "no",
    "distload": False,
    "tx": [],
    "looponfail": False,
    # pytest-randomly: both sides get the same order.
    "randomly_seed": 1,
}


@dataclass
class Outcome:
    """Gathers a test's reports: set-up, call, subtests and tear-down."""

    ms: float = 0
    skip: Skip | None = None
    will_rerun: bool = False
    failure: Failure | None = None


class Reporter:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.events = Events()
        self.names: dict[str, Name] = {}
        self.unloaded: dict[Name, Failure] = {}
        self.skipped_files: dict[str, Skip] = {}
        self.outcome = Outcome()
        self.before_rerun: Failure | None = None
        self.compared: tuple[object, object] | None = None
        self.running: Name | None = None
        self.found_all = True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: Any) -> Wrapper:
        # pytest-cov would slow the tests down, and fail them for a threshold.
        early_config.known_args_namespace.no_cov = True
        result = yield
        error = result.excinfo and result.excinfo[1]
        if type(error).__name__ == "ConftestImportFailure":
            name, failure = _load_failure(str(error.path), error, "")
            self.events.end(name, "failed", failure=failure)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        for option, value in OVERRIDDEN_OPTIONS.items():
            if hasattr(config.option, option):
                setattr(config.option, option, value)
        yield

    def ignores(self, path: str) -> bool | None:
        """Files are picked by ignoring the others: naming one would override the settings."""
        files = self.request.files
        if files is None:
            return path in self.request.left_out or None
        if self.request.wants_file(path + os.sep * os.path.isdir(path)):
            return None
        is_on_the_way = any(file.startswith(path + os.sep) for file in files)
        return None if is_on_the_way or path.endswith("/__init__.py") else True

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Wrapper:
        report = (yield).get_result()
        file = _file_of(collector)
        if report.skipped:
            self.skipped_files[file] = _skip_of(report)
        elif report.failed:
            # Before pytest 8, one broken conftest.py ends the search for tests.
            self.found_all &= not isinstance(collector, pytest.Session)
            raised = getattr(getattr(report, "call", None), "excinfo", None)
            name, failure = _load_failure(file, raised and raised.value, report.longreprtext)
            if name[0] != file or os.path.isdir(file) or self.request.wants_file(file):
                self.unloaded[name] = failure

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Wrapper:
        yield
        items[:] = [item for item in items if self.request.wants(_name_of(item))]
        self.names = {item.nodeid: _name_of(item) for item in items}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self) -> Wrapper:
        problem = self.request.foreign_package()
        if problem:
            print(f"\n{problem}", flush=True)
            os._exit(1)
        for name, failure in self.unloaded.items():
            self.events.end(name, "failed", failure=failure)
        for file, skip in self.skipped_files.items():
            if self.request.wants_file(file):
                self.events.skip((file, (), ""), skip)
        result = yield
        if self.found_all and not result.excinfo:
            self.events.done()

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.outcome, self.running = Outcome(), self.names.get(nodeid)
        if self.running:
            self.events.start(self.running)

    @pytest.hookimpl(tryfirst=True)
    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self.compared = (left, right) if op in ("==", "is") else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Wrapper:
        report = (yield).get_result()
        if call.excinfo and report.failed and not self.outcome.failure:
            report.localdost_failure = _test_failure(call.excinfo.value, self.compared)
        self.compared = None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        outcome, is_subtest = self.outcome, hasattr(report, "context")
        is_rerun = str(report.outcome) == "rerun"
        if not is_subtest:
            outcome.ms += report.duration * 1000
            if report.skipped:
                outcome.skip = _skip_of(report)
        if (report.failed or is_rerun) and not outcome.failure:
            text = report.longreprtext
            failure = getattr(report, "localdost_failure", None) or {"message": _last_error(text)}
            printed = (f"--- {title} ---\n{content}" for title, content in report.sections)
            failure["detail"] = "\n".join([text, *printed])
            if report.when != "call":
                failure["fault"] = "setup"
            elif text.startswith(("[XPASS(strict)]", "Unexpected success", "Failed: Unexpected s")):
                failure["fault"] = "unexpected-pass"
            outcome.failure, outcome.will_rerun = failure, is_rerun

    def pytest_runtest_logfinish(self) -> None:
        outcome = self.outcome
        if outcome.will_rerun:
            self.before_rerun = outcome.failure
            return
        if self.running and outcome.skip and not outcome.failure:
            self.events.skip(self.running, outcome.skip)
        elif self.running:
            status = "failed" if outcome.failure else "flaky" if self.before_rerun else "passed"
            self.events.end(self.running, status, outcome.ms, outcome.failure or self.before_rerun)
        self.before_rerun = None


def _skip_of(report: Any) -> Skip:
    if hasattr(report, "wasxfail"):
        return {"kind": "expected-failure", "reason": str(report.wasxfail)}
    text = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
    reason = str(text).replace("Skipped: ", "", 1)
    kind = "no-cases" if reason.startswith("got empty parameter set") else "marked"
    return {"kind": kind, "reason": reason}


def _file_of(node: Any) -> str:
    return str(getattr(node, "path", None) or node.fspath)


def _name_of(item: pytest.Item) -> Name:
    classes = tuple(node.name for node in item.listchain() if isinstance(node, pytest.Class))
    return _file_of(item), classes, item.name


def _test_failure(error: Any, compared: tuple[object, object] | None) -> Failure:
    error = getattr(error, "failures", [error])[0] if "Doctest" in type(error).__name__ else error
    if isinstance(error, doctest.DocTestFailure):
        return {
            "fault": "assertion",
            "message": f"Failed example: {error.example.source.strip()}",
            "expected": error.example.want.strip(),
            "actual": error.got.strip(),
        }
    if isinstance(error, doctest.UnexpectedException):
        return describe(error.exc_info[1])
    failure = describe(error, compared)
    if isinstance(error, pytest.fail.Exception):
        failure["fault"] = "timeout" if str(error).startswith("Timeout") else "assertion"
    return failure


def _load_failure(file: str, error: Any, detail: str) -> tuple[Name, Failure]:
    if type(error).__name__ == "ConftestImportFailure":
        file = str(error.path)
    if type(error).__name__ in ("ConftestImportFailure", "CollectError"):
        error = error.__cause__ or error
    message = message_of(error) if error else _last_error(detail)
    return (file, (), ""), {"fault": "load", "message": message, "detail": detail or message}


def _last_error(text: str) -> str:
    lines = text.strip().splitlines() or [""]
    marked = [line[1:].strip() for line in lines if line.startswith("E  ")]
    return (marked or lines)[-1]


def run(request: Request) -> int:
    reporter = Reporter(request)

    class Picker:
        def pytest_ignore_collect(self, collection_path: object) -> bool | None:
            return reporter.ignores(str(collection_path))

    class PickerBeforeVersion7:
        def pytest_ignore_collect(self, path: object) -> bool | None:
            return reporter.ignores(str(path))

    picker = Picker() if hasattr(pytest, "version_tuple") else PickerBeforeVersion7()
    arguments = [*request.arguments, "--color=no"]
    # pytest may be newer than the repo, which is no fault of a test.
    for category in ("PytestConfigWarning", "PytestDeprecationWarning"):
        arguments += ["-W", f"default::pytest.{category}"]
    sys.argv = ["pytest", *arguments]
    return int(pytest.main(arguments, plugins=[reporter, picker]))
