"""Times a cold and a warm review of each case beside `git diff` and beside parsing alone."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from corpus import Case, output_of, parser, read_cases

COLUMNS = ["git ms", "warm ms", "warm/git", "parse ms", "cold ms", "cold/goal"]
COLD_RUNS = 3
SOURCE_ENDINGS = {".go", ".java", ".py", ".rs", ".svelte", ".vue", ".jsx", ".tsx"}
SOURCE_ENDINGS |= {f".{kind}{language}" for kind in ("", "c", "m") for language in ("js", "ts")}


def milliseconds(command: list[str], data_dir: str) -> float:
    start = time.perf_counter()
    output_of(command, data_dir)
    return (time.perf_counter() - start) * 1000


def parsing_ms(case: Case, program: Path) -> float:
    """For each source file of the head, as a cold review maps them all."""
    git, timer = ["git", "-C", str(case.clone)], program.resolve().parent / "examples/parse_time"
    paths = subprocess.check_output([*git, "ls-tree", "-r", "--name-only", case.head])
    with tempfile.TemporaryDirectory() as folder:
        # A partial clone may lack its large data files.
        endings = {Path(it).suffix for it in paths.decode().splitlines()} & SOURCE_ENDINGS
        files = subprocess.check_output([*git, "archive", case.head, *(f"*{it}" for it in endings)])
        subprocess.run(["tar", "-x"], input=files, cwd=folder, check=True)
        runs = [subprocess.check_output([timer], input=paths, cwd=folder) for _ in range(COLD_RUNS)]
    return statistics.median(map(float, runs))


def measure(case: Case, program: Path, runs: int) -> list[float]:
    review, git = case.review_command(program), case.git_diff()
    with tempfile.TemporaryDirectory() as root:
        output_of(git, root)
        cold = statistics.median(milliseconds(review, f"{root}/{it}") for it in range(COLD_RUNS))
        # In turns, so that a busy moment slows both alike.
        pairs = [(milliseconds(git, root), milliseconds(review, f"{root}/0")) for _ in range(runs)]
    git_ms, warm = (statistics.median(times) for times in zip(*pairs, strict=True))
    parse = parsing_ms(case, program)
    return [git_ms, warm, warm / git_ms, parse, cold, cold / (1.5 * parse + warm)]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--runs", type=int, default=9, help="warm runs of each case")
    args = arguments.parse_args()
    row = "{:<20}" + " {:>9.2f}" * len(COLUMNS)
    print(f"{'case':<20}", *(f"{name:>9}" for name in COLUMNS))
    results = []
    for case in read_cases(args.cases, args.clones):
        results.append(measure(case, args.program, args.runs))
        print(row.format(case.id, *results[-1]), flush=True)
    for summary in (statistics.median, min, max):
        print(row.format(summary.__name__, *map(summary, zip(*results, strict=True))))


if __name__ == "__main__":
    main()
