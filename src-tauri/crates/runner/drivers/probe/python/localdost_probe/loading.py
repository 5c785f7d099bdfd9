"""Makes a process import one side's code, and checks that it did."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType

from .aliases import AliasFinder
from .django_site import start_django
from .observe import SURROUNDINGS
from .outcome import Loaded, Setup
from .stand_ins import StandInFinder

MOST_STAND_INS = 60


def enter_checkout(setup: Setup) -> None:
    def is_other_side(entry: str) -> bool:
        inside = (os.path.realpath(entry) + os.sep).startswith(setup.other_root + os.sep)
        return inside and "site-packages" not in entry

    own = [os.path.normpath(os.path.join(setup.root, it)) for it in setup.folders]
    sys.path[:] = own + [it for it in sys.path if it and not is_other_side(it)]
    sys.argv[:] = ["example.py"]
    os.chdir(setup.root)
    if setup.renames:
        AliasFinder(setup.renames)
    overlay = {os.path.join(setup.root, path): it for path, it in setup.overlay.items()}
    plain = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        if self.path in overlay:
            return compile(overlay[self.path], self.path, "exec", dont_inherit=True)
        return plain(self, fullname)

    if overlay:
        SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def load(setup: Setup) -> Loaded:
    finder, django, remark = StandInFinder([]), setup.django, ""
    try:
        if django:
            SURROUNDINGS.append(start_django(django))
    except Exception as error:
        # Plain helpers may load all the same.
        django, remark = "", f", after Django failed to start with {said(setup, error)}"
    failures = {path: load_module(setup, path, finder) for path in setup.modules}
    return Loaded({path: it + remark for path, it in failures.items() if it}, finder.names, django)


def said(setup: Setup, error: BaseException) -> str:
    message = str(error).replace(setup.root + os.sep, "").partition("\n")[0]
    return f"{type(error).__name__}: {message[:200]}"


def load_module(setup: Setup, path: str, finder: StandInFinder) -> str:
    """Returns why it failed, if it did."""
    name = setup.modules[path]
    while True:
        try:
            origin = getattr(importlib.import_module(name), "__file__", None) or ""
        except BaseException as error:
            missing = error.name if isinstance(error, ModuleNotFoundError) else None
            is_new = missing not in finder.names and len(finder.names) < MOST_STAND_INS
            if missing and is_new and may_stand_in(setup, missing):
                finder.names.append(missing)
                forget_project(setup)
                continue
            return said(setup, error)
        is_own = os.path.realpath(origin) == os.path.realpath(os.path.join(setup.root, path))
        return "" if is_own else f"the name {name} loads another copy"


def may_stand_in(setup: Setup, name: str) -> bool:
    """Of the project's own modules, only a version file can be missing through no fault of it."""
    top = name.split(".")[0]
    roots = [os.path.join(r, it) for r in (setup.root, setup.other_root) for it in setup.folders]
    is_own = any(os.path.exists(os.path.join(it, top + end)) for it in roots for end in ("", ".py"))
    return not is_own or "version" in name.split(".")[-1]


def forget_project(setup: Setup) -> None:
    for name, module in list(sys.modules.items()):
        origin = str(getattr(module, "__dict__", {}).get("__file__"))
        if origin.startswith(setup.root + os.sep) and "site-packages" not in origin:
            del sys.modules[name]
