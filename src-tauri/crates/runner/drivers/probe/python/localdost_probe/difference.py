"""Compares what the two sides did with one example."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from .outcome import Outcome

NOTHING = "finishes with no error"
TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d]+|\S")
# Signs of a result that nobody meant, when only the new one has them.
SYMPTOMS = {
    "none": re.compile(r"\bNone\b"),
    "nan": re.compile(r"\b(nan|inf)\b"),
    "empty": re.compile(r"\[\]|\{\}|^''$"),
    "zero": re.compile(r"(?<![\w.,])-?0\.0+(?!\d)|^'?0\b(?!\.)"),
    "placeholder": re.compile(r"\{[\w.]+(![rs])?\}|%[sdr]\b"),
    "object": re.compile(r"<[\w.]+ object|<(class|function|bound) "),
    "error": re.compile(r"[a-z]Error\b|Traceback"),
}
PATCH = re.compile(r"\bpatch\b|\.setattr\(")
PRIVATE = re.compile(r"(?:\.|import )_[A-Za-z]\w*\b(?!\.| import)")


@dataclass(frozen=True)
class Example:
    source: str
    # "old" if the base's tests or docs have it, "edited" if the change rewrote that test, "new" if
    # only the head has it, and otherwise "surface", "guess" or "mutant".
    origin: str
    # How far it strays from what a caller would pass.
    oddness: int = 0


@dataclass(eq=False)
class Difference:
    example: Example
    base: Outcome
    head: Outcome
    kind: str
    before: str
    after: str
    # Which of the lines they are.
    at: int = 0

    @cached_property
    def hunks(self) -> frozenset[int]:
        return self.base.hunks | self.head.hunks

    @cached_property
    def way(self) -> tuple[object, ...]:
        """The changed lines that the head ran, and why."""
        return self.head.reached, self.head.conditions

    @cached_property
    def symptoms(self) -> tuple[str, ...]:
        if self.kind not in ("value", "changed-argument", "other-error"):
            return ()
        counts = {name: len(it.findall(self.after)) for name, it in SYMPTOMS.items()}
        return tuple(it for it in counts if counts[it] > len(SYMPTOMS[it].findall(self.before)))

    @cached_property
    def edit(self) -> frozenset[str]:
        """What was added to the result and taken from it, leaving aside the input's own data."""
        given = set(TOKEN.findall(self.example.source)) - {"True", "False", "None"}
        old, new = Counter(TOKEN.findall(self.before)), Counter(TOKEN.findall(self.after))

        def sort(token: str) -> str:
            if token[0].isdigit():
                return "1.5" if "." in token else "1"
            return "word" if token in given and token.isalpha() else token

        if self.kind == "new-error":
            return frozenset(sort(it) for it in new)
        return frozenset(
            ["+" + sort(it) for it in new - old] + ["-" + sort(it) for it in old - new]
        )

    def is_like(self, other: Difference) -> bool:
        """Whether the two, which one hunk causes, look like one and the same fault."""
        return self.head.reached == other.head.reached or self.resemblance(other) > 0.3

    def resemblance(self, other: Difference) -> float:
        either = self.edit | other.edit
        return len(self.edit & other.edit) / len(either) if either else 1

    @cached_property
    def nature(self) -> tuple[object, ...]:
        """What must stay the same while an example is made smaller."""
        errors = [it.split(":")[0] for it in (self.before, self.after) if it.startswith("raises ")]
        return (self.kind, *errors, self.symptoms)

    @cached_property
    def is_internal(self) -> bool:
        return bool(PRIVATE.search(self.example.source) or PATCH.search(self.example.source))


def compare(example: Example, base: Outcome, head: Outcome) -> Difference | None:
    if base.stopped or head.stopped:
        hangs = head.stopped == "slow" and not base.stopped and not base.error and base.steps < 2000
        return Difference(example, base, head, "hang", "", "") if hangs else None
    pairs = zip_longest(base.lines, head.lines, fillvalue=NOTHING)
    by_chance = base.used_chance or head.used_chance
    for at, (before, after) in enumerate(pairs):
        if before != after:
            kind = kind_of(example, base, head, before, after)
            is_traceback = 'File "<root>' in before and 'File "<root>' in after
            if is_traceback or (kind in ("value", "changed-argument") and by_chance):
                continue
            found = Difference(example, base, head, kind, before, after, at)
            # A private name may come and go.
            return found if kind and not (found.is_internal and head.is_shallow) else None
    return None


def kind_of(example: Example, base: Outcome, head: Outcome, before: str, after: str) -> str:
    """Empty for a difference that is not worth anyone's time."""
    raised, raises = before.startswith("raises "), after.startswith("raises ")
    if raised and not base.is_deliberate:
        return ""
    if example.origin == "surface":
        return "surface"
    if raised and raises:
        is_reworded = base.error == head.error and not head.is_deliberate
        return "" if is_reworded else "other-error"
    if raised or raises:
        return "error-gone" if raised else "new-error"
    is_argument = example.source.endswith("show(argument)\n") and base.lines[-1:] == [before]
    return "changed-argument" if is_argument else "value"
