"""The engine's answer, which says what was probed and what was not."""

from __future__ import annotations

import json
import os
from typing import Any

from .change import Side
from .index import Function
from .job import ChangedFile, Job
from .pool import Pool
from .search import Search
from .text import lines_of

OBSTACLES = {
    "database": "It needs more of a database than SQLite can stand in for.",
    "ended": "Each call that reached it was broken off.",
    "slow": "Each call that reached it took too long.",
    "refused": "It writes files, starts programs or uses the network, which a probe may not do.",
}
# A search that the clock ends after fewer has hardly got past the tests' own calls.
LEAST_TELLING_CALLS = 1000
IS_NEW = "It is new, so there is no old behavior to compare with."
UNLOADED = "The time ran out before the changed files were imported."
UNREACHED = "The time ran out before an input reached its changed lines."


class Report:
    def __init__(self, job: Job, base: Side, head: Side, pool: Pool) -> None:
        self.job, self.base, self.head, self.pool = job, base, head, pool
        self.differences: list[dict[str, Any]] = []
        self.search: Search | None = None
        self.failures: list[dict[str, str]] = [{}, {}]
        self.problem: str | None = None
        self.has_unconfirmed = False

    def write(self, is_finished: bool = False) -> None:
        probed, not_probed = [], []
        for file in self.job.files:
            functions = [it for it in self.head.functions if it.path == file.path]
            reason = self.file_reason(file, functions)
            if reason:
                not_probed.append({"path": file.path, "function": None, "reason": reason})
            for function in [] if reason else functions:
                calls, entry = self.calls(function), {"path": file.path, "function": function.name}
                if calls:
                    probed.append({**entry, "calls": calls})
                else:
                    not_probed.append({**entry, "reason": self.function_reason(file, function)})
        if self.has_unconfirmed:
            reason = "The time ran out before a possible difference could be confirmed."
            not_probed.append({"path": self.job.files[0].path, "function": None, "reason": reason})
        is_late = self.problem == UNLOADED or any(it["reason"] == UNREACHED for it in not_probed)
        if probed and self.search and self.search.is_cut_short:
            is_late |= self.pool.calls < LEAST_TELLING_CALLS
        answer = {
            "differences": self.differences,
            "probed": probed,
            "notProbed": not_probed,
            "reachedLines": self.reached_lines(),
            "calls": self.pool.calls,
            "finished": is_finished,
            "problem": self.problem,
            "ranOutOfTime": is_late or self.has_unconfirmed,
        }
        with open(self.job.out + ".part", "w", encoding="utf-8") as out:
            json.dump(answer, out)
        os.replace(self.job.out + ".part", self.job.out)

    def calls(self, function: Function) -> int:
        """A function that only lost lines is reached in the base alone, and any call counts."""
        lines = {(function.path, it) for it in lines_of(function.node)}
        runs = self.search.reached.items() if self.search else ()
        return sum(count for reached, count in runs if not reached.isdisjoint(lines))

    def reached_lines(self) -> dict[str, list[int]]:
        found: dict[str, set[int]] = {}
        for path, line in {it for run in self.search.reached for it in run} if self.search else ():
            found.setdefault(path, set()).update(self.head.watched[path].stands_for[line])
        return {path: sorted(found[path]) for path in sorted(found) if found[path]}

    def file_reason(self, file: ChangedFile, functions: list[Function]) -> str | None:
        if file.deleted:
            return "The file was deleted, so only its public names were checked."
        if self.head.checkout.text(file.path) is None:
            return "This version of Python cannot parse the file."
        if file.path not in self.pool.setups[1].modules:
            return "The file is a script that cannot be imported."
        for side, failures, path in zip(("old", "new"), self.failures, (file.old_path, file.path)):
            if path in failures:
                return f"The {side} version of the file does not load ({failures[path]})."
        hunks = {it.id for it in file.hunks}
        if not functions and not (self.search and self.search.reached_hunks & hunks):
            if not file.old_path:
                return IS_NEW
            return "The change is outside any function, so only its public names were checked."
        return None

    def function_reason(self, file: ChangedFile, function: Function) -> str:
        if not file.old_path or not self.base.index.find(file.old_path, function.name):
            return IS_NEW
        obstacles = self.search.obstacles if self.search else {}
        for line in lines_of(function.node):
            obstacle = obstacles.get((function.path, line))
            if obstacle:
                package = obstacle.partition(" ")[2]
                return OBSTACLES.get(obstacle, f"It needs {package}, which is not installed.")
        if self.problem:
            return self.problem
        if not self.search or self.search.is_cut_short:
            return UNREACHED
        return "No input was found that reaches its changed lines and that the old code accepts."
