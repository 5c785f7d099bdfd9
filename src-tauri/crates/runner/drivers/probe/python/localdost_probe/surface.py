"""Examples that show a change of the public surface: names, parameters and base classes."""

from __future__ import annotations

import ast
from typing import Iterator

from .change import Side
from .index import Function, exported
from .job import ChangedFile
from .text import Text, bound, declarations, is_private, last_name


def public_names(path: str, text: Text) -> dict[str, int]:
    """With the line of each. What a plain module imports is not its own to offer."""
    offered = exported(text) or []
    return {
        name: node.lineno
        for node in declarations(text.tree.body)
        for name in sorted(bound(node))
        if not name.startswith("_") and name != "*"
        if name in offered
        or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        or (isinstance(node, ast.Assign) and name.isupper() and len(name) > 2)
        or (isinstance(node, ast.ImportFrom) and node.level > 0 and "__init__" in path)
    }


def surface_examples(file: ChangedFile, base: Side, head: Side) -> Iterator[tuple[str, str, int]]:
    """Each with the name that it is about, and that name's line in the base."""
    path = file.old_path or ""
    old, new = base.checkout.text(path), head.checkout.text(file.path)
    module = base.checkout.module(path)
    if not old or not module:
        return
    is_internal = any(map(is_private, module.split(".")))
    kept = {it for node in declarations(new.tree.body) for it in bound(node)} if new else set()
    offered = exported(new) if new else None
    for name, line in public_names(path, old).items():
        statement = base.index.import_line(path, name) or ""
        if is_internal and module in statement:
            continue
        if name not in kept or path != file.path:
            yield f"{statement}\nshow('{name} can be imported')\n", name, line
        elif name in (exported(old) or []) and offered is not None and name not in offered:
            yield f"import {module}\nshow({name!r} in {module}.__all__)\n", name, line
        for fact, about, at in facts(name, path, file.path, base, head) if name in kept else ():
            yield f"import inspect\n{statement}\nshow({fact})\n", about, at


def facts(
    name: str, old_path: str, path: str, base: Side, head: Side
) -> Iterator[tuple[str, str, int]]:
    for old in base.index.read(old_path):
        if old.name.split(".")[0] == name and old.is_public:
            new = head.index.find(path, old.name)
            found = signature_facts(old, new) if new else [f"hasattr({name}, {old.node.name!r})"]
            yield from ((it, old.name, old.node.lineno) for it in found)
    if name in base.index.classes:
        now = head.index.ancestry(name)
        for parent in base.index.ancestry(name):
            if parent not in now and not is_private(parent) and parent not in ("object", "Generic"):
                line = base.index.classes[name][1].lineno
                yield f"{parent!r} in [it.__name__ for it in {name}.__mro__]", name, line


def signature_facts(old: Function, new: Function) -> Iterator[str]:
    """Each tells of the one thing that changed, so a later addition does not alter it."""
    callee = old.name.replace(".__init__", "")
    parameters = f"inspect.signature({callee}).parameters"
    before = [it.name for it in old.parameters if it.by_position]
    after = [it.name for it in new.parameters if it.by_position]
    now = {it.name: it for it in new.parameters}
    is_special = old.node.name.endswith("__") and callee == old.name
    for at, name in enumerate(before):
        if name in after and after.index(name) != at:
            yield f"list({parameters}).index({name!r})"
            break
    for was in [] if is_special else old.parameters:
        it = now.get(was.name)
        if it is None:
            if was.by_name and not new.node.args.kwarg and not is_private(was.name):
                yield f"{was.name!r} in {parameters}"
        elif was.by_position > it.by_position or was.by_name > it.by_name:
            yield f"{parameters}[{it.name!r}].kind.description"
        elif was.default is not None and it.default is None:
            yield f"{parameters}[{it.name!r}].default"
    if sum(not it.default for it in new.parameters) > sum(not it.default for it in old.parameters):
        yield f"[name for name, it in {parameters}.items() if it.default is it.empty]"
    if type(old.node) is not type(new.node):
        yield f"inspect.iscoroutinefunction({callee})"
    if "property" in old.decorators ^ set(map(last_name, new.node.decorator_list)):
        yield f"callable({callee})"
