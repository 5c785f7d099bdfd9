"""Usage: python -m localdost_tests REQUEST.json, in the project's folder."""

import os
import sys

from . import coverage, extensions
from .request import Request


def main() -> int:
    request = Request(sys.argv[1])
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    extensions.build(request)
    if request.coverage_file:
        coverage.start(request)
    if request.framework == "pytest":
        from .with_pytest import run
    else:
        from .with_unittest import run
    status = run(request)
    if request.coverage_file:
        coverage.finish(request)
    return status


if __name__ == "__main__":
    status = main()
    for stream in (sys.stdout, sys.stderr):
        if not stream.closed:
            stream.flush()
    # A thread that a test left behind must not hold up the run.
    os._exit(status)
