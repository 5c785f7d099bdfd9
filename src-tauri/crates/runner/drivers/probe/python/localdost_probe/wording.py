"""Puts a difference into words."""

from __future__ import annotations

import ast
import re

from .difference import Difference
from .steps import PROVIDED
from .text import IMPORTS, is_docstring, last_name, parsed

# The reproducer has them all.
MOST_STEPS, LAST_STEPS = 12, 5
TITLES = {
    "new-error": "{} now raises an error",
    "value": "{} gives a different result",
    "changed-argument": "{} leaves its argument in a different state",
    "other-error": "{} raises a different error",
    "error-gone": "{} no longer raises an error",
    "hang": "{} no longer finishes",
}
SURFACE_TITLES = {
    ".index(": "{} takes its parameters in a different order",
    ".kind.": "{} takes a parameter in a different way",
    ".default": "{} needs an argument that it did not need",
    ".parameters": "{} no longer has one of its parameters",
    "__mro__": "{} lost a base class",
    "__all__": "{} is no longer exported",
    "iscoroutinefunction(": "{} changed between async and plain",
    "callable(": "{} changed between a property and a method",
    "": "{} is gone",
}


def title(found: Difference, function: str) -> str:
    if found.kind != "surface":
        return TITLES[found.kind].format(function)
    return next(it for k, it in SURFACE_TITLES.items() if k in found.example.source).format(
        function
    )


def input_line(source: str) -> str:
    text = parsed(source)
    if text is None:
        return source
    parts = []
    for node in text.tree.body:
        value = getattr(node, "value", None)
        if (
            isinstance(node, ast.Expr)
            and isinstance(value, ast.Call)
            and last_name(value) == "show"
        ):
            parts += [text.of(it) for it in value.args if not is_docstring(ast.Expr(it))]
        elif not isinstance(node, IMPORTS):
            parts.append(text.of(node))
    if len(parts) > MOST_STEPS:
        parts = [f"({len(parts) - LAST_STEPS} steps of set-up)", *parts[-LAST_STEPS:]]
    line = "; ".join(parts or [text.of(it) for it in text.tree.body if isinstance(it, IMPORTS)])
    line = re.sub(r"(?<=[(\[{])\n\s*|,?\n\s*(?=[)\]}])", "", line)
    return re.sub(r"\n\s*", " ", line)


def called_name(found: Difference) -> str:
    """The tracer knows it only for an example that came to a changed line."""
    text = parsed(found.example.source)
    calls = [it for it in ast.walk(text.tree) if isinstance(it, ast.Call)] if text else []
    calls.sort(key=lambda it: (it.end_lineno, it.end_col_offset), reverse=True)
    names = [it for it in map(last_name, calls) if it and it not in PROVIDED]
    return found.head.entry or found.base.entry or next(iter(names), "The example")
