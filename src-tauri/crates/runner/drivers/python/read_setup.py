"""Writes the literal arguments of each setup.py's `setup(...)` as JSON, without running any.

Usage: read_setup.py OUT.json SETUP.py...
"""

from __future__ import annotations

import ast
import contextlib
import json
import sys
from pathlib import Path


def value_of(node: ast.AST | None, names: dict[str, object]) -> object:
    """None stands for whatever only running could tell."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, (str, bool)) else None
    if isinstance(node, ast.Name):
        return names.get(node.id)
    if isinstance(node, (ast.List, ast.Tuple, ast.Set)):
        return [value_of(item, names) for item in node.elts]
    if isinstance(node, ast.Dict):
        keys = [value_of(key, names) for key in node.keys]
        return {k: value_of(v, names) for k, v in zip(keys, node.values) if isinstance(k, str)}
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        sides = [value_of(node.left, names), value_of(node.right, names)]
        return [item for side in sides if isinstance(side, list) for item in side] or None
    if isinstance(node, ast.Call) and name_of(node.func) == "dict":
        return keywords_of(node, names)
    return None


def name_of(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def keywords_of(call: ast.Call, names: dict[str, object]) -> dict[str, object]:
    found: dict[str, object] = {}
    for keyword in call.keywords:
        value = value_of(keyword.value, names)
        if keyword.arg:
            found[keyword.arg] = value
        elif isinstance(value, dict):
            found.update(value)
    return found


def arguments_in(path: str) -> dict[str, object]:
    tree = ast.parse(Path(path).read_bytes())
    names: dict[str, object] = {}
    arguments: dict[str, object] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            names.setdefault(node.targets[0].id, value_of(node.value, names))
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and name_of(node.func) == "setup":
            arguments.update(keywords_of(node, names))
    return arguments


def main() -> None:
    by_path = {}
    for path in sys.argv[2:]:
        with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
            by_path[path] = arguments_in(path)
    Path(sys.argv[1]).write_text(json.dumps(by_path))


if __name__ == "__main__":
    main()
