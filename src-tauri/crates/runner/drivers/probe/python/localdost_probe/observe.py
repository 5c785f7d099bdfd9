"""Runs an example and puts what it does into words. Each reproducer carries a copy."""

from __future__ import annotations

import contextlib
import io
import itertools
import os
import re
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Iterator
from typing import Any

MOST_ITEMS = 60
# Each gives a context that every example runs in.
SURROUNDINGS: list[Any] = []


class Observer:
    def __init__(self, root: str, scratch: str) -> None:
        self.root, self.scratch = root, scratch
        self.lines: list[str] = []
        self.last: Any = None
        self.error: BaseException | None = None
        self.loop: Any = None
        self.exits = contextlib.ExitStack()
        self.names: dict[str, Any] = {"__name__": "example", "ROOT": root, "show": self.show}
        self.names.update(wait=self.wait, enter=self.exits.enter_context)

    def run(self, example: str) -> None:
        streams = sys.stdin, sys.stdout
        printed = io.BytesIO()
        sys.stdin = io.TextIOWrapper(io.BytesIO(), "utf-8")
        sys.stdout = capture = io.TextIOWrapper(printed, "utf-8", "replace", write_through=True)
        try:
            with self.exits:
                for surrounding in SURROUNDINGS:
                    self.exits.enter_context(surrounding())
                exec(compile(example, "<example>", "exec", dont_inherit=True), self.names)
        except (Exception, SystemExit) as error:
            self.error = error
        finally:
            sys.stdin, sys.stdout = streams
            if self.loop:
                self.loop.close()
        if self.error is not None:
            self.note("raises " + self.describe(self.error))
        elif not capture.closed and printed.getvalue():
            self.note("prints " + repr(printed.getvalue().decode("utf-8", "replace")))

    def show(self, value: Any) -> None:
        self.last = self.wait(value) if isinstance(value, Awaitable) else value
        self.note(self.describe(self.last))

    def note(self, line: str) -> None:
        if len(self.lines) < MOST_ITEMS:
            self.lines.append(self.steady(line[:4000]))

    def steady(self, line: str) -> str:
        """Leaves out what varies from run to run."""
        line = line.replace(self.scratch, "<temp>").replace(self.root, "<root>")
        line = re.sub(r"(?<=<temp>/)tmp\w{8}| at 0x[0-9a-fA-F]+| id='\d+'", "", line)
        # An address in some other spelling.
        line = re.sub(r"(?<![\w-])(0x)?(?!\d{12})[57f][0-9a-f]{11}\b", "<address>", line)
        return line.replace("\n", "\\n")

    def wait(self, awaitable: Any) -> Any:
        import asyncio

        if self.loop is None:
            self.loop = asyncio.new_event_loop()
            asyncio.set_event_loop(self.loop)
        return self.loop.run_until_complete(awaitable)

    async def drain(self, source: Any) -> list[Any]:
        items = []
        async for item in source:
            items.append(item)
            if len(items) > MOST_ITEMS:
                break
        return items

    def listed(self, items: Any, depth: int) -> list[str]:
        parts = [self.describe(it, depth + 1) for it in itertools.islice(items, MOST_ITEMS + 1)]
        return [*parts[:MOST_ITEMS], "..."] if len(parts) > MOST_ITEMS else parts

    def describe(self, value: Any, depth: int = 0) -> str:
        kind: type = type(value)
        if value is None or kind in (str, int, float, bool, bytes):
            return repr(value)
        if kind.__name__ == "datetime" and value.microsecond and 1970 < value.year < 3000:
            # It was made from the clock, a moment ago.
            minutes = (value.timestamp() - time.time()) / 60
            if abs(minutes) < 600_000 and abs(minutes - round(minutes)) < 0.1:
                return f"<now {round(minutes):+} minutes, in the zone {value.tzinfo}>"
        if depth > 5:
            return "..."
        if kind in (list, tuple):
            inner = ", ".join(self.listed(value, depth))
            return f"[{inner}]" if kind is list else f"({inner}{',' * (len(value) == 1)})"
        if kind in (set, frozenset):
            inner = ", ".join(sorted(self.describe(it, depth + 1) for it in value))
            return f"{{{inner}}}" if value else "set()"
        if kind is dict:
            pairs = zip(self.listed(value, depth), self.listed(value.values(), depth))
            return "{" + ", ".join(f"{key}: {item}" for key, item in pairs) + "}"
        if isinstance(value, BaseException):
            try:
                return f"{kind.__name__}: {value}" if str(value) else kind.__name__
            except Exception:
                return kind.__name__
        if isinstance(value, AsyncIterator):
            return "async iterator of " + self.describe(self.wait(self.drain(value)), depth)
        if isinstance(value, Iterator) and not hasattr(value, "read"):
            return f"iterator of [{', '.join(self.listed(value, depth))}]"
        if kind.__name__ in ("function", "method", "builtin_function_or_method", "partial"):
            return "<function>"
        inherited = [
            it for it in ("__repr__", "__str__") if getattr(kind, it) is getattr(object, it)
        ]
        if "__repr__" in inherited:
            has_text = "__str__" not in inherited
            return f"<{kind.__name__} {value}>" if has_text else f"<{kind.__name__}>"
        return repr(value)


def reproduce(example: str, folders: list[str], start: Any = None) -> None:
    import random
    import tempfile

    root = os.path.realpath(os.getcwd())
    # A later checkout may have moved its package into src, or out of it.
    moved = [it[:-3] if it.endswith("src") else os.path.join(it, "src") for it in folders]
    sys.path[:0] = [os.path.join(root, it) for it in folders + moved]
    sys.argv[:] = ["example.py"]
    with contextlib.redirect_stdout(sys.stderr):
        if start:
            SURROUNDINGS.append(start())
        for line in re.findall(r"^(?:from|import) .*", example, re.M):
            with contextlib.suppress(Exception):
                exec(line, {})
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        tempfile.tempdir = os.getcwd()
        observer = Observer(root, os.getcwd())
        random.seed(0)
        observer.run(example)
        os.chdir(root)
    said = "\n".join(observer.lines) or "finishes with no error"
    sys.stdout.buffer.write(said.encode("utf-8", "backslashreplace") + b"\n")
