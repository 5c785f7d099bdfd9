"""Lets an example import a renamed module by the name that the other side has for it."""

from __future__ import annotations

import importlib
import os
import sys
import types
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class AliasFinder:
    def __init__(self, renames: list[tuple[str, str, str]]) -> None:
        """Each rename is a module's old name, its new name and its new path from the root."""
        self.own_names: dict[str, str] = {}
        for old_name, new_name, new_path in renames:
            if os.path.exists(new_path):
                self.own_names[old_name] = new_name
            else:
                self.own_names[new_name] = old_name
        # It comes first, or a renamed package would load a second copy of its modules.
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any = self
        if name in self.own_names:
            return ModuleSpec(name, loader)
        is_parent = any(alias.startswith(f"{name}.") for alias in self.own_names)
        if is_parent and not PathFinder.find_spec(name, path):
            return ModuleSpec(name, loader, is_package=True)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """The default module will do."""

    def exec_module(self, module: types.ModuleType) -> None:
        if module.__name__ in self.own_names:
            sys.modules[module.__name__] = importlib.import_module(self.own_names[module.__name__])
