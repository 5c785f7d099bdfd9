"""Starts the workers, hands them examples, and ends them."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Pipe
from typing import Any, Callable

from .change import Side
from .job import Job
from .outcome import Loaded, Outcome, Setup
from .renames import Rename, completed_renames
from .worker import Batch

ENGINE = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
START = """
import sys
sys.path[0] = sys.argv[1]
from multiprocessing.connection import Connection
from localdost_probe.{} import serve
del sys.path[0]
serve(Connection(int(sys.argv[2])))
"""
USUAL_STEPS = 200_000


class NoAnswer(Exception):
    """A worker ended, or the time ran out."""


def setup_of(job: Job, side: Side, renames: list[Rename]) -> Setup:
    checkout = side.checkout
    other = job.base_dir if checkout.root == job.head_dir else job.head_dir
    names = {path: checkout.module(path) for path in checkout.changed}
    modules = {path: it for path, it in names.items() if it and not it.endswith("__main__")}
    django = checkout.django_settings()
    return Setup(
        checkout.root, other, checkout.roots, job.work_dir, modules, side.watched, django, renames
    )


def environment() -> dict[str, str]:
    # Compiled files make each later start quick. They are removed at the end.
    dropped = ("PYTHONDONTWRITEBYTECODE", "PWD", "OLDPWD")
    return {key: it for key, it in os.environ.items() if key not in dropped}


def end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


class Worker:
    def __init__(self, setup: Setup, program: str = "worker") -> None:
        self.channel, theirs = Pipe()
        self.process = subprocess.Popen(
            [sys.executable, "-c", START.format(program), ENGINE, str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env=environment(),
            start_new_session=True,
        )
        theirs.close()
        scratch = os.path.join(setup.scratch, f"scratch-{self.process.pid:08}")
        self.send(replace(setup, scratch=scratch))

    def send(self, message: object) -> None:
        # A worker that has ended shows when its answer is due.
        with suppress(OSError):
            self.channel.send(message)

    def receive(self, deadline: float) -> Any:
        with suppress(EOFError, OSError):
            if self.channel.poll(max(0, deadline - time.monotonic())):
                return self.channel.recv()
        raise NoAnswer

    def close(self) -> None:
        end(self.process)
        self.channel.close()


class Pool:
    """Workers for both sides."""

    def __init__(self, job: Job, base: Side, head: Side) -> None:
        self.job = job
        self.renames = completed_renames(job, base.checkout, head.checkout)
        self.setups = setup_of(job, base, self.renames), setup_of(job, head, self.renames)
        self.pairs: list[list[Worker]] = []
        self.loaded: list[Loaded] = []
        self.calls = 0

    def start(self) -> None:
        count = max(1, min(4, self.job.workers // 2))
        self.pairs = [[Worker(it) for it in self.setups] for _ in range(count)]
        self.loaded = []

    def await_loading(self, deadline: float) -> None:
        if not self.pairs:
            self.start()
        if not self.loaded:
            for pair in self.pairs:
                self.loaded = [it.receive(deadline) for it in pair]

    def run(
        self,
        batch: Batch,
        deadline: float,
        is_isolated: bool = False,
        meanwhile: Callable[[], None] | None = None,
    ) -> list[tuple[Outcome, Outcome]]:
        """The base's and the head's outcome for each example, or none if the time runs out."""
        if not batch or time.monotonic() > deadline:
            return []
        # Workers cut a batch short by themselves. Ending one means loading all over again.
        last_call = max(self.job.deadline(0.8), deadline + self.job.seconds * 0.04)
        try:
            self.await_loading(last_call)
            size = -(-len(batch) // len(self.pairs))
            for number, pair in enumerate(self.pairs):
                for worker in pair:
                    worker.send((batch[number * size : (number + 1) * size], is_isolated, deadline))
            if meanwhile:
                meanwhile()
            answers = [[it.receive(last_call) for it in pair] for pair in self.pairs]
        except NoAnswer:
            self.close()
            return []
        results = [both for base, head in answers for both in zip(base, head)]
        self.calls += sum("late" not in (base.stopped, head.stopped) for base, head in results)
        return results

    def close(self) -> None:
        for pair in self.pairs:
            for worker in pair:
                worker.close()
        self.pairs = []
