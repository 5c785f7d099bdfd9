"""How likely a difference is a regression, rather than the point of the change."""

from __future__ import annotations

from collections import Counter
from typing import Callable, Hashable

from .difference import SYMPTOMS, Difference

BY_KIND = {
    "new-error": 0.85,
    "hang": 0.7,
    "value": 0.65,
    "changed-argument": 0.65,
    "surface": 0.6,
    "error-gone": 0.4,
    "other-error": 0.25,
}


class Ranking:
    def __init__(self, intended: list[Difference], old_errors: set[str]) -> None:
        """`intended` are the differences that the change's own new tests and docs show."""
        self.intended = intended[:200]
        self.old_errors = old_errors

    def likeness(self, found: Difference) -> float:
        """To the nearest intended difference, from 0 to 1."""

        def to(other: Difference) -> float:
            if found.hunks and not found.hunks & other.hunks:
                return 0
            if found.nature != other.nature:
                return 0.25 * (found.head.reached == other.head.reached)
            is_same_result = (found.before, found.after) == (other.before, other.after)
            if is_same_result and frozenset() < other.head.conditions <= found.head.conditions:
                # It only adds steps to the intended one.
                return 1
            same_way = (found.head.reached == other.head.reached) + (found.way == other.way)
            return 0.3 + 0.15 * same_way + 0.4 * found.resemblance(other)

        return max(map(to, self.intended), default=0)

    def score(self, found: Difference) -> float:
        score = BY_KIND[found.kind]
        # Neither a new `raise` nor a changed signature gets there by accident.
        if found.kind == "new-error" and (found.head.is_deliberate or found.head.is_shallow):
            score = 0.62
        if found.kind == "other-error" and found.base.error == found.head.error:
            score = 0.15
        if found.kind == "new-error" and found.after in self.old_errors:
            # The old code refused such input too, only not always.
            score *= 0.7
        if found.symptoms and found.example.oddness < 2:
            score += 0.2
        score *= 0.8 ** min(found.example.oddness, 5)
        score *= 1 - 0.65 * self.likeness(found)
        if found.example.origin == "new":
            score *= 0.7
        if SYMPTOMS["object"].search(found.before):
            # The old code made nonsense of this input too.
            score *= 0.4
        if found.is_internal:
            score *= 0.6
        # A long example is hard to judge, and more often an artefact.
        return score * (1 - min(len(found.example.source), 2000) / 10_000)


def varied(
    found: list[Difference],
    score: Callable[[Difference], float],
    groups: Callable[[Difference], list[tuple[Hashable, float]]],
    count: int,
) -> list[tuple[Difference, float]]:
    """The best, where each pick lowers the others in its groups by that group's factor."""
    scores = {it: score(it) for it in found}
    member_of = {it: groups(it) for it in found}
    picks: Counter[Hashable] = Counter()

    def now(it: Difference) -> float:
        value = scores[it]
        for group, factor in member_of[it]:
            value *= factor ** picks[group]
        return value

    chosen: list[tuple[Difference, float]] = []
    while scores and len(chosen) < count:
        best = max(scores, key=now)
        chosen.append((best, now(best)))
        picks.update(group for group, _ in member_of[best])
        del scores[best]
    return [it for it in chosen if it[1] > 0]
