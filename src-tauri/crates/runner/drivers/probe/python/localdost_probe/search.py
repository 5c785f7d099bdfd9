"""Runs examples on both sides, and breeds more from those that take new ways through the change."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace
from itertools import zip_longest
from random import Random

from .difference import PRIVATE, Difference, Example, compare
from .execution import SHOWN
from .job import Job
from .mutation import Mutator
from .outcome import Outcome
from .pool import USUAL_STEPS, Pool
from .sites import last_shown
from .sweep import sweep
from .text import parsed

BATCH = 120
MOST_FINDINGS = 3000
MOST_SWEPT = 1200
SWEEP_STEPS = 20_000
# In place of a hunk, for parents that reach none but make a useful object, or differ all the same.
MAKES_OBJECT, UNTRACED = -1, -2
# What a run costs beside its own steps.
OVERHEAD = 250
# The work that one second of the budget buys. The clock only steps in on a slow machine.

STEPS_PER_SECOND = 170_000


@dataclass(eq=False)
class Parent:
    example: Example
    outcome: Outcome
    weight: float


class Search:
    def __init__(self, job: Job, pool: Pool, mutator: Mutator, random: Random) -> None:
        self.job, self.pool, self.mutator, self.random = job, pool, mutator, random
        self.tried: set[str] = set()
        # The least oddness with which each way has been taken.
        self.ways: dict[int, int] = {}
        # By the hunks that they reach.
        self.parents: dict[int, list[Parent]] = {}
        self.findings: dict[object, Difference] = {}
        self.intended: list[Difference] = []
        self.follow_ups: list[Example] = []
        self.swept: list[Example] = []
        self.old_errors: set[str] = set()
        self.quickest: dict[frozenset[tuple[str, int]], int] = {}
        # How many runs that could be compared came to each changed line of the head.
        self.reached: Counter[frozenset[tuple[str, int]]] = Counter()
        self.reached_hunks: set[int] = set()
        self.public_hunks: set[int] = set()
        # Why runs that came to a line could not be compared.
        self.obstacles: dict[tuple[str, int], str] = {}
        self.steps = self.last_news = 0
        self.is_cut_short = False
        self.useful_classes = {it.owner.name for it in mutator.methods if it.owner}

    def sow(self, examples: list[Example], share: float) -> dict[str, Outcome]:
        """Returns the better outcome of each example that was new."""
        fresh = [it for it in examples if self.is_new(it.source)]
        outcomes = {}
        for start in range(0, len(fresh), BATCH // 2):
            if self.steps > self.job.seconds * STEPS_PER_SECOND / 4:
                break
            batch = fresh[start : start + BATCH // 2]
            runs = [(it.source, USUAL_STEPS // 2) for it in batch]
            results = self.pool.run(runs, self.job.deadline(share))
            self.is_cut_short |= not results or results[-1][1].stopped == "late"
            for example, (base, head) in zip(batch, results):
                outcomes[example.source] = base if head.error else head
                self.note(example, base, head)
        self.steps = self.last_news = 0
        return outcomes

    def has_unreached(self) -> bool:
        """Hunks outside any function's reach, such as those of imports, do not count."""
        watched = [it for setup in self.pool.setups for it in setup.watched.values()]
        hunks = {hunk for it in watched for hunks in it.hunks.values() for hunk in hunks}
        return not hunks or not hunks <= self.reached_hunks

    def is_new(self, source: str) -> bool:
        count = len(self.tried)
        self.tried.add(source)
        return len(self.tried) > count

    def breed(self, share: float) -> None:
        most = self.job.seconds * STEPS_PER_SECOND
        self.swept = self.sweeps()
        # The next batch is bred while the workers run this one.
        ahead = [self.offspring()]
        while self.steps < most and self.steps - self.last_news < self.patience():
            batch = ahead.pop()
            runs = [(it.source, steps) for it, _, steps in batch]
            deadline = self.job.deadline(share)
            results = self.pool.run(
                runs, deadline, meanwhile=lambda: ahead.append(self.offspring())
            )
            if not results:
                return
            for (example, parent, _), (base, head) in zip(batch, results):
                self.note(example, base, head)
                if "slow" in (base.stopped, head.stopped):
                    self.steps += 30_000
                if parent and (base.stopped or head.stopped):
                    parent.weight /= 3

    def sweeps(self) -> list[Example]:
        """Of the best parent for each way through the changed lines, each hunk in its turn."""
        turns = []
        for parents in (it for hunk, it in sorted(self.parents.items()) if hunk != MAKES_OBJECT):
            rising = sorted(parents, key=lambda it: it.weight)
            best = {(it.outcome.reached, it.outcome.conditions): it for it in rising}
            turns.append(sorted(best.values(), key=lambda it: -it.weight)[:6])
        found: list[Example] = []
        for parent in dict.fromkeys(it for turn in zip_longest(*turns) for it in turn if it):
            for source, oddness in sweep(parent.example.source, self.mutator):
                source = self.mutator.guesser.with_imports(source)
                found.append(Example(source, "mutant", parent.example.oddness + oddness))
            if len(found) > MOST_SWEPT:
                break
        return found

    def patience(self) -> float:
        """A change with few ways through it has less to hide."""
        return self.job.patience * min(1, 0.4 + len(self.ways) / 400)

    def offspring(self) -> list[tuple[Example, Parent | None, int]]:
        batch: list[tuple[Example, Parent | None, int]]
        batch = [(it, None, USUAL_STEPS) for it in self.follow_ups if self.is_new(it.source)]
        self.follow_ups = []
        swept, self.swept = self.swept[: BATCH // 2], self.swept[BATCH // 2 :]
        batch += [(it, None, SWEEP_STEPS) for it in swept if self.is_new(it.source)]
        hunks = sorted(self.parents)
        counts = Counter(self.random.choices(hunks, k=BATCH) if hunks else [])
        for hunk, count in counts.items():
            parents = self.parents[hunk]
            count = count // 3 if hunk == MAKES_OBJECT and len(hunks) > 1 else count
            for parent in self.random.choices(parents, [it.weight for it in parents], k=count):
                source, oddness = self.mutator.mutate(parent.example.source, parent.outcome)
                parent.weight *= 0.995
                if len(source) < 10_000 and self.is_new(source):
                    example = Example(source, "mutant", parent.example.oddness + oddness)
                    batch.append((example, parent, 12_000 + parent.outcome.steps * 4))
        return batch

    def note(self, example: Example, base: Outcome, head: Outcome) -> None:
        self.steps += OVERHEAD + max(base.steps, head.steps)
        if base.is_mistyped and example.origin == "mutant":
            example = replace(example, oddness=max(example.oddness, 3))
        difference = compare(example, base, head)
        is_news = bool(difference and self.keep(difference))
        if base.stopped or head.stopped:
            for line in head.reached if "late" not in (base.stopped, head.stopped) else ():
                self.obstacles.setdefault(line, head.stopped or base.stopped)
            return
        is_valid = not base.error or base.is_deliberate
        if base.error and not base.is_shallow:
            self.old_errors.add(base.lines[-1])

        if is_valid:
            self.reached[head.reached] += 1
            self.reached_hunks |= base.hunks | head.hunks
            if not head.hunks <= self.public_hunks and not PRIVATE.search(example.source):
                self.public_hunks |= head.hunks
        if not difference and not base.used_chance:
            self.follow_state(example, base, head)
        ways = {*head.ways, *(it + 1 for it in base.ways)}
        ways.add(hash((head.entry, head.error, head.reached)))
        cost = example.oddness + 2 * (not is_valid)
        new_ways = [it for it in ways if cost < self.ways.get(it, 6)]
        self.ways.update(dict.fromkeys(new_ways, cost))
        hunks = base.hunks | head.hunks
        if hunks and new_ways and is_valid:
            self.last_news = self.steps
        # A quicker way to the same lines makes for many more runs.
        is_quick = is_valid and head.steps * 2 < self.quickest.get(head.reached, head.steps * 3)
        if is_quick:
            self.quickest[head.reached] = head.steps
        is_seed = example.origin in ("old", "edited", "new")
        if not hunks and is_news and example.origin != "surface":
            hunks = frozenset([UNTRACED])
        elif not hunks and is_valid and example.origin != "mutant":
            classes = {it for names in base.classes.values() for it in names}
            hunks = frozenset([MAKES_OBJECT] if classes & self.useful_classes else [])
        if new_ways or is_news or is_seed or is_quick:
            weight = (3 if new_ways or is_news else 1) * 0.4**cost * (0.5 if base.error else 1)
            weight /= (1 + head.steps / 1500) * (1 + len(example.source) / 400)
            weight /= 1 + 10 * ("freeze_time" in example.source)
            if not new_ways and not is_news:
                # Hundreds of tests that go the same way must not drown out the rare ones.
                weight /= 1 + self.reached[head.reached] / 10
            parent = Parent(example, base if base.classes else head, weight)
            for hunk in hunks:
                self.parents.setdefault(hunk, []).append(parent)

    def keep(self, found: Difference) -> bool:
        """Keeps the plainest example of each sort, and tells whether the sort is new."""
        if found.example.origin in ("edited", "new"):
            self.intended.append(found)
        subject = found.example.source if found.kind == "surface" else found.head.entry
        edit = found.edit if len(found.edit) < 5 else None
        sort = (found.nature, subject, found.base.reached, found.way, edit)
        known = self.findings.get(sort)
        if known is None and len(self.findings) >= MOST_FINDINGS:
            return False
        if known is None or plainness(found) < plainness(known):
            self.findings[sort] = found
        return known is None

    def follow_state(self, example: Example, base: Outcome, head: Outcome) -> None:
        """Where only a variable differs, tries the example again with that variable shown."""
        differing = [
            it for it in base.state if head.state.get(it, base.state[it]) != base.state[it]
        ]
        for name in differing[:2] if len(self.follow_ups) < BATCH // 10 else ():
            source, text = example.source, parsed(example.source)
            shown = last_shown(text) if text else None
            if not name.startswith(SHOWN):
                source += f"show({name})\n"
            elif text and shown:
                source = text.replaced(shown, name.replace(SHOWN, text.operand(shown)))
            # An attribute that no test reads is a step away from what callers rely on.
            self.follow_ups.append(Example(source, example.origin, example.oddness + ("." in name)))


def plainness(found: Difference) -> tuple[bool, int, int]:
    return found.is_internal, found.example.oddness, len(found.example.source)
