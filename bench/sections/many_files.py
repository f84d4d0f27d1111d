"""Many files in, many files out, and an array in a document: each against a rival, and in -S."""

import os
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from bench import check, measure
from bench.cases import DUCKDB, EACH, EXPORTS, JSON_ARRAY, JSON_DOCUMENT, SPLIT, Case
from bench.data.exports import SHOPS, monthly_exports
from bench.keys import TEXT, Key
from bench.measure import Command
from bench.peers import duckdb
from bench.race import Entrant, Result
from bench.report import MIB, NOTHING, Report, duration, peak, size, time_ratio, times
from bench.runner import ROWSORT, Runner
from bench.sections.spill import BUDGET_ALLOWANCE
from bench.store import Input

_UNION_SPEEDUP = 4
_SPLIT_SLOWDOWN = 1.5
_DOCUMENT_SLOWDOWN = 1.2
_EACH_SPEEDUP = 3
_OPEN_FILES = 64
_BUDGET_MIB = 32
_SLOWDOWN = 12
_ROWS_PER_FILE = 100
_FILES_PER_DISORDER = 10

# Makes rowsort's entrant for an input, with further options.
Job = Callable[..., Entrant]


def run(runner: Runner) -> list[Report]:
    rivals = Report(
        "Many files, and JSON documents",
        f"Target: unlike columns {_UNION_SPEEDUP}× as fast as DuckDB's `union_by_name`; "
        f"`--split-by` under `ulimit -n {_OPEN_FILES}` in at most {_SPLIT_SLOWDOWN}× the time of "
        f"the plain sort; a document in at most {_DOCUMENT_SLOWDOWN}× that of a bare array; and "
        f"`--each` {_EACH_SPEEDUP}× as fast as a run for each file.",
    )
    budgets = Report(
        f"The same with -S {_BUDGET_MIB}M, at two sizes",
        f"Target: ten times the size in at most {_SLOWDOWN}× the time, and a peak within the "
        "budget plus 10%. The open files are the lowest `ulimit -n` under which it works.",
    )
    parts = {EXPORTS: _exports, SPLIT: _split, JSON_DOCUMENT: _document, EACH: _each}
    for case, part in parts.items():
        if runner.wants(case):
            part(runner, rivals, budgets)
    return [rivals, budgets]


def _race(
    runner: Runner, title: str, ours: Entrant, rival: Entrant | None
) -> tuple[Result, Result | None]:
    entrants = [ours, rival] if rival else [ours]
    results = runner.race(f"many-files/{title}", entrants, timer=measure.primed)
    return results[ours.name], results[rival.name] if rival else None


def _row(title: str, source: Input, ours: Result, theirs: Result | None) -> dict[str, str]:
    return {
        "job": title,
        "size": size(source.size),
        ROWSORT: duration(ours),
        "peak": peak(ours),
        "against": theirs.name if theirs else NOTHING,
        "its time": duration(theirs),
        "speed-up": "",
        "time ratio": "",
    }


def _at_two_sizes(runner: Runner, title: str, job: Job, case: Case) -> dict[str, str]:
    """`case` is the larger."""
    small, large = runner.prepare(case.scaled(1 / 10)), runner.prepare(case)
    entrants = [
        replace(job(source, "-S", f"{_BUDGET_MIB}M"), name=name)
        for name, source in (("a tenth", small), ("whole", large))
    ]
    results = runner.race(f"many-files/{title}/{_BUDGET_MIB}M", entrants, timer=measure.primed)
    tenth, whole = results.values()
    return {
        "job": title,
        "size": size(large.size),
        ROWSORT: duration(whole),
        "a tenth of it": duration(tenth),
        "time ratio": times(time_ratio(whole, tenth), at_most=_SLOWDOWN),
        "peak": peak(
            max(tenth, whole, key=lambda result: result.peak_bytes or 0),
            at_most=BUDGET_ALLOWANCE * _BUDGET_MIB * MIB,
        ),
        "open files": "",
    }


def write_exports(source: Input, scratch: Path) -> list[Path]:
    """Once for each input."""
    folder = scratch / source.path.stem
    if not folder.exists():
        folder.mkdir()
        for month, export in enumerate(
            monthly_exports(pl.read_csv(source.path, infer_schema=False))
        ):
            export.write_csv(folder / f"{month + 1:02}.csv")
        os.sync()
    return sorted(folder.iterdir())


def _exports(runner: Runner, rivals: Report, budgets: Report) -> None:
    def job(source: Input, *options: str) -> Entrant:
        *others, last = write_exports(source, runner.scratch)
        command = runner.rowsort_command(source.case, last, *options, *map(str, others))
        return replace(runner.rowsort(source), command=command)

    title, source = "12 exports with unlike columns", runner.prepare(EXPORTS)
    union = duckdb.union_command(source, write_exports(source, runner.scratch), runner.output)
    rival = Entrant(DUCKDB, union, is_peer=True, verify=partial(check.key_order, source.case))
    ours, theirs = _race(runner, title, job(source), rival if runner.with_peers else None)
    speedup = times(time_ratio(theirs, ours), at_least=_UNION_SPEEDUP)
    rivals.rows.append(_row(title, source, ours, theirs) | {"speed-up": speedup})
    budgets.rows.append(_at_two_sizes(runner, title, job, EXPORTS))


def _split(runner: Runner, rivals: Report, budgets: Report) -> None:
    by_shop = replace(SPLIT, keys=(Key("shop", TEXT), *SPLIT.keys))

    def command(source: Input, *options: str) -> Command:
        return runner.rowsort_command(SPLIT, source.path, "--split-by", "shop", *options)

    def job(source: Input, *options: str) -> Entrant:
        limited = measure.with_open_files(command(source, *options), _OPEN_FILES)
        return Entrant(ROWSORT, limited, verify=partial(check.split, source.answer_digest))

    title, source = f"`--split-by` into {SHOPS:,} files", runner.prepare(by_shop)
    plain = runner.rowsort(runner.prepare(SPLIT), name="the plain sort")
    ours, theirs = _race(runner, title, job(source), plain)
    ratio = times(time_ratio(ours, theirs), at_most=_SPLIT_SLOWDOWN)
    rivals.rows.append(_row(title, source, ours, theirs) | {"time ratio": ratio})
    fewest = measure.fewest_open_files(command(source, "-S", f"{_BUDGET_MIB}M"), _OPEN_FILES)
    open_files = {"open files": str(fewest or NOTHING)}
    budgets.rows.append(_at_two_sizes(runner, title, job, by_shop) | open_files)


def _document(runner: Runner, rivals: Report, budgets: Report) -> None:
    for title, piped in (("an array in a document", False), ("the same from a pipe", True)):
        case = replace(JSON_DOCUMENT, piped=piped)
        source = runner.prepare(case)
        bare = runner.rowsort(runner.prepare(replace(JSON_ARRAY, piped=piped)), name="a bare array")
        ours, theirs = _race(runner, title, runner.rowsort(source), bare)
        ratio = times(time_ratio(ours, theirs), at_most=_DOCUMENT_SLOWDOWN)
        rivals.rows.append(_row(title, source, ours, theirs) | {"time ratio": ratio})
        budgets.rows.append(_at_two_sizes(runner, title, runner.rowsort, case))


def write_small_files(source: Input, scratch: Path) -> list[Path]:
    """Pieces of a sorted table, once for each input. Every tenth is reversed."""
    folder = scratch / source.path.stem
    if not folder.exists():
        folder.mkdir()
        header, *rows = source.path.read_bytes().splitlines(keepends=True)
        for number, first in enumerate(range(0, len(rows), _ROWS_PER_FILE)):
            piece = rows[first : first + _ROWS_PER_FILE][
                :: 1 if number % _FILES_PER_DISORDER else -1
            ]
            (folder / f"{number:05}.csv").write_bytes(header + b"".join(piece))
        os.sync()
    return sorted(folder.iterdir())


def _each(runner: Runner, rivals: Report, budgets: Report) -> None:
    def entrant(name: str, script: str, source: Input, *options: str) -> Entrant:
        """`script` has the files as arguments. Its messages are what is verified."""
        paths = write_small_files(source, runner.scratch)
        rowsort = shlex.join(runner.rowsort_command(EACH, Path(), *options).arguments[:-1])
        arguments = ("sh", "-c", f"{script.format(rowsort)} 2>&1; true", "sh", *map(str, paths))
        verify = partial(check.disorders, paths[::_FILES_PER_DISORDER])
        return Entrant(name, Command(arguments, runner.output, prints="redirected"), verify=verify)

    job = partial(entrant, ROWSORT, '{} --each "$@"')
    source = runner.prepare(EACH)
    files = len(write_small_files(source, runner.scratch))
    title = f"`--each --check` on {files:,} files"
    separate = entrant("a run for each", 'for file; do {} "$file"; done', source)
    ours, theirs = _race(runner, title, job(source), separate)
    speedup = times(time_ratio(theirs, ours), at_least=_EACH_SPEEDUP)
    rivals.rows.append(_row(title, source, ours, theirs) | {"speed-up": speedup})
    title = f"`--each --check` on {10 * files:,} files"
    budgets.rows.append(_at_two_sizes(runner, title, job, EACH.scaled(10)))
