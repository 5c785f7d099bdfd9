"""Writes the script that shows a difference with nothing but a checkout, and tries it."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time

from .difference import Difference
from .job import Job
from .pool import end, environment
from .renames import Rename

FILE_NAME = "reproduce_change.py"
HEADER = '''"""Prints what this checkout does with the example. Run it in the checkout's root."""

from __future__ import annotations

EXAMPLE = {}
'''
WATCHDOG = """
def give_up(*_: object) -> None:
    os.write(1, b"does not finish within 2 seconds\\n")
    os._exit(0)


signal.signal(signal.SIGVTALRM, give_up)
signal.setitimer(signal.ITIMER_VIRTUAL, 2)
"""


def copy_of(module: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), module), encoding="utf-8") as file:
        return file.read().partition("from __future__ import annotations\n")[2]


def reproducer(
    found: Difference, folders: list[str], stand_ins: list[str], django: str, renames: list[Rename]
) -> str:
    example = found.example.source
    is_plain = "'''" not in example and not re.search(r"[\0\r]", example)
    parts = [HEADER.format(f"r'''\n{example}'''" if is_plain else repr(example))]
    parts.append(copy_of("observe.py"))
    if stand_ins:
        parts += [copy_of("stand_ins.py"), f"\n\nStandInFinder({stand_ins!r})"]
    if renames:
        parts += [copy_of("aliases.py"), f"\n\nAliasFinder({renames!r})"]
    if found.kind == "hang":
        parts += ["\n\nimport signal\n\n", WATCHDOG]
    if django:
        parts.append(copy_of("django_site.py"))
    start = f", lambda: start_django({django!r})" if django else ""
    return "".join(parts) + f"\n\nreproduce(EXAMPLE, {folders!r}{start})\n"


def holds(source: str, job: Job, deadline: float) -> bool:
    """Whether each side prints the same twice, and not what the other side prints."""
    script = os.path.join(job.work_dir, FILE_NAME)
    with open(script, "w", encoding="utf-8") as file:
        file.write(source)
    outputs = []
    for hash_seed in ("1", "2"):
        started = [
            subprocess.Popen(
                [sys.executable, script],
                cwd=root,
                env={**environment(), "PYTHONHASHSEED": hash_seed},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            for root in (job.base_dir, job.head_dir)
        ]
        outputs.append([output_of(it, deadline) for it in started])
        if None in outputs[-1] or outputs[-1][0] == outputs[-1][1]:
            return False
    return outputs[0] == outputs[1]


def output_of(process: subprocess.Popen[bytes], deadline: float) -> bytes | None:
    try:
        output, _ = process.communicate(timeout=max(0.01, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        end(process)
        return None
    return output if process.returncode == 0 else None
