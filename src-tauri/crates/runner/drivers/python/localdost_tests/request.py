"""What localdost asks for."""

from __future__ import annotations

import json
import os
import sys
import sysconfig
from typing import Tuple

# The absolute file, the enclosing classes, and the test's own name.
Name = Tuple[str, Tuple[str, ...], str]


class Request:
    def __init__(self, path: str) -> None:
        with open(path, encoding="utf-8") as file:
            asked = json.load(file)
        with open(os.path.join(sys.prefix, "checkout.json"), encoding="utf-8") as file:
            checkout = json.load(file)
        self.root: str = asked["root"]
        self.framework: str = asked["framework"]
        self.arguments: list[str] = asked["arguments"]
        self.coverage_file: str | None = asked["coverage"]
        self.test_files = self._absolute(asked["testFiles"])
        self.left_out = set(self._absolute(asked["leftOut"]))
        # None asks for all.
        self.files = None if asked["files"] is None else set(self._absolute(asked["files"]))
        self.tests: set[Name] | None = None
        if asked["tests"] is not None:
            self.tests = {
                (os.path.join(self.root, file), tuple(suites), title)
                for file, suites, title in asked["tests"]
            }
        self.packages: dict[str, str] = checkout["packages"]
        self.with_extensions = self._absolute(checkout["withExtensions"])

    def _absolute(self, paths: list[str]) -> list[str]:
        return [os.path.normpath(os.path.join(self.root, path)) for path in paths]

    def wants_file(self, file: str) -> bool:
        if self.files is None or file in self.files:
            return True
        # A conftest.py that failed to load stands for all the tests below it.
        return any(file.startswith(folder) for folder in self.whole_folders())

    def whole_folders(self) -> list[str]:
        files = (file for file, _, title in self.tests or () if not title)
        return [os.path.dirname(it) + os.sep for it in files if it.endswith("/conftest.py")]

    def wants(self, name: Name) -> bool:
        file = name[0]
        if self.tests is None or file not in (self.files or ()):
            return self.wants_file(file)
        return name in self.tests or (file, (), "") in self.tests

    def foreign_package(self) -> str | None:
        """Says which of the repo's packages was imported from outside the checkout, if any."""
        for name in self.packages:
            file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
            if not file or os.path.realpath(file).startswith(self.root + os.sep):
                continue
            if "-packages" in file or not file.startswith(sysconfig.get_path("stdlib")):
                return (
                    f"Error: {name} was imported from outside the checkout, so the tests would "
                    f"not test this change. Check what puts {file} on sys.path"
                )
        return None
