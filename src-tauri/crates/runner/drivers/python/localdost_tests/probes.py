"""Marks each statement that runs in a file that all processes of the test run share.

A store before each statement costs far less than a trace function. Every Python process of the
run loads this module, so it imports next to nothing.
"""

from __future__ import annotations

import _ast
import builtins
import marshal
import mmap
import os
import sys
from importlib.machinery import SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType
    from typing import Any

VARIABLE = "LOCALDOST_PROBES"
MARKS = "__localdost_marks__"
CAN_RUN, RAN = 1, 2
# Code that is compiled again or taken apart must stay as it was written.
READS_BYTECODE = (b"numba", b"torch.compile", b"co_consts", b"co_names", b"f_lasti")


def parse(source: bytes, path: str) -> Any:
    return compile(source, path, "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)


def add_probes(node: Any, offset: int, lines: set[int]) -> None:
    """Adds to `lines` those that got a probe."""
    test = getattr(node, "test", None)
    is_for_typing = getattr(test, "id", getattr(test, "attr", "")) == "TYPE_CHECKING"
    for clause in [*getattr(node, "handlers", ()), *getattr(node, "cases", ())]:
        add_probes(clause, offset, lines)
    for field in ("orelse",) if is_for_typing else ("body", "orelse", "finalbody"):
        block = []
        for statement in getattr(node, field, ()):
            add_probes(statement, offset, lines)
            is_text = isinstance(statement, _ast.Expr) and isinstance(
                statement.value, _ast.Constant
            )
            if not is_text and getattr(statement, "module", "") != "__future__":
                lines.add(statement.lineno)
                block.append(_probe(statement.lineno, offset + statement.lineno))
            block.append(statement)
        if block:
            setattr(node, field, block)


def _probe(line: int, index: int) -> Any:
    """`MARKS[index] = RAN`, unless the name is gone, as it is while Python shuts down."""
    at: Any = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
    place: Any = _ast.Constant(index, **at)
    if sys.version_info[:2] == (3, 8):
        place = __import__("ast").Index(place)
    target = _ast.Subscript(_ast.Name(MARKS, _ast.Load(), **at), place, _ast.Store(), **at)
    store = _ast.Assign([target], _ast.Constant(RAN, **at), **at)
    gone = _ast.Name("NameError", _ast.Load(), **at)
    return _ast.Try(
        [store], [_ast.ExceptHandler(gone, None, [_ast.Pass(**at)], **at)], [], [], **at
    )


def install() -> None:
    try:
        with open(os.environ[VARIABLE] + ".offsets", "rb") as file:
            offsets: dict[str, tuple[int, int]] = marshal.load(file)
        with open(os.environ[VARIABLE], "r+b") as shared:
            marks = mmap.mmap(shared.fileno(), 0)
    except (KeyError, OSError, ValueError, EOFError):
        return
    setattr(builtins, MARKS, marks)
    plain_code, normal = SourceFileLoader.get_code, os.path.normpath

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        offset, size = offsets.get(normal(self.path), (0, 0))
        source = self.get_data(self.path) if size else b""
        if not source or len(source) != size or any(it in source for it in READS_BYTECODE):
            return plain_code(self, fullname)
        lines: set[int] = set()
        code: CodeType | None
        try:
            tree = parse(source, self.path)
            add_probes(tree, offset, lines)
            code = compile(tree, self.path, "exec", dont_inherit=True)
        except Exception:
            # Python's own loader reports a syntax error, with nothing of ours chained to it.
            code = None
        if code is None:
            return plain_code(self, fullname)
        for line in lines:
            if not marks[offset + line]:
                marks[offset + line] = CAN_RUN
        return code

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]
