"""The stages of a probe, in order. Each may go on until a share of the time is used up."""

from __future__ import annotations

from random import Random

from .change import Side
from .difference import Example
from .findings import Publisher
from .job import ChangedFile, Hunk, Job
from .mutation import Mutator
from .pool import NoAnswer, Pool
from .report import UNLOADED, Report
from .search import Search
from .seeds import Seeds
from .sowing import Family, families, sow_guesses, sow_recorded, sow_written
from .surface import surface_examples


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
        old, new = ([*it.from_docs(), *it.from_tests()] for it in seeds)
        if is_loaded(job, pool, report):
            job.share_out_the_rest()
            explore(job, report, seeds, families(old, new, seeds[1].edited_since(seeds[0])))
        report.write(is_finished=True)
    finally:
        pool.close()
        for side in (base, head):
            side.checkout.remove_new_caches()


def is_loaded(job: Job, pool: Pool, report: Report) -> bool:
    try:
        pool.await_loading(job.deadline(0.7))
    except NoAnswer:
        has_crashed = not job.is_past(0.7)
        report.problem = "Importing the changed files crashed Python." if has_crashed else UNLOADED
        return False
    report.failures = [it.failures for it in pool.loaded]
    failures, modules = report.failures[0], pool.setups[0].modules
    if failures and len(failures) == len(modules):
        path, why = next(iter(failures.items()))
        report.problem = f"No changed file could be imported. The old {path} fails with {why}."
    return report.problem is None


def explore(job: Job, report: Report, seeds: tuple[Seeds, Seeds], written: list[Family]) -> None:
    random = Random(job.seed)
    mutator = Mutator(report.base, report.head, list(seeds[0].distances), random)
    search = report.search = Search(job, report.pool, mutator, random)
    subjects = {
        source: (name, nearest_hunk(file, line))
        for file in job.files
        if file.hunks
        for source, name, line in surface_examples(file, report.base, report.head)
    }
    search.sow([Example(it, "surface") for it in list(subjects)[:200]], 0.75)
    sow_recorded(search, seeds, sow_written(search, written))
    sow_guesses(search, seeds[0], report.head)
    report.write()
    search.breed(0.66)
    report.write()
    Publisher(job, report, search, subjects).publish()
    report.has_unconfirmed = bool(search.findings) and not report.differences and job.is_past(0.85)


def nearest_hunk(file: ChangedFile, old_line: int) -> int:
    def distance(hunk: Hunk) -> int:
        return min(abs(it - old_line) for it in hunk.old_lines or (hunk.line,))

    return min(file.hunks, key=distance).id
