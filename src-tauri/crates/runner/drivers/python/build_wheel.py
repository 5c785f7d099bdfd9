"""Builds the source in the current folder. Usage: build_wheel.py TOOLS OUT BACKEND [PATH...]"""

import importlib
import os
import site
import sys
from typing import Any


def main() -> None:
    tools, out, name, *backend_path = sys.argv[1:]
    os.environ["PYTHONPATH"] = tools
    os.environ["PATH"] = os.path.join(tools, "bin") + os.pathsep + os.environ["PATH"]
    sys.path[:0] = map(os.path.abspath, backend_path)
    site.addsitedir(tools)
    module, _, attributes = name.partition(":")
    backend: Any = importlib.import_module(module)
    for attribute in filter(None, attributes.split(".")):
        backend = getattr(backend, attribute)
    backend.build_wheel(out)


if __name__ == "__main__":
    main()
