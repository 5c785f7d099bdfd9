"""One side of the change: the lines to watch, and the constants that the diff speaks of."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field

from .checkout import Checkout
from .index import Function, Index
from .text import DEFS, Text, bound, declarations, is_docstring, last_name, lines_of, mentioned

BUILT_IN: dict[str, tuple[type, ...]] = {it.__name__: (it,) for it in (str, bytes, bool, dict, set)}
BUILT_IN.update(int=(int,), float=(int, float), list=(list, tuple), tuple=(list, tuple))


@dataclass
class Watched:
    """What the tracer needs to know of a file."""

    # The hunks that a run has reached once it is at the line.
    hunks: dict[int, set[int]] = field(default_factory=dict)
    # The lines of functions in which each step counts as a way through the change.
    around: set[int] = field(default_factory=set)
    # The variables, such as `a` and `a.b`, that the line reads.
    reads: dict[int, list[tuple[str, str]]] = field(default_factory=dict)
    # The same for each `if` that has a changed line in it.
    checks: dict[int, list[tuple[str, str]]] = field(default_factory=dict)
    # The changed lines that have run once the line has.
    stands_for: dict[int, set[int]] = field(default_factory=dict)
    # The types that each parameter is declared to take, by the function's first line.
    declared: dict[int, dict[str, tuple[type, ...]]] = field(default_factory=dict)


def declared_types(annotation: str) -> tuple[type, ...]:
    """Empty unless the annotation names built-in types alone."""
    outer = re.sub(r"(?i)\b(list|dict|tuple|set)\[[^][]*\]", r"\1", annotation)
    names = set(re.findall(r"\w+\b(?!\.)", outer.lower())) - {"optional", "union", "none"}
    is_known = names <= BUILT_IN.keys()
    return tuple(kind for it in sorted(names) for kind in BUILT_IN[it]) if is_known else ()


def own_lines(node: ast.stmt) -> range:
    """Those of a statement without the blocks in it."""
    lines, body = lines_of(node), getattr(node, "body", None)
    return range(lines.start, max(lines_of(body[0]).start, lines.start + 1)) if body else lines


def reads_of(node: ast.AST, lines: range) -> list[tuple[str, str]]:
    found = set()
    for it in ast.walk(node):
        if isinstance(it, ast.Name) and it.lineno in lines:
            found.add((it.id, ""))
        elif isinstance(it, ast.arg) and it.lineno in lines:
            found.add((it.arg, ""))
        elif isinstance(it, ast.Attribute) and it.lineno in lines:
            found.add((getattr(it.value, "id", ""), it.attr))
    return sorted(found)[:12]


class Side:
    def __init__(self, root: str, changed: dict[str, dict[int, int]]) -> None:
        """`changed` gives the hunk of each changed line, by path."""
        self.checkout = Checkout(root, list(changed))
        self.index = Index(self.checkout)
        self.watched: dict[str, Watched] = {}
        self.functions: dict[Function, set[int]] = {}
        self.constants: list[object] = []
        self.near_constants: list[object] = []
        self.words: set[str] = set()
        for path in self.checkout.changed:
            text = self.checkout.text(path)
            if text:
                self._read(path, text, changed[path])

    def _read(self, path: str, text: Text, changed: dict[int, int]) -> None:
        for function in self.index.read(path):
            if not changed.keys().isdisjoint(lines_of(function.node)):
                self._watch_changed(function, changed)
        names: dict[str, set[int]] = {}
        for top in declarations(text.tree.body):
            members = declarations(top.body) if isinstance(top, ast.ClassDef) else []
            for node in [top, *members]:
                lines = own_lines(node)
                hunks = {changed[it] for it in lines if it in changed}
                if not isinstance(node, DEFS) and not is_docstring(node):
                    self._note_constants(node, {it for it in lines if it in changed})
                    # A table that is built from a changed constant has changed too.
                    if not isinstance(node, ast.ClassDef):
                        hunks = hunks.union(*(names.get(it, ()) for it in mentioned(node)))
                    for name in bound(node) if hunks else ():
                        names.setdefault(name, set()).update(hunks)
        self._watch_readers(path, text, names)

    def _watch_changed(self, function: Function, changed: dict[int, int]) -> None:
        for node in ast.walk(function.node):
            if isinstance(node, (ast.stmt, ast.ExceptHandler)) and not is_docstring(node):
                lines = own_lines(node)  # type: ignore[arg-type]
                touched = {it for it in lines if it in changed}
                if touched:
                    self._watch(function, node, lines, {changed[it] for it in touched}, touched)
                    self._note_constants(node, touched)
        for node in ast.walk(function.node) if function in self.functions else ():
            if isinstance(node, ast.If) and not changed.keys().isdisjoint(lines_of(node)):
                reads = reads_of(node.test, own_lines(node))
                self.watched[function.path].checks[node.test.lineno] = reads
                self.words |= {attribute or name for name, attribute in reads}

    def _watch_readers(self, path: str, text: Text, names: dict[str, set[int]]) -> None:
        """A changed constant or import is reached where a function reads it."""
        imports = [it for it in declarations(text.tree.body) if hasattr(it, "names")]
        imported = {name for it in imports for name in bound(it)}
        own = {name: hunks for name, hunks in names.items() if name not in imported}
        module = (self.checkout.module(path) or path).split(".")[-1]
        others = [it for it in self.index.product if it != path] if own else []
        others = [it for it in others if module in self.checkout.source(it)]
        others = [it for it in others if any(name in self.checkout.source(it) for name in own)]
        # Most changed imports come with the changed code that uses them.
        wanted = own if path in self.watched else names
        for reader in [path, *others[:20]]:
            for function in self.index.read(reader):
                if function.mentions & (wanted if reader == path else own).keys():
                    for node in ast.walk(function.node):
                        if (
                            isinstance(node, (ast.Name, ast.Attribute))
                            and last_name(node) in wanted
                        ):
                            hunks = wanted[last_name(node)]
                            self._watch(function, node, lines_of(node), hunks, set())

    def _watch(
        self, function: Function, node: ast.AST, lines: range, hunks: set[int], touched: set[int]
    ) -> None:
        watched = self.watched.setdefault(function.path, Watched())
        if function not in self.functions:
            lines_around = lines_of(function.node)
            watched.around.update(lines_around)
            types = {it.name: declared_types(it.annotation) for it in function.parameters}
            if any(types.values()):
                watched.declared[lines_around.start] = {k: it for k, it in types.items() if it}
            tables = [it for it in function.text.tree.body if isinstance(it, ast.Assign)]
            for near in [function.node, *(it for it in tables if bound(it) & function.mentions)]:
                self.near_constants += constants_in(near, set(lines_of(near)))[:60]
        self.functions.setdefault(function, set()).update(hunks)
        reads = reads_of(node, lines)
        for line in lines:
            watched.hunks.setdefault(line, set()).update(hunks)
            watched.stands_for.setdefault(line, set()).update(touched)
            watched.reads.setdefault(line, reads)

    def _note_constants(self, node: ast.AST, lines: set[int]) -> None:
        if lines:
            self.constants += constants_in(node, lines)
            parts = [it for it in ast.walk(node) if getattr(it, "lineno", 0) in lines]
            self.words |= {getattr(it, "arg", None) or last_name(it) for it in parts}


def constants_in(node: ast.AST, lines: set[int]) -> list[object]:
    prose = {it.value for it in ast.walk(node) if isinstance(it, ast.Expr)}
    found: list[object] = []
    for it in ast.walk(node):
        if isinstance(it, ast.Constant) and it not in prose and it.lineno in lines:
            if type(it.value) in (int, float):
                found.append(it.value)
            elif isinstance(it.value, (str, bytes)):
                value = it.value if isinstance(it.value, str) else it.value.decode("latin-1")
                found += [value] if len(value) <= 60 else re.findall(r"\S+", value)[:20]
    return found
