"""Turns what the search found into a few confirmed examples, one for each cause."""

from __future__ import annotations

from typing import Dict, Hashable, Tuple

from .causes import causes, due_to_change
from .difference import Difference, compare
from .job import Job
from .pool import USUAL_STEPS, Pool
from .ranking import Ranking, varied
from .report import Report
from .reproducer import FILE_NAME, holds, reproducer
from .search import Search
from .shrink import focused, shrink
from .text import is_private
from .wording import called_name, input_line, title

# The name and the hunk that each example of the public surface is about.
Subjects = Dict[str, Tuple[str, int]]

MOST_TRIED = 96
MOST_CONFIRMED = 24
MOST_SHOWN = 6
LEAST_SCORE = 0.05
# Beside a likely regression, far less likely ones only distract.
LEAST_SHARE_OF_BEST = 0.45


def confirmed(found: list[Difference], pool: Pool, deadline: float) -> list[Difference]:
    """Those that come out the same, twice, in processes that have run nothing else."""
    runs = [(it.example.source, USUAL_STEPS) for it in found]
    first, second = (pool.run(runs, deadline, is_isolated=True) for _ in range(2))
    kept = []
    for it, one, other in zip(found, first, second):
        again = compare(it.example, *one)
        if (
            again
            and "late" not in [side.stopped for side in other]
            and [side.lines for side in one] == [side.lines for side in other]
        ):
            kept.append(again)
    return kept


def likely_groups(it: Difference) -> list[tuple[Hashable, float]]:
    return [((it.nature, it.hunks), 0.75), ((it.nature, it.way, it.head.entry), 0.8)]


class Publisher:
    def __init__(self, job: Job, report: Report, search: Search, subjects: Subjects) -> None:
        self.job, self.report, self.pool = job, report, report.pool
        self.search, self.subjects = search, subjects
        self.ranking = Ranking(search.intended, search.old_errors)
        self.stand_ins = sorted({name for it in self.pool.loaded for name in it.stand_ins})
        self.django = "".join(it.django for it in self.pool.loaded[:1])
        self.folders = list(dict.fromkeys(f for it in self.pool.setups[::-1] for f in it.folders))

    def publish(self) -> None:
        job, differences = self.job, self.report.differences
        found = due_to_change(self.candidates(), job, self.pool, self.report.base)
        cause = causes(found, job, self.pool, (self.report.base, self.report.head))
        for it in found:
            if it.example.source in self.subjects:
                cause[it] = self.subjects[it.example.source][1]

        def sort(it: Difference) -> Hashable:
            return cause[it], it.example.source if it.kind == "surface" else it.nature

        def groups(it: Difference) -> list[tuple[Hashable, float]]:
            return [(sort(it), 0.7), (cause[it], 0.75), ((it.nature, it.edit), 0.75)]

        shown: list[Difference] = []
        for it, score in varied(found, self.ranking.score, groups, len(found)):
            least = differences[0]["score"] * LEAST_SHARE_OF_BEST if differences else 0
            if score < max(LEAST_SCORE, least) or len(shown) == MOST_SHOWN:
                break
            twins = [other for other in shown if sort(other) == sort(it)]
            is_repeat = any(it.is_like(other) for other in twins)
            # The sign of trouble has been shown, and this is the same way without it.
            is_repeat |= any(
                other.symptoms and (cause[other], other.kind) == (cause[it], it.kind)
                for other in shown
                if other.head.reached == it.head.reached
            )
            if not is_repeat and self.show(self.smallest(it), cause[it], score):
                shown.append(it)

    def candidates(self) -> list[Difference]:
        """Goes on down the list where noise had taken the first places."""
        every = [it for it in self.search.findings.values() if not self.is_private_matter(it)]
        ranked = [it for it, _ in varied(every, self.ranking.score, likely_groups, MOST_TRIED)]
        found: list[Difference] = []
        while ranked and len(found) < MOST_CONFIRMED * 2 // 3:
            batch, ranked = ranked[:MOST_CONFIRMED], ranked[MOST_CONFIRMED:]
            found += confirmed(batch, self.pool, self.job.deadline(0.75 if found else 0.85))
        return found

    def is_private_matter(self, found: Difference) -> bool:
        """What a private helper returns matters only as far as it shows through its callers."""
        has_callers = bool(found.head.hunks) and found.head.hunks <= self.search.public_hunks
        is_helper = is_private(found.head.entry.rpartition(".")[2])
        return has_callers and is_helper and found.kind != "new-error"

    def smallest(self, found: Difference) -> Difference:
        def is_alike(it: Difference) -> bool:
            is_as_likely = self.ranking.likeness(it) <= self.ranking.likeness(found) + 0.1
            return is_as_likely and it.hunks <= found.hunks and bool(it.hunks) == bool(found.hunks)

        if found.kind == "surface":
            return found
        deadline = min(self.job.deadline(0.87), self.job.moment_after(0.07))
        small = shrink(found, self.pool, deadline, is_alike)
        options = confirmed([*focused(small), small], self.pool, self.job.deadline(0.9))
        return next((it for it in options if it.kind == found.kind), found)

    def show(self, found: Difference, hunk_id: int, score: float) -> bool:
        source = reproducer(found, self.folders, self.stand_ins, self.django, self.pool.renames)
        hunk, given = self.job.hunks[hunk_id], input_line(found.example.source)
        subject = self.subjects.get(found.example.source)
        name = subject[0].replace(".__init__", "") if subject else called_name(found)
        for it in self.report.differences:
            # A call that fails and a look at its signature tell the same story.
            is_told = it["function"] == name and {it["kind"], found.kind} == {
                "surface",
                "new-error",
            }
            if is_told or it["input"] == given:
                return False
        if not holds(source, self.job, self.job.deadline(0.96)):
            return False
        command = ["python", FILE_NAME]
        self.report.differences.append(
            {
                "path": hunk.path,
                "line": hunk.line,
                "hunk": hunk.id,
                "function": name,
                "title": title(found, name),
                "input": given,
                "kind": found.kind,
                "score": round(min(score, 1), 3),
                "reproducer": {"fileName": FILE_NAME, "source": source, "command": command},
            }
        )
        self.report.write()
        return True
