"""Times a cold and a warm review of each case beside `git diff`, as whole processes."""

import statistics
import tempfile
import time

from corpus import output_of, parser, read_cases


def milliseconds(command: list[str], data_dir: str) -> float:
    start = time.perf_counter()
    output_of(command, data_dir)
    return (time.perf_counter() - start) * 1000


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--runs", type=int, default=9, help="warm runs of each case")
    args = arguments.parse_args()
    row = "{:<20} {:>9.1f} {:>9.1f} {:>9.1f} {:>9.1f}"
    print(f"{'case':<20} {'git ms':>9} {'cold ms':>9} {'warm ms':>9} {'warm/git':>9}")
    results = []
    for case in read_cases(args.cases, args.clones):
        review, git = case.review_command(args.program), case.git_diff()
        with tempfile.TemporaryDirectory() as data_dir:
            output_of(git, data_dir)
            cold = milliseconds(review, data_dir)
            # In turns, so that a busy moment slows both alike.
            pairs = [
                (milliseconds(git, data_dir), milliseconds(review, data_dir))
                for _ in range(args.runs)
            ]
        git_ms, warm = (statistics.median(times) for times in zip(*pairs, strict=True))
        results.append((git_ms, cold, warm, warm / git_ms))
        print(row.format(case.id, *results[-1]), flush=True)
    columns = zip(*results, strict=True)
    print(row.format("median", *(statistics.median(column) for column in columns)))


if __name__ == "__main__":
    main()
