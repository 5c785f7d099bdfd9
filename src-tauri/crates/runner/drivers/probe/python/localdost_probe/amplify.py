"""Turns a pytest or unittest test into examples that run with neither."""

from __future__ import annotations

import ast
from itertools import islice, product
from typing import Iterator

from .assertions import Rewriter
from .scopes import Scope
from .steps import Step, examples, step, steps_of, without
from .text import DEFS, Def, bound, last_name, literal

MOST_CASES = 40
BUILT_IN = {
    "tmp_path": ("import pathlib", "tmp_path = pathlib.Path.cwd()"),
    "monkeypatch": ("import pytest", "monkeypatch = enter(pytest.MonkeyPatch.context())"),
}
SET_UP = ["setUpClass", "setup_class", "setUpTestData"]
SET_UP += ["setUp", "asyncSetUp", "setup_method", "setup"]


def tests_in(scope: Scope) -> Iterator[tuple[Def, ast.ClassDef | None]]:
    for node in scope.text.tree.body:
        owner = node if isinstance(node, ast.ClassDef) else None
        for member in owner.body if owner else [node]:
            if isinstance(member, DEFS) and member.name.startswith("test"):
                yield member, owner


def spread(cases: list[list[Step]]) -> list[list[Step]]:
    stride = -(-len(cases) // MOST_CASES)
    return cases[::stride] if cases else cases


class Amplifier:
    def __init__(self, scope: Scope, test: Def, owner: ast.ClassDef | None) -> None:
        self.scope, self.test = scope, test
        self.rewriter = Rewriter(scope, test.body)
        self.scopes = scope.with_conftests()
        self.decorators = test.decorator_list[::-1] + (owner.decorator_list if owner else [])
        # Each definition of a name in the test's class and its bases, the class's own last.
        self.members: dict[str, list[tuple[Scope, ast.stmt]]] = {}
        for home, holder in scope.ancestry(owner) if owner else ():
            self.scopes += [home] if home not in self.scopes else []
            for member in holder.body:
                for name in bound(member):
                    self.members.setdefault(name, []).append((home, member))
        self.known = {"self", "cls"}
        self.unknown: set[str] = set()
        self.clock: list[Step] = []

    def examples(self) -> list[str]:
        tables = [self.parameters(it) for it in self.decorators if last_name(it) == "parametrize"]
        start = self.patches() + self.fixtures(self.test)
        for name in SET_UP:
            start += self.set_up(self.members.get(name, []))
        cases = [[it for row in rows for it in row] for rows in islice(product(*tables), 400)]
        found: list[str] = []
        stopped: list[str] = []
        bodies = self.bodies(self.test.body)
        for case, body in islice(product(spread(cases), bodies), MOST_CASES * 2):
            steps = without(case + start + body, self.unknown | self.rewriter.lost)
            # Stopping the clock costs as much as a hundred calls, so one case will do.
            found += examples(steps, self.lookup)
            if self.clock and not stopped:
                stopped = examples(self.clock + steps, self.lookup)[-1:]
        return list(dict.fromkeys(stopped + found))

    def set_up(self, definitions: list[tuple[Scope, ast.stmt]]) -> list[Step]:
        if not definitions:
            return []
        home, member = definitions[-1]
        body = getattr(member, "body", [])
        return [
            it
            for own in Rewriter(home, body).steps(body)
            for it in (self.set_up(definitions[:-1]) if "super" in own.reads else [own])
        ]

    def lookup(self, name: str) -> list[Step]:
        members = self.members.get(name[len("self_") :]) if name.startswith("self_") else None
        for home, member in reversed(members or []):
            return Rewriter(home, getattr(member, "body", [])).helper(member)
        if name == "self_client" and self.scope.checkout.django_settings():
            return steps_of("import django.test", "self_client = django.test.Client()")
        home = next((it for it in self.scopes if name in it.nodes), self.scope)
        return home.lookup(name)

    def bodies(self, body: list[ast.stmt]) -> list[list[Step]]:
        """The test's own steps, and those for each turn of a loop over a table."""
        steps: list[Step] = []
        turns: list[list[Step]] = []
        for node in body:
            rows = self.rows(node.iter, body) if isinstance(node, ast.For) else []
            inner = self.rewriter.steps(node.body) if isinstance(node, ast.For) and rows else []
            if isinstance(node, ast.For) and any(it.shows for it in inner):
                names = [self.rewriter.source(it) for it in getattr(node.target, "elts", [])]
                names = names or [self.rewriter.source(node.target)]
                turns += spread([steps + self.assigned(names, it) + inner for it in rows])
            else:
                steps += self.rewriter.steps([node])
        if steps and not turns and not any(it.shows for it in steps):
            last = step(f"show({steps[-1].source})") if isinstance(body[-1], ast.Expr) else None
            steps = [*steps[:-1], last] if last else steps + steps_of("show(None)")
        return [steps, *turns]

    def rows(self, table: ast.expr, near: list[ast.stmt]) -> list[ast.expr]:
        if isinstance(table, ast.Name):
            homes = [it for it in near if table.id in bound(it)] or self.scope.nodes.get(table.id)
            table = getattr(homes[-1], "value", table) if homes else table
        return list(getattr(table, "elts", []))

    def assigned(self, names: list[str], row: ast.expr) -> list[Step]:
        if isinstance(row, ast.Call) and last_name(row) == "param":
            values = row.args
        else:
            values = getattr(row, "elts", []) if len(names) > 1 else [row]
        if len(values) != len(names):
            whole = self.rewriter.value(row) + (".values" if last_name(row) == "param" else "")
            return steps_of(f"{', '.join(names)} = {whole}")
        return steps_of(*(f"{n} = {self.rewriter.value(it)}" for n, it in zip(names, values)))

    def parameters(self, decorator: ast.expr) -> list[list[Step]]:
        args = getattr(decorator, "args", [])
        given = literal(args[0]) if len(args) > 1 else None
        if not isinstance(given, (str, list, tuple)):
            return [[]]
        names = given.replace(",", " ").split() if isinstance(given, str) else list(given)
        self.known.update(names)
        rows = self.rows(args[1], [])
        if rows:
            return [self.assigned(names, it) for it in rows]
        table = self.rewriter.value(args[1])
        return [steps_of(f"{', '.join(names)} = list({table})[{at}]") for at in (0, 1, -1)]

    def patches(self) -> list[Step]:
        names = [it.arg for it in self.test.args.args if it.arg not in self.known]
        found: list[Step] = []
        for decorator in self.decorators:
            source, name = self.rewriter.source(decorator), last_name(decorator)
            if isinstance(decorator, ast.Call) and "patch" in source.partition("(")[0]:
                gives_mock = len(decorator.args) == {"patch": 1, "object": 2}.get(name)
                target = names.pop(0) if gives_mock and names else ""
                self.known.add(target)
                found += steps_of(f"{target} = enter({source})" if target else f"enter({source})")
            elif name in ("override_settings", "modify_settings"):
                found += steps_of(f"enter({source})")
            elif name in ("freeze_time", "travel"):
                self.clock += steps_of(f"enter({source})")
        return found

    def fixtures(self, user: Def) -> list[Step]:
        found: list[Step] = []
        for name in (it.arg for it in user.args.args):
            if name in self.known:
                continue
            self.known.add(name)
            homes: list[tuple[Scope, ast.stmt | None]] = [*self.members.get(name, [])[-1:]]
            homes += [(it, it.fixtures.get(name)) for it in self.scopes]
            scope, node = next((it for it in homes if it[1]), (self.scope, None))
            if isinstance(node, DEFS):
                found += self.fixtures(node) + Rewriter(scope, node.body).steps(node.body, name)
            elif name in BUILT_IN:
                found += steps_of(*BUILT_IN[name])
            else:
                self.unknown.add(name)
        return found
