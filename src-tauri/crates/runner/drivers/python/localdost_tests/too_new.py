"""Finds a dependency that no longer has what the repo imports from it.

Usage: python -m localdost_tests.too_new OUT DEPENDENCIES PACKAGE... OUT gets a constraint that
steps that dependency back, or nothing when every package imports. Any other failure is status 1.
"""

from __future__ import annotations

import importlib
import importlib.metadata
import re
import sys
from pathlib import Path


def constraint_for(error: Exception, dependencies: str) -> str | None:
    named = re.search(r"module '([\w.]+)' has no attribute", str(error))
    module = named[1] if named else getattr(error, "name", None) or ""
    top = module.split(".")[0]
    for found in importlib.metadata.distributions(path=[dependencies]):
        if any(file.parts[0] in (top, f"{top}.py") for file in found.files or ()):
            series = ".".join(found.version.split(".")[:2])
            return f"{found.metadata['Name']}<{series}"
    return None


def main() -> None:
    out, dependencies, *packages = sys.argv[1:]
    for package in packages:
        try:
            importlib.import_module(package)
        except (ImportError, AttributeError) as error:
            constraint = constraint_for(error, dependencies)
            if not constraint:
                raise
            print(f"{package} does not import: {error}")
            Path(out).write_text(constraint)
            return


if __name__ == "__main__":
    main()
