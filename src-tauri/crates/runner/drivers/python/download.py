"""Runs `pip install --target`, and lets it start no program, so no package's code can run.

Usage: download.py REQUEST.json. When pip wants to build a source archive, the unpacked source
goes to the request's `source` folder and the status is NEEDS_BUILD.
"""

from __future__ import annotations

import csv
import hashlib
import importlib.util
import json
import os
import re
import runpy
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

NEEDS_BUILD = 75
STARTS_A_PROGRAM = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn"}


def find_pip() -> None:
    """A Python without pip still has the wheel that it puts into virtual environments."""
    if importlib.util.find_spec("pip"):
        return
    folders = [Path(sysconfig.get_path("stdlib"), "ensurepip/_bundled")]
    folders.append(Path(sysconfig.get_config_var("WHEEL_PKG_DIR") or "/usr/share/python-wheels"))
    wheels = [wheel for folder in folders for wheel in folder.glob("pip-*.whl")]
    if not wheels:
        sys.exit("Error: this Python has no pip. Install it, such as the package python3-pip")
    sys.path.insert(0, str(wheels[0]))


def hand_over(source: Path, target: Path) -> None:
    shutil.copytree(source, target / "tree", symlinks=True)
    digest = hashlib.sha256()
    for file in sorted(source.rglob("*")):
        if file.is_symlink() or file.is_file():
            content = os.fsencode(os.readlink(file)) if file.is_symlink() else file.read_bytes()
            digest.update(os.fsencode(file.relative_to(source)) + b"\0")
            digest.update(hashlib.sha256(content).digest())
    (target / "digest").write_text(digest.hexdigest())


def forbid_programs(source_target: Path) -> None:
    def audit(event: str, args: tuple[Any, ...]) -> None:
        if event not in STARTS_A_PROGRAM:
            return
        folder = args[2] if event == "subprocess.Popen" else None
        if folder and any(Path(folder, name).is_file() for name in ("setup.py", "pyproject.toml")):
            hand_over(Path(folder), source_target)
            sys.stdout.flush()
            os._exit(NEEDS_BUILD)
        raise PermissionError("a download may start no program")

    sys.addaudithook(audit)


def uninstall(names: list[str], target: Path) -> None:
    for info in list(target.glob("*.dist-info")):
        if re.sub(r"[-_.]+", "-", info.name.split("-")[0]).lower() not in names:
            continue
        rows = csv.reader((info / "RECORD").read_text("utf-8").splitlines())
        for file in [(target / row[0]).resolve() for row in rows if row]:
            if target in file.parents and file.is_file():
                file.unlink()
                # An empty folder would still import, as a namespace package.
                for folder in file.parents:
                    if folder == target or any(folder.iterdir()):
                        break
                    folder.rmdir()
        shutil.rmtree(info, ignore_errors=True)


def main() -> None:
    request = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    target = Path(request["target"]).resolve()
    if request["pip"]:
        sys.path.insert(0, request["pip"])
    find_pip()
    forbid_programs(Path(request["source"]))
    sys.argv = ["pip", "install", "--target", str(target), *request["arguments"]]
    try:
        runpy.run_module("pip", run_name="__main__")
    except SystemExit as ending:
        if ending.code:
            raise
    uninstall(request["own"], target)
    # It would hold the address that a package came from.
    for origin in target.glob("*.dist-info/direct_url.json"):
        origin.unlink()


if __name__ == "__main__":
    main()
