"""Finds the modules that the change renames along with each import of them."""

from __future__ import annotations

import ast
import posixpath
from typing import Iterator, Tuple

from .checkout import Checkout
from .job import Job
from .surface import public_names

# A module's old name, its new name and its new path.
Rename = Tuple[str, str, str]


def completed_renames(job: Job, base: Checkout, head: Checkout) -> list[Rename]:
    """A module whose old name is still imported, or never was, is gone for its users."""
    moves = [*job.moves, *rewritten_files(job, base, head)]
    stems = {stem_of(old_path) for old_path, _ in moves}
    no_longer_imported = imported_paths(base, base, stems) - imported_paths(head, base, stems)
    renames = []
    for old_path, new_path in moves:
        old_name, new_name = base.module(old_path), head.module(new_path)
        if old_name and new_name and old_name != new_name and old_path in no_longer_imported:
            renames.append((old_name, new_name, new_path))
    return renames


def rewritten_files(job: Job, base: Checkout, head: Checkout) -> Iterator[tuple[str, str]]:
    """Git takes a short file that is both renamed and edited for a deleted one and a new one."""
    added = {file.path: names_in(head, file.path) for file in job.files if not file.old_path}
    for file in job.files:
        old_names = names_in(base, file.path) if file.deleted else set()
        heirs = [path for path, names in added.items() if old_names and old_names <= names]
        if len(heirs) == 1:
            yield file.path, heirs[0]


def names_in(checkout: Checkout, path: str) -> set[str]:
    text = checkout.text(path)
    return set(public_names(path, text)) if text else set()


def stem_of(path: str) -> str:
    folder, name = posixpath.split(path)
    return posixpath.basename(folder) if name == "__init__.py" else name[: -len(".py")]


def imported_paths(importers: Checkout, base: Checkout, stems: set[str]) -> set[str]:
    """The base's files that are imported by those of `importers` which mention one of the stems."""
    paths: set[str] = set()
    for importer in importers.paths:
        if importer.endswith(".py") and any(stem in importers.source(importer) for stem in stems):
            text = importers.text(importer)
            for module, level in imported_modules(text.tree) if text else ():
                path = base.resolve(importer, module, level)
                if path:
                    paths.add(path)
    return paths


def imported_modules(tree: ast.AST) -> Iterator[tuple[str, int]]:
    """Each name that may be a module, with its packages, and how far it is relative."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            package = getattr(node, "module", None)
            for alias in node.names:
                parts = (f"{package}.{alias.name}" if package else alias.name).split(".")
                for length in range(1, len(parts) + 1):
                    yield ".".join(parts[:length]), getattr(node, "level", 0)
