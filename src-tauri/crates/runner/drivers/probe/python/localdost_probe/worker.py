"""Loads one side once, then runs each batch in a fork, so that no batch leaves a trace."""

from __future__ import annotations

import gc
import importlib
import os
import re
import signal
import sys
import time
import warnings
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import List, Tuple

from .execution import STEPS_PER_SECOND, Executor
from .loading import enter_checkout, load
from .outcome import Outcome, Setup

# The source of each example, and the steps that it may take.
Batch = List[Tuple[str, int]]


def serve(channel: Connection) -> None:
    warnings.simplefilter("ignore")
    setup: Setup = channel.recv()
    enter_checkout(setup)
    channel.send(load(setup))
    tried: set[str] = set()
    while True:
        batch, is_isolated, deadline = channel.recv()
        for source, _ in batch:
            preload(source, tried)
        gc.freeze()
        outcomes: list[Outcome] = []
        deadline = max(deadline, time.monotonic() + 0.5)
        while len(outcomes) < len(batch) and time.monotonic() < deadline:
            rest = batch[len(outcomes) :]
            outcomes += run_forked(setup, rest[:1] if is_isolated else rest, deadline)
        channel.send(outcomes + [Outcome(stopped="late")] * (len(batch) - len(outcomes)))


def preload(source: str, tried: set[str]) -> None:
    """Imports here, once, what each fork would otherwise import again."""
    lines = re.findall(r"^(?:from|import) .*", source, re.M)
    for line in lines:
        if line not in tried:
            tried.add(line)
            with suppress(BaseException):
                exec(line, {})


def run_forked(setup: Setup, batch: Batch, deadline: float) -> list[Outcome]:
    """Ends early, with a last outcome that says so, if an example takes the fork with it."""
    reader, writer = Pipe(duplex=False)
    child = os.fork()
    if child == 0:
        try:
            executor, known = Executor(setup), set(sys.modules)
            for source, most_steps in batch:
                outcome = executor.run(source, most_steps)
                added = [] if len(sys.modules) == len(known) else sorted(set(sys.modules) - known)
                known.update(added)
                writer.send((outcome, added))
        finally:
            os._exit(0)
    writer.close()
    outcomes: list[Outcome] = []
    late_imports: list[str] = []
    with suppress(EOFError, OSError):
        while len(outcomes) < len(batch):
            if not reader.poll(3 + 6 * batch[len(outcomes)][1] / STEPS_PER_SECOND):
                break
            outcome, added = reader.recv()
            outcomes.append(outcome)
            late_imports += added
            # An example that was broken off may have left its patches in place.
            if time.monotonic() > deadline or outcome.stopped == "slow":
                batch = batch[: len(outcomes)]
    reader.close()
    with suppress(OSError):
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    for name in late_imports:
        with suppress(BaseException):
            importlib.import_module(name)
    return outcomes if len(outcomes) == len(batch) else [*outcomes, Outcome(stopped="slow")]
