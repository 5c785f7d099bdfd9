"""Finds the hunk that causes a difference, by undoing one hunk at a time."""

from __future__ import annotations

import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher

from .change import Side
from .difference import NOTHING, Difference
from .job import Hunk, Job
from .outcome import Outcome
from .pool import USUAL_STEPS, NoAnswer, Pool, Worker

MOST_UNDONE = 10


def undone(hunk: Hunk, base: Side, head: Side) -> str:
    """The head's file with that hunk as it was in the base."""
    old = base.checkout.source(hunk.old_path or "").splitlines(keepends=True)
    new = head.checkout.source(hunk.path).splitlines(keepends=True)
    lines = []
    for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes():
        is_it = any(a < it <= b for it in hunk.old_lines) or any(
            c < it <= d for it in hunk.new_lines
        )
        lines += old[a:b] if is_it and tag != "equal" else new[c:d]
    return "".join(lines)


def causes(
    found: list[Difference], job: Job, pool: Pool, sides: tuple[Side, Side]
) -> dict[Difference, int]:
    open_ones = [it for it in found if len(it.hunks) != 1 and it.kind not in ("surface", "hang")]
    suspects = Counter(hunk for it in open_ones for hunk in sorted(it.hunks or job.hunks))
    # For each difference and hunk: 2 if undoing the hunk undoes it, 1 if that alters it.
    effects: dict[tuple[Difference, int], int] = {}
    ranked = [it for it, _ in suspects.most_common(MOST_UNDONE)] if len(job.hunks) > 1 else []
    at_once, deadline = max(1, job.workers), min(job.deadline(0.8), job.moment_after(0.12))
    for start in range(0, len(ranked), at_once):
        if time.monotonic() > deadline:
            break
        workers = {}
        for it in ranked[start : start + at_once]:
            overlay = {job.hunks[it].path: undone(job.hunks[it], *sides)}
            workers[it] = Worker(replace(pool.setups[1], overlay=overlay))
            workers[it].send(([(d.example.source, USUAL_STEPS) for d in open_ones], True, deadline))
        for hunk, worker in workers.items():
            with suppress(NoAnswer):
                worker.receive(deadline)
                for difference, outcome in zip(open_ones, worker.receive(deadline)):
                    effects[difference, hunk] = effect(difference, outcome)
            worker.close()
    commonness = Counter(hunk for it in found for hunk in it.hunks)

    def cause(it: Difference) -> int:
        def blame(hunk: int) -> tuple[int, ...]:
            ran = hunk in it.head.hunks, hunk in it.hunks
            return effects.get((it, hunk), 0), *ran, commonness[hunk], -hunk

        return max(job.hunks, key=blame)

    return {it: cause(it) for it in found}


def due_to_change(found: list[Difference], job: Job, pool: Pool, base: Side) -> list[Difference]:
    """One that ran no changed line, or that was given its checkout's path, must go away when the
    whole change is undone."""
    doubtful = [it for it in found if not it.hunks or "ROOT" in it.example.source]
    doubtful = [it for it in doubtful if it.kind != "surface"]
    undid: set[Difference] = set()
    if doubtful:
        overlay = {it.path: base.checkout.source(it.old_path) for it in job.files if it.old_path}
        worker, deadline = Worker(replace(pool.setups[1], overlay=overlay)), job.deadline(0.85)
        worker.send(([(it.example.source, USUAL_STEPS) for it in doubtful], True, deadline))
        with suppress(NoAnswer):
            worker.receive(deadline)
            outcomes = zip(doubtful, worker.receive(deadline))
            undid = {it for it, outcome in outcomes if effect(it, outcome) == 2}
        worker.close()
    return [it for it in found if it not in doubtful or it in undid]


def effect(difference: Difference, outcome: Outcome) -> int:
    if outcome.stopped or outcome.error in ("NameError", "UnboundLocalError", "ImportError"):
        return 0
    line = next(iter(outcome.lines[difference.at :]), NOTHING)
    return 2 if line == difference.before else int(line != difference.after)
