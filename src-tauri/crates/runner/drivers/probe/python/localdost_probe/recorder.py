"""Runs the project's own tests, and writes down the calls that reach a changed line."""

from __future__ import annotations

import importlib.util
import inspect
import os
import signal
import sys
import tempfile
import unittest
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any, Callable

from .guard import limit_resources
from .loading import enter_checkout
from .outcome import Setup
from .spelling import Speller
from .tracer import Tracer

CALLS_PER_FUNCTION = 150
CALLS_PER_TEST = 30
RUNS_PER_TEST = 8
SECONDS_PER_TEST = 2


@dataclass
class Request:
    # The names of the tests that need no run, by file.
    tests: dict[str, set[str]]
    # The name and the import statement of each function to record, by path and first line.
    functions: dict[tuple[str, int], tuple[str, str]]


class OutOfTime(Exception):
    pass


def arguments_of(frame: FrameType) -> tuple[list[Any], dict[str, Any]]:
    code, values = frame.f_code, frame.f_locals
    names, rest, options = inspect.getargs(code)
    plain = [values[it] for it in names[: code.co_argcount]] + list(values[rest] if rest else ())
    named = {it: values[it] for it in names[code.co_argcount :]}
    return plain, {**named, **(values[options] if options else {})}


class Recorder(Tracer):
    def __init__(self, setup: Setup, request: Request, channel: Connection) -> None:
        super().__init__(setup.root, setup.watched)
        self.request, self.channel = request, channel
        self.functions = {(self.root + p, n): it for (p, n), it in request.functions.items()}
        self.test_files = {self.root + it for it in request.tests}
        self.made: dict[int, tuple[object, str, set[str]]] = {}
        self.counts: Counter[str] = Counter()
        self.pending: list[tuple[str, str]] = []
        self.sent: set[str] = set()

    def start_test(self) -> None:
        self.reset(sys.maxsize)
        self.pending = []
        signal.setitimer(signal.ITIMER_REAL, SECONDS_PER_TEST, 1)
        sys.settrace(self.on_any_call)

    def end_test(self) -> None:
        sys.settrace(None)
        signal.setitimer(signal.ITIMER_REAL, 0)
        for name, source in self.pending if self.hits else ():
            if source not in self.sent:
                self.sent.add(source)
                self.counts[name] += 1
                self.channel.send(source)

    def on_any_call(self, frame: FrameType, event: str, _: Any) -> Callable[..., Any] | None:
        code = frame.f_code
        is_wanted = code.co_filename.startswith(self.root) and len(self.pending) < CALLS_PER_TEST
        # A generator that resumes is past its first line.
        if is_wanted and frame.f_lineno == code.co_firstlineno:
            with suppress(Exception):
                self.record(frame)
        return self.on_call(frame, event, None)

    def record(self, frame: FrameType) -> None:
        code = frame.f_code
        name, statement = self.functions.get((code.co_filename, code.co_firstlineno), ("", ""))
        is_constructor = code.co_name == "__init__"
        if not is_constructor and (not name or self.counts[name] > CALLS_PER_FUNCTION):
            return
        speller = Speller(self.made, self.test_files)
        plain, named = arguments_of(frame)
        if is_constructor:
            if id(plain[0]) in self.made or len(self.made) > 50_000:
                return
            call = speller.call(speller.name(type(plain[0])), plain[1:], named)
            self.made[id(plain[0])] = (plain[0], call, speller.imports)
        elif code.co_varnames[:1] in (("self",), ("cls",)):
            call = speller.call(f"{speller.spell(plain[0])}.{code.co_name}", plain[1:], named)
        else:
            speller.imports.add(statement)
            call = speller.call(name, plain, named)
        if name:
            self.pending.append((name, "\n".join([*sorted(speller.imports), f"show({call})\n"])))


def run_pytest(recorder: Recorder, scratch: str) -> None:
    pytest = importlib.import_module("pytest")
    runs: Counter[tuple[str, str]] = Counter()

    def is_wanted(item: Any) -> bool:
        path, name = os.path.relpath(str(item.fspath), recorder.root), item.name.split("[")[0]
        name = f"{item.cls.__name__}.{name}" if getattr(item, "cls", None) else name
        runs[path, name] += 1
        return (
            name not in recorder.request.tests.get(path, ()) and runs[path, name] <= RUNS_PER_TEST
        )

    class Plugin:
        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            items[:] = filter(is_wanted, items)

        def pytest_runtest_logstart(self) -> None:
            recorder.start_test()

        def pytest_runtest_logfinish(self) -> None:
            recorder.end_test()

    options = ["-q", "-o", "addopts=", "-o", "filterwarnings=", "-o", f"cache_dir={scratch}/cache"]
    options += ["--assert=plain", "--tb=no", "--continue-on-collection-errors", "-p", "no:randomly"]
    pytest.main([*options, *recorder.request.tests], plugins=[Plugin()])


def run_unittest(recorder: Recorder) -> None:
    class Result(unittest.TestResult):
        def startTest(self, test: unittest.TestCase) -> None:
            recorder.start_test()

        def stopTest(self, test: unittest.TestCase) -> None:
            recorder.end_test()

    for path, skipped in recorder.request.tests.items():
        sys.path.append(os.path.dirname(recorder.root + path))
        with suppress(Exception, SystemExit):
            module = importlib.import_module(path[: -len(".py")].replace("/", "."))
            suites: Any = unittest.defaultTestLoader.loadTestsFromModule(module)
            tests = [it for suite in suites for it in suite]
            wanted = [it for it in tests if ".".join(it.id().split(".")[-2:]) not in skipped]
            unittest.TestSuite(wanted).run(Result())


def serve(channel: Connection) -> None:
    def out_of_time(*_: Any) -> None:
        raise OutOfTime

    setup: Setup = channel.recv()
    recorder = Recorder(setup, channel.recv(), channel)
    enter_checkout(setup)
    os.makedirs(setup.scratch)
    tempfile.tempdir = setup.scratch
    signal.signal(signal.SIGALRM, out_of_time)
    for name in setup.modules.values():
        with suppress(Exception):
            importlib.import_module(name)
    limit_resources(2048)
    if importlib.util.find_spec("pytest"):
        run_pytest(recorder, setup.scratch)
    else:
        run_unittest(recorder)
    os._exit(0)
