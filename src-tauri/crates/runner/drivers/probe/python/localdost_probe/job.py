"""What the engine is asked to do, and the time that it has."""

from __future__ import annotations

import json
import os
import time
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Hunk:
    id: int
    path: str
    old_path: str | None
    new_lines: tuple[int, ...]
    old_lines: tuple[int, ...]
    line: int


@dataclass(frozen=True)
class ChangedFile:
    path: str
    old_path: str | None
    deleted: bool
    hunks: tuple[Hunk, ...]


def changed_file(file: dict[str, Any]) -> ChangedFile:
    path, old = file["path"], file.get("oldPath")
    hunks = tuple(
        Hunk(it["id"], path, old, tuple(it["newLines"]), tuple(it["oldLines"]), it["line"])
        for it in file["hunks"]
    )
    return ChangedFile(path, old, bool(file.get("deleted")), hunks)


class Job:
    def __init__(self, path: str) -> None:
        self.started = time.monotonic()
        with open(path, encoding="utf-8") as file:
            job = json.load(file)
        self.base_dir: str = os.path.realpath(job["baseDir"])
        self.head_dir: str = os.path.realpath(job["headDir"])
        self.work_dir: str = os.path.realpath(job["workDir"])
        self.out: str = job["out"]
        self.seed: int = job["seed"]
        self.seconds: float = job["seconds"]
        self.ends: float = self.started + self.seconds
        self.workers: int = job["workers"]
        self.files = [changed_file(it) for it in job["files"]]
        # The old and the new path of each renamed file, edited or not.
        self.moves = [(move["oldPath"], move["path"]) for move in job.get("moves", [])]
        self.tests: list[str] = job.get("tests", [])
        self.changed_tests: list[str] = job.get("changedTests", [])
        self.suggestions: list[dict[str, Any]] = job.get("suggestions", [])
        # The search ends after this many steps with nothing new.
        self.patience: int = job.get("patience", 3_000_000)
        self.hunks = {hunk.id: hunk for file in self.files for hunk in file.hunks}

    def deadline(self, share: float) -> float:
        """The moment at which that share of the time is used up."""
        return self.started + (self.ends - self.started) * share

    def share_out_the_rest(self) -> None:
        """However long the start took, each stage gets its part of what is left."""
        self.started = min(time.monotonic(), self.ends)

    def is_past(self, share: float) -> bool:
        return time.monotonic() > self.deadline(share)

    def moment_after(self, share: float) -> float:
        return time.monotonic() + self.seconds * share
