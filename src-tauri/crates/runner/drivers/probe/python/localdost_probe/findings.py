"""Turns what the search found into a few confirmed examples, one for each cause."""

from __future__ import annotations

from typing import Hashable

from .causes import causes
from .difference import Difference, compare
from .job import Job
from .pool import USUAL_STEPS, Pool
from .ranking import Ranking, varied
from .report import Report
from .reproducer import FILE_NAME, holds, reproducer
from .search import Search
from .shrink import shrink
from .wording import input_line, title

MOST_CONFIRMED = 40
MOST_SHRUNK = 14
MOST_SHOWN = 8
LEAST_SCORE = 0.1
# Beside a likely regression, far less likely ones only distract.
LEAST_SHARE_OF_BEST = 0.45


def confirmed(found: list[Difference], pool: Pool, deadline: float) -> list[Difference]:
    """Those that come out the same, twice, in processes that have run nothing else."""
    runs = [(it.example.source, USUAL_STEPS) for it in found]
    first, second = (pool.run(runs, deadline, is_isolated=True) for _ in range(2))
    kept = []
    for it, one, other in zip(found, first, second):
        again = compare(it.example, *one)
        if again and [side.lines for side in one] == [side.lines for side in other]:
            kept.append(again)
    return kept


def likely_groups(it: Difference) -> list[tuple[Hashable, float]]:
    return [((it.nature, it.hunks), 0.75), ((it.nature, it.head.reached, it.head.entry), 0.8)]


def publish(job: Job, report: Report, search: Search, subjects: dict[str, tuple[str, int]]) -> None:
    """`subjects` gives the name and the hunk that each example of the surface is about."""
    pool, ranking = report.pool, Ranking(search.intended)
    stand_ins = sorted({name for it in pool.loaded for name in it.stand_ins})
    folders = list(dict.fromkeys(pool.setups[1].folders + pool.setups[0].folders))

    def best(found: list[Difference], count: int) -> list[Difference]:
        return [it for it, _ in varied(found, ranking.score, likely_groups, count)]

    def smallest(found: Difference) -> Difference:
        def is_alike(it: Difference) -> bool:
            is_as_likely = ranking.likeness(it) <= ranking.likeness(found) + 0.1
            return is_as_likely and it.hunks <= found.hunks and bool(it.hunks) == bool(found.hunks)

        if found.kind == "surface":
            return found
        small = shrink(found, pool, job.deadline(0.78), is_alike)
        return next(iter(confirmed([small], pool, job.deadline(0.82))), found)

    found = confirmed(
        best(list(search.findings.values()), MOST_CONFIRMED), pool, job.deadline(0.85)
    )
    found = [smallest(it) for it in best(found, MOST_SHRUNK)]
    cause = causes(found, job, pool, (report.base, report.head), job.deadline(0.86))
    names = {it: it.head.entry or it.base.entry or "The code" for it in found}
    for it in found:
        names[it], cause[it] = subjects.get(it.example.source, (names[it], cause[it]))

    def groups(it: Difference) -> list[tuple[Hashable, float]]:
        return [((cause[it], it.nature), 0.6), (cause[it], 0.8), (it.example.source, 0)]

    shown: set[Hashable] = set()
    for it, score in varied(found, ranking.score, groups, len(found)):
        best_score = report.differences[0]["score"] if report.differences else 0
        if score < max(LEAST_SCORE, best_score * LEAST_SHARE_OF_BEST) or len(shown) == MOST_SHOWN:
            break
        source, hunk = reproducer(it, folders, stand_ins), job.hunks[cause[it]]
        if (hunk.id, it.nature) not in shown and holds(source, job, job.deadline(0.96)):
            shown.add((hunk.id, it.nature))
            command = ["python", FILE_NAME]
            report.differences.append(
                {
                    "path": hunk.path,
                    "line": hunk.line,
                    "hunk": hunk.id,
                    "function": names[it],
                    "title": title(it, names[it]),
                    "input": input_line(it.example.source),
                    "kind": it.kind,
                    "score": round(min(score, 1), 3),
                    "reproducer": {"fileName": FILE_NAME, "source": source, "command": command},
                }
            )
            report.write()
