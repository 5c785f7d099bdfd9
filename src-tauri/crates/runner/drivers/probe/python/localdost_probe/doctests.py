"""Turns the sessions in docstrings and manuals into examples."""

from __future__ import annotations

import ast
import doctest

from .index import Index
from .scopes import Scope
from .steps import Step, examples, step, steps_of
from .text import parsed


def session_examples(prose: str, index: Index, scope: Scope) -> list[str]:
    """Names that the session never defines are taken from `scope`, the module that it is about."""
    try:
        session = doctest.DocTestParser().get_examples(prose) if ">>>" in prose else []
    except ValueError:
        return []
    steps = []
    for entry in session:
        text = parsed(entry.source)
        for node in text.tree.body if text else []:
            source = text.of(node) if text else ""
            shown = f"show({source})" if isinstance(node, ast.Expr) else source
            is_silent = not entry.want and entry is not session[-1]
            steps.append(step(source if is_silent else shown, entry.exc_msg is not None))

    def lookup(name: str) -> list[Step]:
        if name not in scope.nodes:
            return steps_of(f"import {name}") if f"{name}." in prose else []
        if hasattr(scope.nodes[name][0], "names"):
            return scope.lookup(name)
        return steps_of(index.import_line(scope.path, name) or "")

    return examples([it for it in steps if it], lookup)
