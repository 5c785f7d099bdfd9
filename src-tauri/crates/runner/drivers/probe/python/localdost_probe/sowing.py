"""Feeds the search its first examples: the tests' own, recorded calls, and guesses."""

from __future__ import annotations

from itertools import zip_longest
from typing import List

from .change import Side
from .difference import Example
from .outcome import Outcome
from .search import Search
from .seeds import Seeds, recorded, suggested

# The examples that come from one test or docstring.
Family = List[Example]

MOST_SEEDS = 1500
MOST_GUESSED = 40


def families(old: list[list[str]], new: list[list[str]], edited: set[str]) -> list[Family]:
    """Those that the change adds, edits or drops come first, as they are about it."""
    before, now = ({it for family in side for it in family} for side in (old, new))
    every = dict.fromkeys(tuple(it) for pair in zip_longest(old, new) for it in pair if it)
    unchanged = (before & now) - edited

    def origin(source: str) -> str:
        return "new" if source not in before else "edited" if source in edited else "old"

    ordered = sorted(every, key=unchanged.issuperset)
    return [[Example(it, origin(it)) for it in each] for each in ordered]


def in_turns(groups: list[Family]) -> list[Example]:
    return [it for turn in zip_longest(*groups) for it in turn if it][:MOST_SEEDS]


def sow_written(search: Search, written: list[Family]) -> set[str]:
    """Returns the examples from whose real tests nothing more is to be learnt."""
    for example in in_turns(written):
        search.mutator.learn(example.source)
    # The last example of a family is its fullest, and tells whether the others are worth a run.
    firsts = [it[-1] for it in written]
    added = [it for family in written for it in family if it.origin != "old"]
    outcomes = search.sow(added[:150] + firsts, 0.25)
    ran = [(it, outcomes[it[-1].source]) for it in written if it[-1].source in outcomes]
    near = [family for family, it in ran if it.ways or it.error]
    near.sort(key=lambda it: not outcomes[it[-1].source].hunks)
    outcomes.update(search.sow(in_turns(near), 0.28))
    if search.has_unreached():
        far = [family for family, it in ran if not it.stopped]
        outcomes.update(search.sow(in_turns(far), 0.3))
    unsettled = {source for source, it in outcomes.items() if not is_settled(it)}
    return {it.source for family, _ in ran for it in family} - unsettled


def is_settled(outcome: Outcome) -> bool:
    """Whether the example ran as its test would have."""
    return bool(outcome.hunks) or not (outcome.is_shallow or outcome.stopped == "refused")


def sow_recorded(search: Search, seeds: tuple[Seeds, Seeds], settled: set[str]) -> None:
    job = search.job
    # The real tests of a Django project would run against its real database.
    if not search.pool.setups[0].django and (
        search.has_unreached() or sum(search.reached.values()) < 20
    ):
        requests = [it.recording_request(settled) for it in seeds]
        calls = recorded(search.pool, requests, min(job.deadline(0.42), job.moment_after(0.15)))
        old, new = ([[it] for it in side] for side in calls)
        examples = in_turns(families(old, new, set()))
        for example in examples:
            search.mutator.learn(example.source)
        search.sow(examples, 0.5)


def sow_guesses(search: Search, seeds: Seeds, head: Side) -> None:
    base, guesser = seeds.side, search.mutator.guesser

    def sow(guesses: list[list[str]]) -> None:
        search.sow(in_turns([[Example(it, "guess", 1) for it in each] for each in guesses]), 0.55)

    guesses = [[it] for it in suggested(search.job, base, guesser)]
    near = [it for it, distance in seeds.distances.items() if it.is_public and distance <= 2]
    for function in near[:MOST_GUESSED]:
        is_reached = base.functions.get(function, set()) <= search.reached_hunks
        count = 40 if not is_reached else 12 if search.has_unreached() else 4
        guesses.append([guesser.example(function) for _ in range(count)])
    guesses += [[guesser.example(it) for _ in range(20)] for it in search.mutator.special]
    sow(guesses)
    # A private function answers only to its callers, so it is called directly as a last resort.
    guesses = []
    for function, hunks in base.functions.items():
        twins = [it.parameters for it in head.index.by_name.get(function.name, [])]
        if not hunks & search.reached_hunks and function.parameters in twins:
            guesses.append([guesser.example(function) for _ in range(60)])
    sow(guesses)
