"""Gathers the examples that the search starts from."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from typing import Iterator

from .amplify import Amplifier, tests_in
from .change import Side
from .checkout import is_test_code
from .doctests import session_examples
from .guesses import Guesser
from .index import Function
from .job import Job
from .pool import NoAnswer, Pool, Worker
from .recorder import Request
from .scopes import Scopes
from .text import call_text, first_line, mentioned

MOST_TEST_FILES = 40
MOST_TESTS = 700
MOST_UNRELATED = 60
UNRELATED = 9


class Seeds:
    """Those of one side."""

    def __init__(self, job: Job, side: Side, other: Side) -> None:
        self.job, self.side = job, side
        self.scopes = Scopes(side.checkout)
        twins = [f for it in other.functions for f in side.index.by_name.get(it.name, [])]
        self.distances = side.index.distances([*side.functions, *twins])
        self.names: dict[str, int] = {}
        for function, distance in self.distances.items():
            self.names.setdefault(function.called_as, distance)
        # The examples of each test, by its file and name.
        self.tests: dict[tuple[str, str], list[str]] = {}
        # The tests that lost a part in becoming examples.
        self.incomplete: set[tuple[str, str]] = set()
        # The examples that came from each text, which is that of a test or of a docstring.
        self.by_text: dict[str, list[str]] = {}

    def test_files(self) -> list[str]:
        checkout = self.side.checkout
        nearest = [it for it, distance in self.names.items() if distance <= 1]
        homes = {(checkout.module(it) or it).split(".")[0] for it in checkout.changed}

        def closeness(path: str) -> int:
            source = checkout.source(path)
            return sum(it in source for it in homes) + sum(it in source for it in nearest)

        found = sorted(filter(closeness, checkout.test_files()), key=closeness, reverse=True)
        given = [it for it in self.job.changed_tests + self.job.tests if it.endswith(".py")]
        paths = dict.fromkeys(it for it in given + found if it in checkout.known)
        return list(paths)[:MOST_TEST_FILES]

    def from_tests(self) -> list[list[str]]:
        """The examples of each test, the nearest test first."""
        tests = []
        for path in self.test_files():
            scope = self.scopes.get(path)
            for test, owner in tests_in(scope) if scope else ():
                names = mentioned(test) & self.names.keys()
                distance = min((self.names[it] for it in names), default=UNRELATED)
                title = f"{owner.name}.{test.name}" if owner else test.name
                # A test may come to the change through a fixture or a helper.
                distance = min(distance, 3) if self.is_titled(title) else distance
                tests.append((distance, path, title, scope, test, owner))
        tests.sort(key=lambda it: it[0])
        related = sum(it[0] < UNRELATED for it in tests)
        count = related + MOST_UNRELATED if related > 3 else MOST_TESTS // 2
        for _, path, title, scope, test, owner in tests[: min(count, MOST_TESTS)]:
            if scope and not self.job.is_past(0.2):
                amplifier = Amplifier(scope, test, owner)
                self.tests[path, title] = amplifier.examples()
                self.by_text[scope.text.of(test)] = self.tests[path, title]
                if amplifier.unknown or not self.tests[path, title]:
                    self.incomplete.add((path, title))
        for _, path, title, *_ in tests[count:]:
            self.tests[path, title] = []
        return list(self.tests.values())

    def is_titled(self, title: str) -> bool:
        plain = title.replace("_", "").lower()
        changed = (it.called_as.replace("_", "").lower() for it in self.side.functions)
        return any(len(it) > 3 and it in plain for it in changed)

    def from_docs(self) -> Iterator[list[str]]:
        index, checkout = self.side.index, self.side.checkout
        holders = [(it.path, node) for it in self.distances for node in (it.node, it.owner)]
        holders += [(it, getattr(checkout.text(it), "tree", None)) for it in checkout.changed]
        sessions = [
            (path, ast.get_docstring(node)) for path, node in dict.fromkeys(holders) if node
        ]
        manuals = [it for it in checkout.paths if not it.endswith(".py")][:200]
        for manual in manuals if checkout.changed else ():
            prose = re.sub(r"(?m)^\s*```.*", "", checkout.source(manual))
            if ">>>" in prose and any(it.called_as in prose for it in self.side.functions):
                sessions.append((checkout.changed[0], prose))
        for path, session in sessions[:300]:
            scope = self.scopes.get(path)
            if scope and session:
                self.by_text[session] = session_examples(session, index, scope)
                yield self.by_text[session]

    def edited_since(self, base: Seeds) -> set[str]:
        """The examples of tests and docstrings that the change rewrote."""
        return {it for text, own in self.by_text.items() if text not in base.by_text for it in own}

    def recording_request(self, settled: set[str]) -> Request:
        """`settled` holds the examples from which a run of the real test could learn no more."""
        tests: dict[str, set[str]] = {}
        wanted = set()
        for (path, title), sources in self.tests.items():
            if (path, title) not in self.incomplete and settled.issuperset(sources):
                tests.setdefault(path, set()).add(title)
            else:
                tests.setdefault(path, set())
                wanted.add(path)
        functions = {}
        for it, distance in self.distances.items():
            statement = self.side.index.import_line(it.path, it.name.split(".")[0])
            if statement and distance <= 3 and not is_test_code(it.path):
                functions[it.path, first_line(it.node)] = (it.name, statement)
        return Request({path: it for path, it in tests.items() if path in wanted}, functions)


def recorded(pool: Pool, requests: list[Request], deadline: float) -> list[list[str]]:
    """The calls that the base's tests make, and those that the head's make."""
    workers = [Worker(s, "recorder") if it.tests else None for s, it in zip(pool.setups, requests)]
    calls: list[list[str]] = [[], []]
    for worker, request in zip(workers, requests):
        if worker:
            worker.send(request)
    for worker, found in zip(workers, calls):
        if worker:
            with suppress(NoAnswer):
                while len(found) < 600:
                    found.append(worker.receive(deadline))
            worker.close()
    return calls


def suggested(job: Job, side: Side, guesser: Guesser) -> Iterator[str]:
    for it in job.suggestions:
        path, name = str(it.get("path")), str(it.get("function"))
        functions: list[Function] = side.index.read(path) if path in side.checkout.known else []
        function = next((f for f in functions if name in (f.name, f.node.name)), None)
        if function and isinstance(it.get("arguments"), list):
            callee = guesser.named(path, function.name.split(".")[0])
            if function.owner and function.node.name != "__init__":
                callee = f"{guesser.instance(callee)}.{function.node.name}"
            call = call_text(callee, [repr(value) for value in it["arguments"]], {})
            yield guesser.with_imports(f"show({call})\n")
