"""Cuts a run of statements into small examples, each with only what it needs."""

from __future__ import annotations

import ast
import builtins
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Callable, List

from .text import IMPORTS, bound, free, parsed

# Once a model is stored, any step may bear on a later one, with no variable between them.
STORES = re.compile(r"\.save\(\)|\.objects\.\w*create\(")
PROVIDED = {"show", "wait", "enter", "ROOT", *dir(builtins)}


@dataclass(frozen=True)
class Step:
    source: str
    binds: frozenset[str]
    reads: frozenset[str]
    shows: bool
    # It may change an object that it reads.
    has_effect: bool
    # It changes the world around the code, as a patch does.
    is_setting: bool
    is_import: bool
    # It is meant to raise, so nothing can follow it.
    is_last: bool


# The steps that define a name from outside the example.
Lookup = Callable[[str], List[Step]]


@lru_cache(maxsize=20_000)
def step(source: str, is_last: bool = False) -> Step | None:
    text = parsed(source)
    if text is None or not text.tree.body:
        return None
    node = text.tree.body[0]
    binds, reads = frozenset(bound(text.tree)), frozenset(free(text.tree))
    is_plain = isinstance(node, (ast.Assign, ast.AnnAssign, *IMPORTS)) and bool(binds)
    is_plain |= hasattr(node, "decorator_list") and not getattr(node, "decorator_list", None)
    is_setting = bool(reads & {"enter", "monkeypatch"})
    shows = "show" in reads and not hasattr(node, "decorator_list")
    is_import = isinstance(node, IMPORTS)
    return Step(source, binds, reads, shows, not is_plain, is_setting, is_import, is_last)


def steps_of(*sources: str) -> list[Step]:
    return [it for it in map(step, sources) if it]


def without(steps: list[Step], unknown: set[str]) -> list[Step]:
    """Leaves out all that rests on names which an example cannot have."""
    unknown, kept = set(unknown), []
    for it in steps:
        if it.reads & unknown:
            unknown |= it.binds
        else:
            unknown -= it.binds
            kept.append(it)
    return kept


def needed_by(last: Step, earlier: list[Step]) -> list[Step]:
    local = {name for it in earlier if not it.is_import for name in it.binds}
    kept, live = [last], set(last.reads)
    stores = any(STORES.search(it.source) for it in earlier)
    for it in reversed(earlier):
        if it.is_last or (it.shows and not it.binds):
            continue
        touches = it.has_effect and it.reads & live & local
        if stores or touches or it.binds & live or it.is_setting:
            kept.append(it)
            live = (live if it.has_effect else live - it.binds) | it.reads
    return kept[::-1]


def completed(steps: list[Step], lookup: Lookup) -> str:
    ordered: list[Step] = []
    seen = set(PROVIDED)

    def define(names: frozenset[str]) -> None:
        for name in sorted(names):
            if name not in seen:
                seen.add(name)
                for it in lookup(name):
                    define(it.reads)
                    ordered.append(it)

    for it in steps:
        define(it.reads)
        seen.update(it.binds)
    outer = sorted(dict.fromkeys(ordered), key=lambda it: not it.is_import)
    return "".join(it.source + "\n" for it in outer + steps)


def examples(steps: list[Step], lookup: Lookup) -> list[str]:
    """One for each thing that is shown, and the whole run, in which state builds up."""
    runs = [needed_by(it, steps[:at]) for at, it in enumerate(steps) if it.shows]
    if len(steps) <= 25 and any(it.binds and not it.is_import for it in steps):
        runs.append([it for it in steps if not it.is_last])
    sources = [completed(it, lookup) for it in runs[:40]]
    calls = re.compile(r"(?<!show)\(|\.")
    return [it for it in dict.fromkeys(sources) if calls.search(it) and len(it) < 8000]
