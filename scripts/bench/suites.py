"""Runs each case's selected tests and then all of them, and counts the cases that give results."""

import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

from corpus import Case, Json, parser, read_cases


def review(case: Case, program: Path, data_dir: Path, scope: str) -> Json:
    environment = {**os.environ, "LOCALDOST_DATA_DIR": str(data_dir), "LOCALDOST_LLM": "none"}
    command = case.review_command(program, scope)
    done = subprocess.run(command, env=environment, capture_output=True, check=False)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(f"{case.id} exited {done.returncode}: {done.stderr.decode()}")
    result: Json = json.loads(done.stdout)
    return result


def seconds(run: Json, step: str) -> float:
    return sum(float(each["ms"]) for each in run["steps"] if each["name"] == step) / 1000


def ran(run: Json) -> int:
    return sum(test["outcome"] != "skipped" for test in run["tests"])


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--save", type=Path, help="a folder for each review")
    arguments.add_argument("--data", type=Path, help="a data directory that keeps the installs")
    args = arguments.parse_args()
    cases = read_cases(args.cases, args.clones)
    times, totals = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for case in cases:
            run = review(case, args.program, args.data or Path(scratch), "selected")
            if args.save:
                args.save.mkdir(parents=True, exist_ok=True)
                (args.save / f"{case.id}.json").write_text(json.dumps(run), "utf-8")
            # One result is what a suite read by its exit status gives.
            if ran(run) < 2:
                print(f"{case.id:<28} no results: {run['testsNotRun']}", flush=True)
                continue
            is_whole = all(suite["wholeBecause"] for suite in run["suites"])
            whole = (
                run if is_whole else review(case, args.program, args.data or Path(scratch), "all")
            )
            times.append((seconds(run, "Tests"), seconds(whole, "Tests")))
            totals.append(run["tookMs"] / 1000)
            print(
                f"{case.id:<28} {ran(run)} of {ran(whole)} tests in {times[-1][0]:.1f} of "
                f"{times[-1][1]:.1f} s, {totals[-1]:.0f} s in all. {run['check']['title']}",
                flush=True,
            )
    print(f"A result for each test: {len(times)} of {len(cases)}")
    if times:
        selected, everything = (sum(column) for column in zip(*times, strict=True))
        print(f"Selected tests: {selected:.0f} s in all. Whole suites: {everything:.0f} s")
        print(f"Whole review: median {statistics.median(totals):.1f} s, most {max(totals):.0f} s")


if __name__ == "__main__":
    main()
