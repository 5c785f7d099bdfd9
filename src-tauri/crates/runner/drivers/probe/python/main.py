"""Usage: python main.py JOB.json. Runs the old and the new code side by side on the same inputs."""

import os
import sys
import warnings

from localdost_probe.engine import probe
from localdost_probe.job import Job

if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    if "LOCALDOST_PROBE_STARTED" not in os.environ:
        # The order of a set must not steer the search.
        fixed = {**os.environ, "PYTHONHASHSEED": "0", "LOCALDOST_PROBE_STARTED": "1"}
        os.execve(sys.executable, [sys.executable, *sys.argv], fixed)
    warnings.simplefilter("ignore")
    probe(Job(sys.argv[1]))
