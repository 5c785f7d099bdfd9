"""Notes the ways that a run takes through the changed lines, and stops one that goes on and on."""

from __future__ import annotations

import os
from collections import Counter
from types import FrameType
from typing import Any, Callable, Iterator

from .change import Watched

UNSET = object()


class TooSlow(BaseException):
    pass


def sort_of(value: Any) -> str:
    """Tells values apart as far as code commonly does."""
    kind = type(value)
    if kind is int:
        return f"int{value if -2 < value < 4 else (value < 0, min(value.bit_length() // 10, 16))}"
    if kind is float:
        return f"float{value < 0}{value == 0}{abs(value) < 1}{value.is_integer()}"
    if kind in (str, bytes, list, tuple, dict, set):
        return f"{kind.__name__}{min(len(value), 2)}"
    return str(value) if kind is bool else kind.__name__


def is_set(value: Any) -> bool:
    """Its truth, where asking for that runs none of the project's code."""
    plain = (type(None), bool, int, float, str, bytes, list, tuple, dict, set)
    return type(value) not in plain or bool(value)


def values_of(frame: FrameType, reads: list[tuple[str, str]]) -> Iterator[tuple[str, Any]]:
    variables = frame.f_locals
    for name, attribute in reads:
        value = variables.get(name, UNSET)
        if attribute and value is not UNSET:
            try:
                # Reading it the usual way could run the project's code.
                value = object.__getattribute__(value, "__dict__").get(attribute, UNSET)
            except AttributeError:
                continue
        if value is not UNSET:
            yield f"{name}.{attribute}", value


class Tracer:
    def __init__(self, root: str, watched: dict[str, Watched]) -> None:
        self.root = root + os.sep
        self.files = {os.path.join(root, path): (path, it) for path, it in watched.items()}
        self.reset(0)

    def reset(self, most_steps: int) -> None:
        self.most_steps = most_steps
        self.steps = self.hits = 0
        self.visits: dict[tuple[str, int], int] = {}
        self.hunks: set[int] = set()
        self.ways: set[int] = set()
        self.conditions: set[int] = set()
        self.checked: Counter[tuple[str, int]] = Counter()
        self.entry = ""
        self.is_mistyped = False

    def on_call(self, frame: FrameType, event: str, _: Any) -> Callable[..., Any] | None:
        self.steps += 1
        if self.steps > self.most_steps:
            raise TooSlow
        code = frame.f_code
        file = self.files.get(code.co_filename)
        if file is None or code.co_firstlineno not in file[1].around:
            return None
        path, watched = file
        previous = frame.f_lineno
        if previous == code.co_firstlineno:
            if previous in watched.declared and not self.hits:
                self.check_types(frame.f_locals, watched.declared[previous])
            if previous in watched.hunks:
                self.reach(frame, path, watched, previous)

        def on_line(frame: FrameType, event: str, _: Any) -> Callable[..., Any]:
            nonlocal previous
            line = frame.f_lineno or 0
            self.ways.add(hash((path, previous, line, event)))
            previous = line
            self.steps += 1
            if event == "line":
                if self.steps > self.most_steps:
                    raise TooSlow
                if line in watched.hunks:
                    self.reach(frame, path, watched, line)
                if line in watched.checks and self.checked[path, line] < 3:
                    self.check(frame, path, watched, line)
            return on_line

        return on_line

    def check_types(self, given: dict[str, Any], declared: dict[str, tuple[type, ...]]) -> None:
        for name, types in declared.items():
            # None gets past annotations every day.
            if given.get(name) is not None and not issubclass(type(given[name]), types):
                self.is_mistyped = True

    def reach(self, frame: FrameType, path: str, watched: Watched, line: int) -> None:
        self.hits += 1
        visits = self.visits[path, line] = self.visits.get((path, line), 0) + 1
        if visits > 3:
            return
        self.hunks |= watched.hunks[line]
        if visits == 1:
            self.entry = self.outermost(frame)
        self.ways.add(hash((path, line, visits)))
        for name, value in values_of(frame, watched.reads[line]):
            self.ways.add(hash((path, line, name, sort_of(value))))

    def check(self, frame: FrameType, path: str, watched: Watched, line: int) -> None:
        """`if a and b` skips its block for two reasons, and an author may have meant only one."""
        self.checked[path, line] += 1
        truths = [is_set(value) for _, value in values_of(frame, watched.checks[line])]
        condition = hash((line, *truths))
        self.conditions.add(condition)
        self.ways.add(condition)

    def outermost(self, start: FrameType) -> str:
        frame: FrameType | None = start
        found = start
        while frame:
            code = frame.f_code
            if code.co_filename.startswith(self.root) and not code.co_name.startswith("<"):
                found = frame
            frame = frame.f_back
        name, owner = found.f_code.co_name, found.f_locals.get("self")
        if owner is None or found.f_code.co_varnames[:1] != ("self",):
            return name
        return type(owner).__name__ + ("" if name == "__init__" else f".{name}")
