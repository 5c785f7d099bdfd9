"""The functions and classes of a checkout, and which of them lead to the change."""

from __future__ import annotations

import ast
import posixpath
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Iterator

from .checkout import Checkout
from .text import DEFS, Def, Text, bound, declarations, is_private, last_name, literal, mentioned

MOST_FILES = 80


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    default: str | None
    by_position: bool
    by_name: bool


@dataclass(eq=False)
class Function:
    path: str
    text: Text
    node: Def
    owner: ast.ClassDef | None

    @property
    def name(self) -> str:
        return f"{self.owner.name}.{self.node.name}" if self.owner else self.node.name

    @property
    def called_as(self) -> str:
        """The name by which code that uses it is recognised."""
        is_special = self.node.name.endswith("__")
        return self.owner.name if self.owner and is_special else self.node.name

    @property
    def is_public(self) -> bool:
        return not any(map(is_private, self.name.split(".")))

    @cached_property
    def decorators(self) -> set[str]:
        return {last_name(it) for it in self.node.decorator_list}

    @cached_property
    def mentions(self) -> set[str]:
        return mentioned(self.node)

    @cached_property
    def parameters(self) -> list[Parameter]:
        """Without `self`, `*args` and `**kwargs`."""
        args = self.node.args
        plain = args.posonlyargs + args.args
        defaults = [*[None] * (len(plain) - len(args.defaults)), *args.defaults, *args.kw_defaults]
        found = [
            Parameter(
                arg.arg,
                self.text.of(arg.annotation) if arg.annotation else "",
                self.text.of(default) if default else None,
                arg in plain,
                arg not in args.posonlyargs,
            )
            for arg, default in zip(plain + args.kwonlyargs, defaults)
        ]
        return (
            found[1:] if plain and self.owner and "staticmethod" not in self.decorators else found
        )


def functions_in(path: str, text: Text | None) -> Iterator[Function]:
    if text is None:
        return
    for node in declarations(text.tree.body):
        owner = node if isinstance(node, ast.ClassDef) else None
        for member in declarations(owner.body) if owner else [node]:
            if isinstance(member, DEFS):
                function = Function(path, text, member, owner)
                if "overload" not in function.decorators:
                    yield function


def exported(text: Text) -> list[str] | None:
    for node in text.tree.body:
        if isinstance(node, ast.Assign) and bound(node) == {"__all__"}:
            names = literal(node.value)
            return [str(it) for it in names] if isinstance(names, (list, tuple)) else None
    return None


class Index:
    """Reads files only as they turn out to matter, so that a large repo costs little."""

    def __init__(self, checkout: Checkout) -> None:
        self.checkout = checkout
        self.files: dict[str, list[Function]] = {}
        self.classes: dict[str, tuple[str, ast.ClassDef]] = {}
        self.by_name: dict[str, list[Function]] = {}
        self.searched: set[str] = set()
        self.product = checkout.product_files()
        for path in checkout.changed:
            self.read(path)

    def read(self, path: str) -> list[Function]:
        if path not in self.files:
            text = self.checkout.text(path)
            self.files[path] = list(functions_in(path, text))
            for function in self.files[path]:
                self.by_name.setdefault(function.name, []).append(function)
            for node in declarations(text.tree.body) if text else ():
                if isinstance(node, ast.ClassDef):
                    self.classes.setdefault(node.name, (path, node))
        return self.files[path]

    def find(self, path: str, name: str) -> Function | None:
        return next((it for it in self.read(path) if it.name == name), None)

    def find_class(self, name: str) -> tuple[str, ast.ClassDef] | None:
        if name not in self.classes and name not in self.searched:
            self.searched.add(name)
            pattern = re.compile(rf"class {re.escape(name)}\b")
            for path in self.product:
                if pattern.search(self.checkout.source(path)):
                    self.read(path)
                    break
        return self.classes.get(name)

    def ancestry(self, name: str) -> list[str]:
        names = [name]
        for it in names:
            found = self.find_class(it)
            bases = found[1].bases if found else []
            parents = [last_name(b.value if isinstance(b, ast.Subscript) else b) for b in bases]
            names += [parent for parent in parents if parent and parent not in names]
        return names

    def constructors(self, name: str) -> list[Function]:
        return [f for it in self.ancestry(name) for f in self.by_name.get(f"{it}.__init__", [])]

    def signature(self, name: str) -> Function | None:
        """What a call by this bare name most likely runs."""
        if name in self.classes:
            return next(iter(self.constructors(name)), None)
        methods = (it for file in self.files.values() for it in file if it.node.name == name)
        return self.by_name[name][0] if name in self.by_name else next(methods, None)

    def distances(self, changed: list[Function]) -> dict[Function, int]:
        """How many calls lie between each function and the change, going by names alone."""
        found = dict.fromkeys(changed, 0)
        for distance in range(1, 7):
            names = {it.called_as for it in found}
            heirs = self.classes.items()
            names |= {name for name, (_, it) in heirs if names & set(map(last_name, it.bases))}
            homes = {self.checkout.module(it.path) or it.path for it in found}
            words = {part for home in homes for part in home.split(".")[-2:]}
            for path in self.product:
                if len(self.files) < MOST_FILES and path not in self.files:
                    source = self.checkout.source(path)
                    if any(it in source for it in words) and any(it in source for it in names):
                        self.read(path)
            every = (it for file in self.files.values() for it in file)
            callers = [it for it in every if it not in found and it.mentions & names]
            if not callers:
                break
            found.update(dict.fromkeys(callers, distance))
        return found

    def import_line(self, path: str, name: str) -> str | None:
        """Imports the name from the outermost package that passes it on."""
        home, folder = path, posixpath.dirname(path)
        while folder:
            package = f"{folder}/__init__.py"
            if package != home and self._passes_on(package, home, name):
                home = package
            folder = posixpath.dirname(folder)
        module = self.checkout.module(home)
        return f"from {module} import {name}" if module else None

    def _passes_on(self, package: str, home: str, name: str) -> bool:
        text, origin = self.checkout.text(package), self.checkout.text(home)
        for node in text.tree.body if text and origin else ():
            if isinstance(node, ast.ImportFrom) and origin:
                names = {it.name for it in node.names if it.asname in (None, it.name)}
                if "*" in names and not is_private(name):
                    names = set(exported(origin) or [name])
                if (
                    name in names
                    and self.checkout.resolve(package, node.module, node.level) == home
                ):
                    return True
        return False
