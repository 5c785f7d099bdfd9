"""What a test file defines and imports, as steps that stand alone."""

from __future__ import annotations

import ast
import posixpath

from .checkout import Checkout, is_test_code
from .steps import Step, steps_of
from .text import DEFS, IMPORTS, Def, Text, bound, declarations, dedented, last_name

MOST_HOPS = 4


def portable(node: ast.AST, path: str) -> str | None:
    """Rewrites what would break once the code is moved out of its file."""
    if isinstance(node, ast.Constant) and node.lineno != node.end_lineno:
        return repr(node.value)
    if isinstance(node, ast.Name) and node.id == "__file__":
        return f"(ROOT + {'/' + path!r})"
    return None


class Scope:
    def __init__(self, checkout: Checkout, path: str, text: Text, scopes: Scopes) -> None:
        self.checkout, self.path, self.text, self.scopes = checkout, path, text, scopes
        self.nodes: dict[str, list[ast.stmt]] = {}
        self.fixtures: dict[str, Def] = {}
        self.found: dict[str, list[Step]] = {}
        for node in declarations(text.tree.body):
            if isinstance(node, DEFS) and "fixture" in map(last_name, node.decorator_list):
                self.fixtures[node.name] = node
            else:
                for name in bound(node):
                    self.nodes.setdefault(name, []).append(node)

    def lookup(self, name: str, hops: int = 0) -> list[Step]:
        if name not in self.found:
            own = name if name in self.nodes else "*"
            nodes = self.nodes.get(own, [])
            self.found[name] = [it for node in nodes for it in self._steps(node, own, hops)]
        return self.found[name]

    def _steps(self, node: ast.stmt, name: str, hops: int) -> list[Step]:
        if not isinstance(node, IMPORTS):
            source = self.text.rewritten(node, lambda it: portable(it, self.path))
            return steps_of(dedented(source, node.col_offset))
        alias = next(it for it in node.names if (it.asname or it.name).split(".")[0] == name)
        named = alias.name + (f" as {alias.asname}" if alias.asname else "")
        if isinstance(node, ast.Import):
            return steps_of(f"import {named}")
        home = self.checkout.resolve(self.path, node.module, node.level)
        # A copy of a test helper is the same on both sides, which the helper may not be.
        helpers = self.scopes.get(home) if home and is_test_code(home) else None
        if helpers and name in helpers.nodes and name != "*" and hops < MOST_HOPS:
            for other, nodes in helpers.nodes.items():
                if other not in self.nodes and nodes:
                    self.found.setdefault(other, helpers.lookup(other, hops + 1))
            return helpers.lookup(name, hops + 1)
        module = self.checkout.module(home) if home and node.level else node.module
        return steps_of(f"from {module} import {named}")

    def ancestry(self, node: ast.ClassDef, hops: int = 0) -> list[tuple[Scope, ast.ClassDef]]:
        """A test class after those of its bases that the tests define."""
        found = []
        for name in map(last_name, node.bases) if hops < MOST_HOPS else ():
            scope: Scope | None = self
            for it in self.nodes.get(name, []):
                if isinstance(it, ast.ImportFrom):
                    home = self.checkout.resolve(self.path, it.module, it.level)
                    scope = self.scopes.get(home) if home and is_test_code(home) else None
            for it in scope.nodes.get(name, []) if scope else ():
                if scope and isinstance(it, ast.ClassDef) and it is not node:
                    found += scope.ancestry(it, hops + 1)
        return [*found, (self, node)]

    def with_conftests(self) -> list[Scope]:
        found, folder = [self], self.path
        while folder:
            folder = posixpath.dirname(folder)
            conftest = self.scopes.get(posixpath.join(folder, "conftest.py"))
            found += [conftest] if conftest else []
        return found


class Scopes:
    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.read: dict[str, Scope | None] = {}

    def get(self, path: str) -> Scope | None:
        if path not in self.read:
            text = self.checkout.text(path)
            self.read[path] = Scope(self.checkout, path, text, self) if text else None
        return self.read[path]
