"""Lets a module load although a package that it imports is not installed."""

from __future__ import annotations

import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any


class StandInUsed(BaseException):
    """Ends an example that needs a missing package, since its result would mean nothing."""


def stand_in_use(stand_in: Any, *args: Any, **_: Any) -> Any:
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_name != "_find_and_load":
        frame = frame.f_back
    if frame is None:
        raise StandInUsed(stand_in.__name__)
    decorates = len(args) == 1 and isinstance(args[0], (types.FunctionType, type))
    return args[0] if decorates else stand_in


class StandIn(types.ModuleType):
    """Puts up with any use during an import, and with none after it."""

    __call__ = __getitem__ = __or__ = __ror__ = __add__ = __radd__ = stand_in_use

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and "version" not in name:
            raise AttributeError(name)
        return stand_in_use(self)

    def __bool__(self) -> bool:
        return stand_in_use(self) is not None

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        def refuse(*_: Any, **__: Any) -> None:
            stand_in_use(self)

        members = {"__init__": refuse, "__init_subclass__": lambda *_, **__: None}
        return (type("StandIn", (), members),)


class StandInFinder:
    """Comes last, so an installed package always wins."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        sys.meta_path.append(self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        loader: Any = self
        is_missing = any(f"{name}.".startswith(f"{it}.") for it in self.names)
        return ModuleSpec(name, loader, is_package=True) if is_missing else None

    def create_module(self, spec: ModuleSpec) -> StandIn:
        return StandIn(spec.name)

    def exec_module(self, module: StandIn) -> None:
        """There is no code to run."""
