"""Appends results to the file that localdost follows."""

from __future__ import annotations

import json
import os
from typing import Dict

from .request import Name

Failure = Dict[str, str]
# Its `kind`, and the test's own `reason`.
Skip = Dict[str, str]

LONGEST_TEXT = 15_000


class Events:
    def __init__(self) -> None:
        # Held from the start, since tests patch `os` and `json`, and fork.
        self._file = open(os.environ.pop("LOCALDOST_EVENTS"), "ab", buffering=0)  # noqa: SIM115
        self._encode = json.JSONEncoder(ensure_ascii=False).encode
        self._getpid = os.getpid
        self._pid = os.getpid()

    def start(self, name: Name) -> None:
        self._write(event="start", file=name[0], suites=name[1], title=name[2])

    def end(
        self, name: Name, status: str, ms: float | None = None, failure: Failure | None = None
    ) -> None:
        failure = failure and {key: _both_ends(text) for key, text in failure.items()}
        file, suites, title = name
        self._write(
            event="end",
            file=file,
            suites=suites,
            title=title,
            status=status,
            ms=ms,
            failure=failure,
        )

    def skip(self, name: Name, skip: Skip) -> None:
        file, suites, title = name
        self._write(event="end", file=file, suites=suites, title=title, status="skipped", skip=skip)

    def done(self) -> None:
        self._write(event="done")

    def _write(self, **event: object) -> None:
        if self._getpid() == self._pid:
            self._file.write(self._encode(event).encode("utf-8", "replace") + b"\n")


def _both_ends(text: str) -> str:
    half = LONGEST_TEXT // 2
    return text if len(text) <= LONGEST_TEXT else f"{text[:half]}\n…\n{text[-half:]}"
