"""Reviews each case, checks its line counts against git, and scores the risks that it shows."""

import json
import statistics
import tempfile
from pathlib import Path

from corpus import Json, output_of, parser, read_cases


def numstat(output: bytes) -> dict[str, tuple[int, int]]:
    counts = {}
    fields = iter(output.decode(errors="backslashreplace").split("\0")[:-1])
    for field in fields:
        added, removed, path = field.split("\t", 2)
        if not path:
            _old_path, path = next(fields), next(fields)
        counts[path] = (0, 0) if added == "-" else (int(added), int(removed))
    return counts


def is_located(defect: Json, shown: list[Json]) -> bool:
    first, last = defect["lines"]
    return any(
        (cited["path"], cited["side"]) == (defect["path"], defect["side"])
        and first - 1 <= cited["line"] <= last + 1
        for risk in shown
        for cited in risk["citations"]
    )


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--save", type=Path, help="a folder for each review and its comment")
    args = arguments.parse_args()
    cases = read_cases(args.cases, args.clones)
    risk_counts, located, equal, readable = [], 0, 0, 0
    with tempfile.TemporaryDirectory() as data_dir:
        for case in cases:
            output = output_of(case.review_command(args.program), data_dir)
            review = json.loads(output)
            if args.save:
                args.save.mkdir(parents=True, exist_ok=True)
                (args.save / f"{case.id}.json").write_bytes(output)
                (args.save / f"{case.id}.md").write_text(review["comment"], "utf-8")
            counts = {file["path"]: (file["added"], file["removed"]) for file in review["files"]}
            equal += counts == numstat(output_of(case.git_diff("--numstat", "-M", "-z"), data_dir))
            readable += all(check["passed"] for check in review["readability"])
            shown = [risk for risk in review["risks"] if risk["shown"]]
            risk_counts.append(len(shown))
            found = sum(is_located(defect, shown) for defect in case.defects)
            located += found
            print(f"{case.id:<24} {len(shown)} shown, {found} of {len(case.defects)} located")
    total = len(cases)
    print(f"Files and line counts equal git's: {equal} of {total}")
    print(f"All readability checks pass: {readable} of {total}")
    print(f"No risk shown: {risk_counts.count(0)} of {total}")
    median, most = statistics.median(risk_counts), max(risk_counts)
    print(f"Risks shown: {sum(risk_counts)} in all, median {median}, at most {most}")
    print(f"Defects located: {located} of {sum(len(case.defects) for case in cases)}")
    if equal != total:
        raise SystemExit(1)


if __name__ == "__main__":
    main()
