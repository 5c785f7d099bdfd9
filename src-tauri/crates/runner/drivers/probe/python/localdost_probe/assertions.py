"""Rewrites a test's statements to show what they used to assert."""

from __future__ import annotations

import ast
import re

from .scopes import Scope, portable
from .steps import Step, step, steps_of
from .text import DEFS, NOT_LITERAL, call_text, dedented, free, last_name, literal

RAISES = {"raises", "assertRaises", "assertRaisesRegex", "assertRaisesMessage"}
TRANSPARENT = {"subTest", "warns", "assertWarns", "assertWarnsRegex", "deprecated_call", *RAISES}
ONE_SIDED = ("True", "False", "None", "Instance")


def subjects(node: ast.expr) -> list[ast.expr]:
    """The values that an asserted condition is about."""
    if isinstance(node, ast.Compare):
        parts = [node.left, *node.comparators]
        plain = [it for it in parts if literal(it) is NOT_LITERAL and last_name(it) != "approx"]
        # Between two objects, the comparison may be the very thing under test.
        return [*plain, node] if len(plain) > 1 and not is_expected(parts[-1]) else plain[:1]
    if isinstance(node, ast.BoolOp):
        return [it for value in node.values for it in subjects(value)]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return subjects(node.operand)
    if isinstance(node, ast.Call) and last_name(node) == "isinstance":
        return node.args[:1]
    if isinstance(node, ast.Call) and last_name(node) in ("startswith", "endswith"):
        return [getattr(node.func, "value", node)]
    return [node] if literal(node) is NOT_LITERAL else []


def is_expected(node: ast.expr) -> bool:
    return last_name(node).lower().startswith(("expect", "want"))


class Rewriter:
    """For the body of one test, fixture or helper method. `self.x` becomes `self_x`."""

    def __init__(self, scope: Scope, body: list[ast.stmt]) -> None:
        self.scope = scope
        self.foreign: set[ast.AST] = set()
        self.awaited: set[ast.AST] = set()
        # What `raises(...) as name` and the like would have bound.
        self.lost: set[str] = set()
        for node in (it for top in body for it in ast.walk(top)):
            if isinstance(node, ast.ClassDef):
                self.foreign.update(ast.walk(node))
            elif isinstance(node, ast.AsyncFunctionDef):
                self.awaited.update(ast.walk(node))

    def source(self, node: ast.AST) -> str:
        return self.scope.text.rewritten(node, self.rewrite)

    def value(self, node: ast.expr) -> str:
        source = self.source(node)
        is_bare = isinstance(node, ast.Tuple) and not source.startswith("(")
        is_spread = "\n" in source and not isinstance(node, (ast.Call, ast.List, ast.Dict))
        return f"({source})" if is_bare or is_spread else source

    def rewrite(self, node: ast.AST) -> str | None:
        is_own = isinstance(node, ast.Attribute) and node not in self.foreign
        if is_own and getattr(getattr(node, "value", None), "id", "") in ("self", "cls"):
            return f"self_{last_name(node)}"
        if isinstance(node, ast.JoinedStr) and node not in self.foreign:
            # Before Python 3.12, the parts of an f-string have no true positions.
            return re.sub(r"\b(?:self|cls)\.(?=[^{}]*\})", "self_", self.scope.text.of(node))
        if isinstance(node, ast.Await) and node not in self.awaited:
            return f"wait({self.source(node.value)})"
        if isinstance(node, ast.Nonlocal):
            return "global " + ", ".join(node.names)
        if isinstance(node, ast.Call) and last_name(node) == "subTest":
            return "__import__('contextlib').nullcontext()"
        shown = self.shown(node)
        if shown is not None:
            return "; ".join(shown) or "pass"
        return portable(node, self.scope.path)

    def shown(self, node: ast.AST) -> list[str] | None:
        """None for what is no assertion."""
        if isinstance(node, ast.Assert):
            return [f"show({self.value(it)})" for it in subjects(node.test)]
        if not isinstance(node, ast.Expr) or not isinstance(node.value, ast.Call):
            return None
        call, name = node.value, last_name(node.value)
        if name in RAISES:
            rest = call.args[1 if name in ("raises", "assertRaises") else 2 :]
            if not rest:
                return []
            if isinstance(rest[0], ast.Lambda):
                return [f"show({self.value(rest[0].body)})"]
            named = {it.arg or "**": self.value(it.value) for it in call.keywords}
            plain = [self.value(it) for it in rest]
            return [f"show({call_text(plain[0], plain[1:], named)})"]
        if name.startswith(("assert_called", "assert_not_called", "assert_any", "assert_await")):
            return [f"show({self.source(getattr(call.func, 'value', call))}.call_args_list)"]
        if name in ("assertContains", "assertNotContains") and len(call.args) > 1:
            response, text = map(self.value, call.args[:2])
            return [f"show(({response}.status_code, str({text}) in {response}.content.decode()))"]
        if name.startswith("assert") and name[6:7].isupper():
            sides = call.args[: 1 if name.endswith(ONE_SIDED) else 2]
            parts = [it for side in sides if not is_expected(side) for it in subjects(side)]
            return [f"show({self.value(it)})" for it in parts]
        return None

    def steps(self, body: list[ast.stmt], result: str = "") -> list[Step]:
        """`result` names the variable that takes what a fixture returns or yields."""
        found: list[Step] = []
        for node in body:
            value = getattr(node, "value", None)
            if isinstance(node, ast.Return) or isinstance(value, ast.Yield):
                value = value.value if isinstance(value, ast.Yield) else value
                given = f"{result} = {self.value(value) if value else None}"
                return found + (steps_of(dedented(given, node.col_offset)) if result else [])
            found += self.steps_for(node, result)
        return found

    def steps_for(self, node: ast.stmt, result: str) -> list[Step]:
        if isinstance(node, ast.With):
            return self.with_steps(node, result)
        if isinstance(node, ast.Try) and (result or not node.handlers):
            return self.steps(node.body, result)
        shown = self.shown(node)
        if shown is None:
            return steps_of(dedented(self.source(node), node.col_offset))
        raises = last_name(getattr(node, "value", node)) in RAISES
        found = [step(dedented(it, node.col_offset), raises) for it in shown]
        return [it for it in found if it]

    def with_steps(self, node: ast.With, result: str) -> list[Step]:
        found: list[Step] = []
        for item in node.items:
            if last_name(item.context_expr) not in TRANSPARENT:
                target = f"{self.source(item.optional_vars)} = " if item.optional_vars else ""
                entered = f"{target}enter({self.source(item.context_expr)})"
                found += steps_of(dedented(entered, node.col_offset))
            elif item.optional_vars:
                self.lost.add(last_name(item.optional_vars))
        inner = self.steps(node.body, result)
        if inner and any(last_name(it.context_expr) in RAISES for it in node.items):
            source = inner.pop().source
            is_value = isinstance(node.body[-1], ast.Expr) and not source.startswith("show(")
            last = step(f"show({source})" if is_value else f"{source}\nshow(None)", True)
            return found + inner + ([last] if last else [])
        if found and not result and not any(it.shows for it in inner):
            # What follows may be about what leaving the block does.
            return steps_of(dedented(self.source(node), node.col_offset))
        return found + inner

    def helper(self, node: ast.stmt) -> list[Step]:
        """A member of a test class, as a plain function or variable."""
        if isinstance(node, ast.Assign) and not free(node) & {"self"}:
            return steps_of(f"self_{last_name(node.targets[0])} = {self.value(node.value)}")
        if not isinstance(node, DEFS):
            return []
        source = dedented(self.source(node), node.col_offset)
        source = source[source.index(f"def {node.name}") :].replace("def ", "def self_", 1)
        for first in ("(self, ", "(self", "(cls, ", "(cls"):
            source = source.replace(f"{node.name}{first}", f"{node.name}(", 1)
        return steps_of(source)
