"""Checks each case's files and line counts against `git diff --numstat -M`."""

import json
import tempfile

from corpus import output_of, parser, read_cases


def numstat(output: bytes) -> dict[str, tuple[int, int]]:
    counts = {}
    fields = iter(output.decode(errors="backslashreplace").split("\0")[:-1])
    for field in fields:
        added, removed, path = field.split("\t", 2)
        if not path:
            _old_path, path = next(fields), next(fields)
        counts[path] = (0, 0) if added == "-" else (int(added), int(removed))
    return counts


def main() -> None:
    args = parser(__doc__).parse_args()
    cases, differing = read_cases(args.cases, args.clones), []
    with tempfile.TemporaryDirectory() as data_dir:
        for case in cases:
            review = json.loads(output_of(case.review_command(args.program), data_dir))
            counts = {file["path"]: (file["added"], file["removed"]) for file in review["files"]}
            if counts != numstat(output_of(case.git_diff("--numstat", "-M", "-z"), data_dir)):
                differing.append(case.id)
    print(f"Files and line counts equal git's: {len(cases) - len(differing)} of {len(cases)}")
    if differing:
        raise SystemExit(f"They differ in {', '.join(differing)}.")


if __name__ == "__main__":
    main()
