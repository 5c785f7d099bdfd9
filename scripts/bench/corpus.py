"""Reads a file of cases, and runs localdost and git on them."""

import argparse
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Case:
    id: str
    clone: Path
    base: str
    head: str

    def git_diff(self, *flags: str) -> list[str]:
        return ["git", "-C", str(self.clone), "diff", *flags, f"{self.base}...{self.head}"]

    def review_command(self, program: Path, tests: str = "none") -> list[str]:
        revisions = ["--base", self.base, "--head", self.head]
        options = ["--tests", tests, "--budget", "0", "--format", "json"]
        return [str(program), "review", str(self.clone), *revisions, *options]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("cases", type=Path, help="JSON lines of id, repo, base and head")
    arguments.add_argument("clones", type=Path, help="a folder of clones named owner+name")
    arguments.add_argument("--program", type=Path, default=Path("target/release/localdost"))
    return arguments


def read_cases(file: Path, clones: Path) -> list[Case]:
    rows = [json.loads(line) for line in file.read_text("utf-8-sig").splitlines() if line.strip()]
    return [
        Case(row["id"], clones / row["repo"].replace("/", "+"), row["base"], row["head"])
        for row in rows
    ]


def output_of(command: list[str], data_dir: str) -> bytes:
    environment = {**os.environ, "LOCALDOST_DATA_DIR": data_dir, "LOCALDOST_LLM": "none"}
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(command)} exited {done.returncode}: {done.stderr.decode()}")
    return done.stdout
