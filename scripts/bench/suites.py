"""Runs each case's selected tests and then all of them, and counts the cases that give results."""

import json
import os
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from corpus import Case, Json, parser, read_cases

LIVE_RUN = """SELECT progress, (SELECT count(DISTINCT result ->> 'id') FROM live_tests
    WHERE live_tests.run = live_runs.run AND result ->> 'outcome' != 'skipped')
    FROM live_runs JOIN runs ON number = run WHERE summary ->> 'state' = 'running'"""


@dataclass(frozen=True)
class FirstRun:
    steps: dict[str, Json]
    tests: int
    not_run: str | None = None

    def seconds(self, step: str) -> float:
        return float(self.steps[step]["ms"]) / 1000


def live_run(data_dir: Path) -> FirstRun | None:
    with closing(sqlite3.connect(data_dir / "localdost.db")) as database:
        row = database.execute(LIVE_RUN).fetchone()
    steps = {step["name"]: step for step in json.loads(row[0])["steps"]} if row else {}
    return FirstRun(steps, row[1]) if "Tests" in steps else None


def first_run(case: Case, program: Path, data_dir: Path, scope: str) -> FirstRun:
    """Stops the review after its first run at head, as the later steps are not measured."""
    environment = {**os.environ, "LOCALDOST_DATA_DIR": str(data_dir), "LOCALDOST_LLM": "none"}
    with tempfile.TemporaryFile() as output:
        command = case.review_command(program, scope)
        review = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
        time.sleep(2)
        while review.poll() is None:
            if (run := live_run(data_dir)) and run.tests > 0:
                review.send_signal(signal.SIGINT)
                review.wait()
                return run
            time.sleep(0.5)
        output.seek(0)
        if review.returncode not in (0, 1, 3):
            raise SystemExit(f"{case.id} exited {review.returncode}: {output.read().decode()}")
        result = json.load(output)
    ran = sum(test["outcome"] != "skipped" for test in result["tests"])
    return FirstRun({step["name"]: step for step in result["steps"]}, ran, result["testsNotRun"])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--data", type=Path, help="a data directory that keeps the installs")
    args = arguments.parse_args()
    cases, times = read_cases(args.cases, args.clones), []
    with tempfile.TemporaryDirectory() as scratch:
        data_dir = args.data or Path(scratch)
        for case in cases:
            run = first_run(case, args.program, data_dir, "selected")
            # One result is what a suite read by its exit status gives.
            if run.tests < 2:
                print(f"{case.id:<28} no results: {run.not_run}", flush=True)
                continue
            is_whole = "file" not in run.steps["Select tests"]["detail"]
            whole = run if is_whole else first_run(case, args.program, data_dir, "all")
            times.append((run.seconds("Tests"), whole.seconds("Tests")))
            print(
                f"{case.id:<28} {run.tests} of {whole.tests} tests in {times[-1][0]:.1f} of "
                f"{times[-1][1]:.1f} s, after an install of {run.seconds('Install'):.0f} s",
                flush=True,
            )
    print(f"A result for each test: {len(times)} of {len(cases)}")
    if times:
        selected, everything = (sum(column) for column in zip(*times, strict=True))
        print(f"Selected tests: {selected:.0f} s in all. Whole suites: {everything:.0f} s")


if __name__ == "__main__":
    main()
