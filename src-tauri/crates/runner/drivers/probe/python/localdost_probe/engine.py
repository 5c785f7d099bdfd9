"""The stages of a probe, in order. Each may go on until a share of the time is used up."""

from __future__ import annotations

from itertools import zip_longest
from random import Random

from .change import Side
from .difference import Example
from .findings import publish
from .job import Job
from .mutation import Mutator
from .outcome import Outcome
from .pool import NoAnswer, Pool
from .report import Report
from .search import Search
from .seeds import Seeds, recorded, suggested
from .surface import surface_examples

MOST_SEEDS = 2500
MOST_GUESSED = 60


def sides(job: Job) -> tuple[Side, Side]:
    old: dict[str, dict[int, int]] = {}
    new: dict[str, dict[int, int]] = {}
    for file in job.files:
        if file.old_path:
            old[file.old_path] = {line: it.id for it in file.hunks for line in it.old_lines}
        if not file.deleted:
            new[file.path] = {line: it.id for it in file.hunks for line in it.new_lines}
            # Where lines were only removed, the one that follows them stands in.
            for hunk in file.hunks:
                if not hunk.new_lines:
                    new[file.path].setdefault(hunk.line, hunk.id)
    return Side(job.base_dir, old), Side(job.head_dir, new)


def probe(job: Job) -> None:
    base, head = sides(job)
    pool = Pool(job, base, head)
    report = Report(job, base, head, pool)
    try:
        report.write()
        pool.start()
        seeds = Seeds(job, base, head), Seeds(job, head, base)
        examples = written_examples(*([*it.from_docs(), *it.from_tests()] for it in seeds))
        if is_loaded(job, pool, report):
            explore(job, report, seeds, examples)
        report.write(is_finished=True)
    finally:
        pool.close()
        for side in (base, head):
            side.checkout.remove_new_caches()


def is_loaded(job: Job, pool: Pool, report: Report) -> bool:
    try:
        pool.await_loading(job.deadline(0.7))
    except NoAnswer:
        report.problem = "Importing the changed files crashed Python or did not end in time."
        return False
    report.failures = [it.failures for it in pool.loaded]
    failures, modules = report.failures[0], pool.setups[0].modules
    if failures and len(failures) == len(modules):
        path, why = next(iter(failures.items()))
        report.problem = f"No changed file could be imported. The old {path} fails with {why}."
    return report.problem is None


def written_examples(old: list[str], new: list[str]) -> list[Example]:
    known = set(old)
    sources = dict.fromkeys(it for pair in zip_longest(old, new) for it in pair if it)
    return [Example(it, "old" if it in known else "new") for it in sources][:MOST_SEEDS]


def is_settled(outcome: Outcome) -> bool:
    """Whether the example ran as its test would have."""
    return bool(outcome.hunks) or not (outcome.is_shallow or outcome.stopped == "refused")


def explore(job: Job, report: Report, seeds: tuple[Seeds, Seeds], examples: list[Example]) -> None:
    base, head, pool = report.base, report.head, report.pool
    random = Random(job.seed)
    mutator = Mutator(base, head, list(seeds[0].distances), random)
    search = report.search = Search(job, pool, mutator, random)
    subjects = {}
    for file in job.files:
        for source, name, line in surface_examples(file, base, head) if file.hunks else ():
            nearest = min(
                file.hunks, key=lambda h: min(abs(it - line) for it in (*h.old_lines, -1e9))
            )
            subjects[source] = name, nearest.id
    search.sow([Example(it, "surface") for it in list(subjects)[:200]], 0.75)
    outcomes = search.sow(examples, 0.4)

    settled = {source for source, it in outcomes.items() if is_settled(it)}
    if search.reached_hunks < job.hunks.keys() or len(search.reached) < 3:
        requests = [it.recording_request(settled) for it in seeds]
        calls = recorded(pool, requests, min(job.deadline(0.45), job.moment_after(0.15)))
        search.sow(written_examples(*calls), 0.5)

    guesses = list(suggested(job, base, mutator.guesser))
    for function, distance in list(seeds[0].distances.items())[:MOST_GUESSED]:
        is_reached = base.functions.get(function, set()) <= search.reached_hunks
        if function.is_public and distance <= 2:
            guesses += [mutator.guesser.example(function) for _ in range(8 if is_reached else 40)]
    search.sow([Example(it, "guess", 1) for it in guesses], 0.75)
    # A private function answers only to its callers, so it is called directly as a last resort.
    guesses = []
    for function, hunks in base.functions.items():
        twins = [it.parameters for it in head.index.by_name.get(function.name, [])]
        if not hunks & search.reached_hunks and function.parameters in twins:
            guesses += [mutator.guesser.example(function) for _ in range(60)]
    search.sow([Example(it, "guess", 1) for it in guesses], 0.75)
    report.write()

    search.breed(0.65)
    report.write()
    publish(job, report, search, subjects)
