"""Runs examples one after another, in a process that is thrown away afterwards."""

from __future__ import annotations

import opcode
import os
import random
import shutil
import signal
import sys
import tempfile
import time
from contextlib import suppress
from typing import Any

from .django_site import NeedsRealDatabase
from .guard import Guard, limit_resources
from .observe import Observer
from .outcome import Outcome, Setup
from .stand_ins import StandInUsed
from .tracer import TooSlow, Tracer

# Stands for the value that the example showed last.
SHOWN = "<shown>"
FIRST_DRAW = random.Random(0).random()
STEPS_PER_SECOND = 400_000
RAISE = opcode.opmap["RAISE_VARARGS"]
# Bound now, as an example may replace them.
set_timer, set_trace, sleep, seed, draw = (
    signal.setitimer,
    sys.settrace,
    time.sleep,
    random.seed,
    random.random,
)


def too_slow(*_: Any) -> None:
    raise TooSlow


class Executor:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        shutil.rmtree(setup.scratch, ignore_errors=True)
        os.makedirs(setup.scratch, exist_ok=True)
        tempfile.tempdir = setup.scratch
        sys.dont_write_bytecode = True
        limit_resources(400)
        self.tracer = Tracer(setup.root, setup.watched)
        self.guard = Guard(setup.scratch)
        # Most steps of a request or a query are the framework's own.
        self.overhead = 10 if setup.django else 1
        self.own_classes: dict[type, list[str]] = {}
        time.sleep = lambda seconds: sleep(min(seconds, 0.001))  # type: ignore[type-var]
        signal.signal(signal.SIGVTALRM, too_slow)
        signal.signal(signal.SIGALRM, too_slow)

    def run(self, source: str, most_steps: int) -> Outcome:
        self.tidy()
        observer, tracer = Observer(self.setup.root, self.setup.scratch), self.tracer
        outcome, modules = Outcome(), len(sys.modules)
        most_steps *= self.overhead
        tracer.reset(most_steps)
        self.guard.has_refused = False
        seed(0)
        seconds = most_steps / STEPS_PER_SECOND
        try:
            try:
                set_timer(signal.ITIMER_VIRTUAL, seconds, 0.05)
                set_timer(signal.ITIMER_REAL, 1 + seconds * 4, 0.05)
                # Unhandled, this one ends a process that is stuck in C code.
                set_timer(signal.ITIMER_PROF, 0.1 + seconds * 2)
                set_trace(tracer.on_call)
                observer.run(source)
                set_trace(None)
                self.read_end(observer, outcome)
            finally:
                set_trace(None)
                for timer in (signal.ITIMER_VIRTUAL, signal.ITIMER_REAL, signal.ITIMER_PROF):
                    set_timer(timer, 0)
        except TooSlow:
            outcome.stopped = "slow"
        except StandInUsed as missing:
            outcome.stopped = f"missing {missing}"
        except NeedsRealDatabase:
            outcome.stopped = "database"
        except BaseException:
            outcome.stopped = "ended"
        if self.guard.has_refused:
            outcome.stopped = "refused"
        outcome.reached, outcome.hunks = frozenset(tracer.visits), frozenset(tracer.hunks)
        outcome.ways, outcome.entry = frozenset(tracer.ways), tracer.entry
        outcome.conditions, outcome.is_mistyped = frozenset(tracer.conditions), tracer.is_mistyped
        # An import is paid for only once.
        steps = tracer.steps // self.overhead
        outcome.steps = steps if len(sys.modules) == modules else min(steps, 2000)
        return outcome

    def tidy(self) -> None:
        os.chdir(self.setup.scratch)
        for name in os.listdir():
            path = os.path.join(self.setup.scratch, name)
            with suppress(BaseException):
                shutil.rmtree(path) if os.path.isdir(path) else os.remove(path)

    def read_end(self, observer: Observer, outcome: Outcome) -> None:
        outcome.lines = observer.lines
        outcome.used_chance = draw() != FIRST_DRAW
        if isinstance(observer.error, MemoryError):
            raise TooSlow
        if observer.error is not None:
            outcome.error, outcome.is_shallow = type(observer.error).__name__, True
            trace = observer.error.__traceback__
            while trace:
                code = trace.tb_frame.f_code
                is_own = self.is_own(code.co_filename)
                outcome.is_shallow &= not is_own
                outcome.is_deliberate = is_own and code.co_code[trace.tb_lasti] == RAISE
                trace = trace.tb_next
        else:
            for name, value in [*observer.names.items(), (SHOWN, observer.last)]:
                if not name.startswith("__"):
                    with suppress(Exception):
                        self.read_variable(observer, outcome, name, value)

    def read_variable(self, observer: Observer, outcome: Outcome, name: str, value: Any) -> None:
        if not self.tracer.hunks:
            if self.classes_of(type(value)):
                outcome.classes[name] = self.classes_of(type(value))
        elif type(value) in (list, dict, set, bytearray) and name != SHOWN:
            outcome.state[name] = observer.steady(observer.describe(value, 2))
        elif self.classes_of(type(value)):
            outcome.classes[name] = self.classes_of(type(value))
            for key, item in list(vars(value).items()):
                if not key.startswith("_") and not hasattr(item, "__next__"):
                    outcome.state[f"{name}.{key}"] = observer.steady(observer.describe(item, 3))

    def classes_of(self, kind: type) -> list[str]:
        if kind not in self.own_classes:
            homes = [(it, sys.modules.get(it.__module__)) for it in kind.__mro__]
            own = [it for it, home in homes if self.is_own(getattr(home, "__file__", None) or "")]
            self.own_classes[kind] = [it.__name__ for it in own]
        return self.own_classes[kind]

    def is_own(self, path: str) -> bool:
        return path.startswith(self.tracer.root) and "site-packages" not in path
