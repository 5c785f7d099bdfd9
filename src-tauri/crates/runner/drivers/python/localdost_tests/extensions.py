"""Builds a project's compiled modules in place, whenever their sources have changed."""

from __future__ import annotations

import hashlib
import json
import subprocess
import sys
from pathlib import Path

from .request import Request

SOURCES = {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".pyx", ".pxd", ".pxi"}


def build(request: Request) -> None:
    for number, folder in enumerate(map(Path, request.with_extensions)):
        record = Path(sys.prefix, f"extensions-{number}.json")
        digest, built = json.loads(record.read_text()) if record.exists() else ("", [])
        if digest == _digest(folder):
            continue
        # If the build fails, the tests must not load the last one.
        for module in built:
            Path(module).unlink(missing_ok=True)
        before = set(folder.rglob("*.so"))
        command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace", "--force"]
        subprocess.run(command, cwd=folder, check=False)
        built = [str(module) for module in set(folder.rglob("*.so")) - before]
        record.write_text(json.dumps([_digest(folder), built]))


def _digest(folder: Path) -> str:
    digest = hashlib.sha256((folder / "setup.py").read_bytes())
    for file in sorted(it for it in folder.rglob("*") if it.suffix in SOURCES and it.is_file()):
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()
