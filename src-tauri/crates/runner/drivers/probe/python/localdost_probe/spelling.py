"""Writes a live value as the source that makes it again."""

from __future__ import annotations

import dataclasses
import enum
import re
import sys
import types
from typing import Any

from .text import call_text, number_text

MOST_ITEMS = 40
PLAIN_REPR = {"Decimal": "decimal", "Fraction": "fractions", "UUID": "uuid"}


class Unspellable(Exception):
    pass


class Speller:
    """For one call. `made` holds how each object that is still alive was constructed."""

    def __init__(self, made: dict[int, tuple[object, str, set[str]]], test_files: set[str]) -> None:
        self.made, self.test_files = made, test_files
        self.imports: set[str] = set()

    def call(self, callee: str, plain: list[Any], named: dict[str, Any], depth: int = 0) -> str:
        spelled = {name: self.spell(it, depth) for name, it in named.items()}
        source = call_text(callee, [self.spell(it, depth) for it in plain], spelled)
        if len(source) > 3000:
            raise Unspellable
        return source

    def name(self, value: Any) -> str:
        module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", "<")
        home = sys.modules.get(module or "")
        if not home or "<" in name or getattr(home, "__file__", "") in self.test_files:
            raise Unspellable
        if module != "builtins":
            self.imports.add(f"from {module} import {name.split('.')[0]}")
        return name

    def spell(self, value: Any, depth: int = 0) -> str:
        kind = type(value)
        if kind in (int, float):
            return number_text(value)
        if value is None or kind in (bool, str, bytes, range, slice, complex):
            return repr(value)
        if depth > 5:
            raise Unspellable
        if kind in (list, tuple, set, frozenset, dict):
            return self.container(value, depth + 1)
        if id(value) in self.made:
            _, source, imports = self.made[id(value)]
            self.imports |= imports
            return source
        if isinstance(value, enum.Enum):
            return f"{self.name(kind)}[{value.name!r}]"
        if isinstance(value, (type, types.FunctionType, types.BuiltinFunctionType)):
            return self.name(value)
        return self.instance(value, depth + 1)

    def container(self, value: Any, depth: int) -> str:
        if len(value) > MOST_ITEMS:
            raise Unspellable
        parts = [self.spell(it, depth) for it in value]
        if isinstance(value, dict):
            items = [self.spell(it, depth) for it in value.values()]
            return "{" + ", ".join(f"{key}: {it}" for key, it in zip(parts, items)) + "}"
        if isinstance(value, tuple):
            return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
        if isinstance(value, list):
            return f"[{', '.join(parts)}]"
        return f"{type(value).__name__}([{', '.join(sorted(parts))}])"

    def instance(self, value: Any, depth: int) -> str:
        kind = type(value)
        if any(it.__module__ == "datetime" for it in kind.__mro__):
            self.imports.add("import datetime as dt")
            return re.sub(r"\bdatetime\.(?=\w)", "dt.", repr(value))
        if PLAIN_REPR.get(kind.__name__) == kind.__module__:
            self.name(kind)
            return repr(value)
        if kind.__module__.startswith("pathlib"):
            self.imports.add("from pathlib import Path")
            return f"Path({str(value)!r})"
        if kind.__module__ == "builtins" and kind.__name__.endswith("_iterator"):
            _, (items,), *at = value.__reduce__()
            return f"iter({self.spell(items[at[0] :] if at else items, depth)})"
        if dataclasses.is_dataclass(value):
            fields = [it.name for it in dataclasses.fields(value) if it.init]
        elif hasattr(kind, "__attrs_attrs__"):
            fields = [it.name for it in kind.__attrs_attrs__ if it.init]
        else:
            holders = (getattr(kind, it, None) for it in ("_fields", "model_fields", "__fields__"))
            fields = list(next((it for it in holders if it), []))
        if not fields:
            raise Unspellable
        return self.call(self.name(kind), [], {it: getattr(value, it) for it in fields}, depth)
