"""The places in an example at which it can be varied."""

from __future__ import annotations

import ast
from functools import lru_cache

from .text import IMPORTS, Text, is_docstring, last_name, parsed

NOT_VARIED = {"patch", "object", "setattr", "type", "__import__", "nullcontext"}
MOST_STATEMENTS = 24
OWN = {"show", "wait", "enter"}
CONTAINERS = (ast.List, ast.Tuple, ast.Set, ast.Dict)


class Sites:
    def __init__(self, text: Text) -> None:
        self.text = text
        # Each value with its slot, which is alike for values that could take each other's place.
        self.values: list[tuple[ast.expr, str]] = []
        self.calls: list[ast.Call] = []
        self.variables: set[str] = set()
        body = text.tree.body
        # A long example is mostly set-up, which would take all the turns.
        for node in body[-MOST_STATEMENTS // 2 :] if len(body) > MOST_STATEMENTS else body:
            self.visit(node, "")

    def visit(self, node: ast.AST, slot: str) -> None:
        if isinstance(node, (*IMPORTS, ast.JoinedStr, ast.arguments)) or is_docstring(node):
            return
        is_literal = isinstance(node, (ast.Constant, *CONTAINERS))
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        is_value = not is_stored and not isinstance(node, ast.Starred)
        if isinstance(node, ast.expr) and (slot or is_literal) and is_value:
            self.values.append((node, slot))
        if isinstance(node, ast.Call):
            self.visit_call(node)
        elif isinstance(node, ast.Assign):
            self.variables.add(last_name(node.targets[0]))
            is_built = isinstance(node.value, ast.Call) and not node.value.args
            self.visit(node.value, "" if is_built else last_name(node.targets[0]))
        elif not slot or not isinstance(getattr(node, "op", None), (ast.USub, ast.Pow)):
            for child in ast.iter_child_nodes(node):
                self.visit(child, f"{slot}[]" if slot and is_literal else "")

    def visit_call(self, call: ast.Call) -> None:
        name = last_name(call)
        if name in NOT_VARIED:
            return
        if name not in OWN:
            self.calls.append(call)
        self.visit(call.func, "")
        for at, argument in enumerate(call.args):
            self.visit(argument, "" if name in OWN else f"{name}.{at}")
        for keyword in call.keywords:
            self.visit(keyword.value, keyword.arg or "")


@lru_cache(maxsize=4096)
def sites_of(source: str) -> Sites | None:
    text = parsed(source)
    return Sites(text) if text else None


def last_shown(text: Text) -> ast.expr | None:
    call = getattr(text.tree.body[-1], "value", None) if text.tree.body else None
    is_show = isinstance(call, ast.Call) and last_name(call) == "show" and len(call.args) == 1
    return call.args[0] if is_show and isinstance(call, ast.Call) else None
