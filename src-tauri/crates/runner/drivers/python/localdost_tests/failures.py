"""Describes an exception, with the two values of its assertion the right way round."""

from __future__ import annotations

import ast
import linecache
import re
import traceback
from types import FrameType

from .events import Failure

# unittest's methods that compare two values, and what they call these.
PARAMETERS = {
    "assertEqual": ("first", "second"),
    "assertAlmostEqual": ("first", "second"),
    "assertCountEqual": ("first", "second"),
    "assertMultiLineEqual": ("first", "second"),
    "assertSequenceEqual": ("seq1", "seq2"),
    "assertSetEqual": ("set1", "set2"),
    "assertDictEqual": ("d1", "d2"),
    "assertIs": ("expr1", "expr2"),
}
CONSTANTS = {
    "assertTrue": ("expr", True),
    "assertFalse": ("expr", False),
    "assertIsNone": ("obj", None),
}
EXPECTED_NAME = re.compile(r"expect|^(exp|want|wanted|golden|correct|approx)(_|$)", re.IGNORECASE)
ACTUAL_NAME = re.compile(r"actual|^(got|observed)(_|$)", re.IGNORECASE)


def describe(error: BaseException, compared: tuple[object, object] | None = None) -> Failure:
    """`compared` holds the operands of the last `==` that pytest saw fail."""
    if not isinstance(error, AssertionError):
        return {"fault": "error", "message": message_of(error)}
    failure = {"fault": "assertion", "message": message_of(error)}
    values = _values(list(traceback.walk_tb(error.__traceback__)), compared)
    if values:
        failure.update(actual=_show(values[0]), expected=_show(values[1]))
    return failure


def message_of(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return f"{type(error).__name__}: {error}"
    return "".join(traceback.format_exception_only(type(error), error)).strip()


def _values(
    frames: list[tuple[FrameType, int]], compared: tuple[object, object] | None
) -> tuple[object, object] | None:
    """The actual value, then the expected one."""
    caller: tuple[FrameType, int] | None = None
    for frame, line in frames:
        method = frame.f_code.co_name
        if "__unittest" not in frame.f_globals:
            caller = (frame, line)
        elif method in CONSTANTS:
            parameter, constant = CONSTANTS[method]
            return frame.f_locals.get(parameter), constant
        elif method in PARAMETERS and caller:
            first, second = (frame.f_locals.get(name) for name in PARAMETERS[method])
            calls = [it for it in _nodes_at(*caller) if isinstance(it, ast.Call)]
            calls = [it for it in calls if getattr(it.func, "attr", "").startswith("assert")]
            return _in_order(first, second, calls[0].args if calls else [])
    for node in _nodes_at(*frames[-1]) if compared and frames else []:
        if compared and isinstance(node, ast.Assert) and isinstance(node.test, ast.Compare):
            return _in_order(*compared, [node.test.left, *node.test.comparators])
    return None


def _in_order(first: object, second: object, written: list[ast.expr]) -> tuple[object, object]:
    """The actual value comes first, unless the source shows otherwise."""
    if len(written) >= 2 and _looks_expected(written[0]) > _looks_expected(written[1]):
        return second, first
    return first, second


def _looks_expected(node: ast.expr) -> int:
    named = node.func if isinstance(node, ast.Call) else node
    name = getattr(named, "id", None) or getattr(named, "attr", "")
    if EXPECTED_NAME.search(name):
        return 2
    if ACTUAL_NAME.search(name):
        return -1
    return int(not any(isinstance(part, ast.Name) for part in ast.walk(node)))


def _nodes_at(frame: FrameType, line: int) -> list[ast.AST]:
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except (SyntaxError, ValueError, Warning):
        return []
    nodes = (it for it in ast.walk(tree) if isinstance(it, (ast.Assert, ast.Call)))
    return [it for it in nodes if it.lineno <= line <= (it.end_lineno or it.lineno)]


def _show(value: object) -> str:
    try:
        return repr(value)
    except Exception:
        return f"<{type(value).__name__}>"
