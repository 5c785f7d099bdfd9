"""What passes between the engine and its workers."""

from __future__ import annotations

from dataclasses import dataclass, field

from .change import Watched


@dataclass
class Setup:
    root: str
    other_root: str
    folders: list[str]
    scratch: str
    # The name of each changed module, by path.
    modules: dict[str, str]
    watched: dict[str, Watched]
    # The module that holds a Django project's settings, or empty.
    django: str
    # The old name, the new name and the new path of each renamed module.
    renames: list[tuple[str, str, str]]
    # Source to load in place of a file's own, by path.
    overlay: dict[str, str] = field(default_factory=dict)


@dataclass
class Loaded:
    # Why a changed module did not load, by path.
    failures: dict[str, str]
    stand_ins: list[str]
    # The settings with which Django has started, or empty.
    django: str


@dataclass
class Outcome:
    # Empty for a run that came to its end.
    # Otherwise "slow", "late", "ended", "refused", "database" or "missing NAME".
    stopped: str = ""
    lines: list[str] = field(default_factory=list)
    error: str = ""
    # Whether a `raise` in the project's own code raised the error.
    is_deliberate: bool = False
    # Whether the error arose before the project's code was entered.
    is_shallow: bool = False
    used_chance: bool = False
    # What the example's variables hold at its end, by an expression that reads it.
    state: dict[str, str] = field(default_factory=dict)
    # The project's classes that each variable is an instance of.
    classes: dict[str, list[str]] = field(default_factory=dict)
    reached: frozenset[tuple[str, int]] = frozenset()
    hunks: frozenset[int] = frozenset()
    ways: frozenset[int] = frozenset()
    # Which variables were set, and which empty, at the checks that lead to changed lines.
    conditions: frozenset[int] = frozenset()
    # Whether a changed function got an argument that its annotation rules out.
    is_mistyped: bool = False
    # The function through which the example last came to a new changed line.
    entry: str = ""
    steps: int = 0
