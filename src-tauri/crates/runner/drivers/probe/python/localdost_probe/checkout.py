"""The Python files of one side, and the names that import them."""

from __future__ import annotations

import os
import posixpath
import re
import shutil
import tokenize

from .text import Text, parsed

SKIPPED = {"node_modules", "site-packages", "__pycache__"}
TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?|tests?)\.py$")
TEST_SUPPORT = re.compile(r"(^|/)(tests?/|conftest\.py$)")
DJANGO_SETTINGS = re.compile(r"""DJANGO_SETTINGS_MODULE['"],\s*['"]([\w.]+)""")
ASIDE = re.compile(r"(^|/)(docs?|examples?|benchmarks?|build|migrations)/|^setup\.py$")


def is_test_code(path: str) -> bool:
    return bool(TEST_FILE.search(path) or TEST_SUPPORT.search(path))


class Checkout:
    def __init__(self, root: str, changed: list[str]) -> None:
        self.root = root
        self.paths, self.caches = self._walk()
        self.known = set(self.paths)
        self.sources: dict[str, str] = {}
        self.texts: dict[str, Text | None] = {}
        self.changed = [it for it in changed if it in self.known]
        self.roots = list(dict.fromkeys([*map(self._import_root, self.changed), ""]))
        if "src/__init__.py" not in self.known and any(it.startswith("src/") for it in self.paths):
            self.roots = list(dict.fromkeys([*self.roots, "src"]))

    def _walk(self) -> tuple[list[str], set[str]]:
        paths, caches = [], set()
        for folder, folders, names in os.walk(self.root):
            if "__pycache__" in folders:
                caches.add(os.path.join(folder, "__pycache__"))
            folders[:] = [it for it in folders if it not in SKIPPED and not it.startswith(".")]
            if "pyvenv.cfg" in names:
                folders.clear()
            for name in names:
                if name.endswith((".py", ".rst", ".md")):
                    paths.append(os.path.relpath(os.path.join(folder, name), self.root))
        return sorted(paths), caches

    def remove_new_caches(self) -> None:
        for folder in self._walk()[1] - self.caches:
            shutil.rmtree(folder, ignore_errors=True)

    def _import_root(self, path: str) -> str:
        folders = path.split("/")[:-1]
        above = ["/".join(folders[:count]) for count in range(len(folders) + 1)]
        packages = (n for n, it in enumerate(above) if n and f"{it}/__init__.py" in self.known)
        top = next(packages, len(above)) - 1
        # A folder with no __init__.py is a package too, if the code imports it by name.
        for depth in range(top):
            dotted = ".".join(folders[depth : top + 1])
            statement = re.compile(rf"^\s*(from|import) {re.escape(dotted)}\b", re.M)
            near = [it for it in self.paths if it.startswith(above[depth]) and it.endswith(".py")]
            if any(statement.search(self.source(it)) for it in [path, *near[:2000]]):
                return above[depth]
        return above[top]

    def source(self, path: str) -> str:
        if path not in self.sources:
            try:
                with tokenize.open(os.path.join(self.root, path)) as file:
                    self.sources[path] = file.read()
            except (OSError, SyntaxError, ValueError):
                self.sources[path] = ""
        return self.sources[path]

    def text(self, path: str) -> Text | None:
        if path not in self.texts:
            self.texts[path] = parsed(self.source(path)) if path in self.known else None
        return self.texts[path]

    def module(self, path: str) -> str | None:
        for root in sorted(self.roots, key=len, reverse=True):
            if not root or path.startswith(root + "/"):
                parts = path[len(root) :].lstrip("/")[: -len(".py")].split("/")
                parts = parts[:-1] if parts[-1] == "__init__" else parts
                if parts and all(it.isidentifier() for it in parts):
                    return ".".join(parts)
        return None

    def resolve(self, importer: str, module: str | None, level: int) -> str | None:
        """The file that an import statement in `importer` names."""
        near = posixpath.dirname(importer)
        for _ in range(level - 1):
            near = posixpath.dirname(near)
        for root in [near] if level else [*self.roots, near]:
            stem = posixpath.join(root, *(module.split(".") if module else []))
            for path in (stem + ".py", posixpath.join(stem, "__init__.py")):
                if path in self.known:
                    return path
        return None

    def django_settings(self) -> str:
        """The module that a `manage.py` names, or empty."""
        sources = (self.source(posixpath.join(it, "manage.py")) for it in self.roots)
        found = DJANGO_SETTINGS.search("".join(sources))
        return found[1] if found else ""

    def product_files(self) -> list[str]:
        code = [it for it in self.paths if it.endswith(".py") and it not in self.changed]
        return self.changed + [it for it in code if not is_test_code(it) and not ASIDE.search(it)]

    def test_files(self) -> list[str]:
        return [it for it in self.paths if TEST_FILE.search(it)]
