"""Python source, edited by the positions of its nodes, which keeps the author's spelling."""

from __future__ import annotations

import ast
import math
import re
from functools import lru_cache
from itertools import accumulate
from typing import Any, Callable, Iterable, Iterator, Optional, Tuple, Union

Span = Tuple[int, int]
Edit = Tuple[Span, str]
Rewrite = Callable[[ast.AST], Optional[str]]
Def = Union[ast.FunctionDef, ast.AsyncFunctionDef]
DEFS = (ast.FunctionDef, ast.AsyncFunctionDef)
IMPORTS = (ast.Import, ast.ImportFrom)
NOT_LITERAL = object()


class Text:
    def __init__(self, source: str) -> None:
        self.source = source
        self.tree = ast.parse(source)
        self.data = source.encode()
        self.starts = [0, *accumulate(len(it) + 1 for it in self.data.split(b"\n"))]

    def span(self, node: Any) -> Span:
        start = self.starts[first_line(node) - 1] + node.col_offset
        return start, self.starts[node.end_lineno - 1] + node.end_col_offset

    def of(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.data[start:end].decode()

    def operand(self, node: ast.AST) -> str:
        """The node's text, safe to put before a dot or inside another expression."""
        plain = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict, ast.Constant)
        return self.of(node) if isinstance(node, plain) else f"({self.of(node)})"

    def edited(self, edits: Iterable[Edit], within: Span | None = None) -> str:
        at, stop = within or (0, len(self.data))
        parts = []
        for (start, end), new in sorted(edits):
            if start >= at:
                parts += [self.data[at:start].decode(), new]
                at = end
        return "".join(parts) + self.data[at:stop].decode()

    def replaced(self, node: ast.AST, new: str) -> str:
        return self.edited([(self.span(node), new)])

    def rewritten(self, node: ast.AST, rewrite: Rewrite) -> str:
        """The node's text, with each outermost part replaced for which `rewrite` has new text."""
        edits, pending = [], [node]
        while pending:
            part = pending.pop()
            new = rewrite(part)
            if new is not None:
                edits.append((self.span(part), new))
            elif not isinstance(part, ast.JoinedStr):
                pending.extend(ast.iter_child_nodes(part))
        return self.edited(edits, self.span(node))

    def arguments(self, call: ast.Call) -> tuple[list[str], dict[str, str]]:
        """A `**mapping` is listed under the name `**`."""
        named = {it.arg or "**": self.of(it.value) for it in call.keywords}
        return [self.of(it) for it in call.args], named

    def with_arguments(self, call: ast.Call, plain: list[str], named: dict[str, str]) -> str:
        return self.replaced(call, call_text(self.operand(call.func), plain, named))


def call_text(callee: str, plain: list[str], named: dict[str, str]) -> str:
    pairs = [f"**{value}" if name == "**" else f"{name}={value}" for name, value in named.items()]
    return f"{callee}({', '.join(plain + pairs)})"


@lru_cache(maxsize=4096)
def parsed(source: str) -> Text | None:
    try:
        return Text(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def first_line(node: Any) -> int:
    decorators = getattr(node, "decorator_list", None)
    return int(decorators[0].lineno if decorators else node.lineno)


def lines_of(node: Any) -> range:
    return range(first_line(node), node.end_lineno + 1)


def dedented(source: str, columns: int) -> str:
    return re.sub(rf"\n[ \t]{{0,{columns}}}", "\n", source) if columns else source


def last_name(node: ast.AST) -> str:
    """`c` for each of `c`, `a.b.c` and `a.b.c()`."""
    if isinstance(node, ast.Call):
        return last_name(node.func)
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def mentioned(node: ast.AST) -> set[str]:
    return {last_name(it) for it in ast.walk(node) if isinstance(it, (ast.Name, ast.Attribute))}


def bound(node: ast.AST) -> set[str]:
    """The names that a statement binds in its own scope."""
    if isinstance(node, (*DEFS, ast.ClassDef)):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {(it.asname or it.name).split(".")[0] for it in node.names}
    if isinstance(node, ast.Name):
        return {node.id} if isinstance(node.ctx, ast.Store) else set()
    if isinstance(node, (ast.Lambda, ast.comprehension)):
        return set()
    return {name for child in ast.iter_child_nodes(node) for name in bound(child)}


def free(node: ast.AST) -> set[str]:
    """The names that a statement reads from the scope around it."""
    if isinstance(node, ast.Name):
        return set() if isinstance(node.ctx, ast.Store) else {node.id}
    names = {name for child in ast.iter_child_nodes(node) for name in free(child)}
    if isinstance(node, ast.AugAssign):
        names |= bound(node.target)
    if isinstance(node, (*DEFS, ast.Lambda)):
        names -= {it.arg for it in ast.walk(node.args) if isinstance(it, ast.arg)}
    return names


def declarations(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The statements of a module or class, those under `if` and `try` included."""
    for node in body:
        if isinstance(node, (ast.If, ast.Try)):
            yield from declarations(node.body + node.orelse)
        else:
            yield node


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def literal(node: ast.expr) -> Any:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow):
        base, power = literal(node.left), literal(node.right)
        is_small = all(type(it) is int and 0 <= it <= 400 for it in (base, power))
        return base**power if is_small else NOT_LITERAL
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return NOT_LITERAL


def number_text(value: float) -> str:
    if isinstance(value, float):
        return repr(value) if math.isfinite(value) else f"float('{value}')"
    if value.bit_length() > 2000:
        return "10**400"
    digits = str(value)
    return f"10**{len(digits) - 1}" if re.fullmatch("10{7,}", digits) else digits
