"""Lays out the file that the probes mark, and reads it into line hits. It never fails a run."""

from __future__ import annotations

import contextlib
import json
import marshal
import os
import re
import sys
import warnings

from . import probes
from .request import Request

TEST_CODE = re.compile(r"(^|/)(tests?/|conftest\.py$|tests?\.py$|test_[^/]*$|[^/]*_test\.py$)")
MOST_UNLOADED_BYTES = 1 << 20


def start(request: Request) -> None:
    # A file has no more lines than bytes, and the unused room stays a hole.
    offsets, end = {}, 1
    with contextlib.suppress(OSError):
        for folder, folders, names in os.walk(request.root):
            folders[:] = [it for it in folders if it[0] != "." and it != "node_modules"]
            for file in (os.path.join(folder, it) for it in names if it.endswith(".py")):
                if not TEST_CODE.search(file[len(request.root) :]) and os.path.isfile(file):
                    size = os.path.getsize(file)
                    offsets[file] = (end, size)
                    end += size + 1
        marks = f"{request.coverage_file}.marks"
        with open(marks, "wb") as out:
            out.truncate(end)
        with open(marks + ".offsets", "wb") as out:
            marshal.dump(offsets, out)
        os.environ[probes.VARIABLE] = marks
        probes.install()


def finish(request: Request) -> None:
    with contextlib.suppress(Exception), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        hits = _hits(request)
        with open(str(request.coverage_file), "w", encoding="utf-8") as out:
            json.dump(hits, out)


def _hits(request: Request) -> dict[str, dict[int, int]]:
    with open(f"{request.coverage_file}.marks.offsets", "rb") as file:
        offsets: dict[str, tuple[int, int]] = marshal.load(file)
    with open(f"{request.coverage_file}.marks", "rb") as file:
        marks = file.read()
    loaded = {getattr(it, "__dict__", {}).get("__file__") for it in list(sys.modules.values())}
    packages = tuple(os.path.join(request.root, it, "") for it in request.packages.values())
    hits, room = {}, MOST_UNLOADED_BYTES
    for path, (offset, size) in offsets.items():
        own = marks[offset : offset + size + 1].rstrip(b"\0")
        lines = {line: int(mark == probes.RAN) for line, mark in enumerate(own) if mark}
        if not lines and path not in loaded and path.startswith(packages) and size <= room:
            room -= size
            lines = dict.fromkeys(_lines_of_unloaded(path), 0)
        if lines:
            hits[os.path.relpath(path, request.root)] = lines
    return hits


def _lines_of_unloaded(path: str) -> set[int]:
    lines: set[int] = set()
    with contextlib.suppress(OSError, SyntaxError, ValueError), open(path, "rb") as file:
        source = file.read()
        # A script may have run without being imported, and so without probes.
        if not any(it in source for it in (b"__main__", *probes.READS_BYTECODE)):
            probes.add_probes(probes.parse(source, path), 0, lines)
    return lines
