"""Keeps mutated calls from changing anything outside their scratch folder.

The sandbox is the security boundary. This keeps the checkouts as they were, and keeps examples
that write files or start programs out of the reproducers, which people run with no sandbox.
"""

from __future__ import annotations

import os
import resource
import sys
from contextlib import suppress
from typing import Any

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# How many of the event's first arguments are paths.
CHANGES = {"os.rename": 2, "os.link": 2, "os.symlink": 2, "shutil.rmtree": 1, "sqlite3.connect": 1}
CHANGES.update({f"os.{it}": 1 for it in ("remove", "rmdir", "mkdir", "chmod", "chown", "truncate")})
NEVER = {"subprocess.Popen", "webbrowser.open"}
NEVER |= {f"os.{it}" for it in ("system", "exec", "fork", "posix_spawn", "kill", "killpg")}
NEVER |= {f"socket.{it}" for it in ("connect", "bind", "sendto", "getaddrinfo", "gethostbyname")}
WATCHED = {"open", *CHANGES, *NEVER}


class Refused(BaseException):
    pass


class Guard:
    def __init__(self, scratch: str) -> None:
        self.scratch = scratch + os.sep
        self.has_refused = False

        def hook(event: str, args: tuple[Any, ...]) -> None:
            if event in WATCHED and not self.allows(event, args):
                self.has_refused = True
                raise Refused(event)

        sys.addaudithook(hook)

    def allows(self, event: str, args: tuple[Any, ...]) -> bool:
        if event == "open":
            # A number would name one of the worker's own pipes.
            if isinstance(args[0], int):
                return args[0] > 2 and os.path.isfile(args[0])
            return not args[2] & WRITING or self.is_scratch(args[0])
        return event in CHANGES and all(map(self.is_scratch, args[: CHANGES[event]]))

    def is_scratch(self, path: Any) -> bool:
        if not isinstance(path, (str, bytes, os.PathLike)):
            return False
        real = os.path.realpath(os.fsdecode(path))
        return real == os.devnull or real.startswith(self.scratch)


def limit_resources(megabytes: int) -> None:
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (64 << 20, 64 << 20))
    # Only Linux tells the present size, and only Linux enforces the limit.
    with suppress(OSError, ValueError), open("/proc/self/statm") as file:
        most = int(file.read().split()[0]) * resource.getpagesize() + (megabytes << 20)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
